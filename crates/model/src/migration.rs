//! Brings a model of an earlier format to the present one. No other code knows of formats.

use lexmap_core::store::Store;
use lexmap_learn::glossary::Glossary;
use serde_json::{Value, json};

/// The format that is written.
pub(crate) const FORMAT: u32 = 3;

pub(crate) fn migrate(store: &mut Store) {
    if store.format < 2 {
        from_1_to_2(store);
    }
    if store.format < 3 {
        from_2_to_3(store);
    }
}

fn from_1_to_2(store: &mut Store) {
    for side in ["source", "target"] {
        if let Some(Value::Object(side)) = store.value_mut(side) {
            side.insert("tables_as_plain_text".into(), true.into());
        }
    }
    // A re-ranker had all the feature groups of its time that its settings allowed.
    if let Some(Value::Object(reranker)) = store.value_mut("judge") {
        let settings = reranker.get("settings");
        let allowed = |name: &&str| settings.and_then(|s| s.get(name)) != Some(&false.into());
        let groups = ["geometry", "known_pairs", "frequency", "spelling"].into_iter();
        let groups = groups.filter(allowed).map(|name| json!({ "name": name })).collect();
        reranker.insert("groups".into(), groups);
    }
}

fn from_2_to_3(store: &mut Store) {
    // With an empty glossary, the seeds are known by their rows.
    if store.value_mut("glossary").is_none_or(|glossary| glossary.is_null()) {
        store.put_value("glossary", &Glossary::default());
    }
    // Unreviewed pairs, which stood before any guessed ones, are no longer seeds.
    if let Some(Value::Object(seeds)) = store.value_mut("seeds") {
        let [unreviewed, guessed] = [seeds.remove("unreviewed"), seeds.get("guessed").cloned()]
            .map(|count| count.and_then(|count| count.as_u64()).unwrap_or(0) as usize);
        if let Some(Value::Array(pairs)) = seeds.get_mut("pairs") {
            let end = pairs.len().saturating_sub(guessed);
            pairs.drain(end.saturating_sub(unreviewed)..end);
        }
    }
    // A recipe that names no built-in re-ranker is older than the rounds that one guides.
    if let Some(Value::Object(recipe)) = store.value_mut("recipe")
        && recipe.remove("built_in").is_none()
        && let Some(Value::Object(self_learning)) = recipe.get_mut("self_learning")
    {
        self_learning.insert("guided_rounds".into(), 0.into());
    }
}

#[cfg(test)]
mod tests {
    use lexmap_learn::training::Recipe;

    use super::*;
    use crate::recipe::StoredRecipe;

    /// A setting that a method gains later shows here as a key that format 1 did not store. The
    /// migration must then give old models the value that keeps their behaviour.
    #[test]
    fn every_recipe_of_format_1_keeps_its_settings() {
        let recipes = include_str!("../../../tests/fixtures/recipes-1.jsonl");
        assert!(recipes.lines().count() > 12);
        for line in recipes.lines() {
            let mut store = Store::default();
            store.format = 1;
            store.put_value("recipe", &serde_json::from_str::<Value>(line).unwrap());
            migrate(&mut store);
            let recipe = Recipe::from(store.get_value::<StoredRecipe>("recipe").unwrap());
            assert_eq!(recipe.guided_rounds(), 0);
            let stored_again = serde_json::to_value(StoredRecipe::from(recipe)).unwrap();
            assert_eq!(stored_again, store.get_value::<Value>("recipe").unwrap());
        }
    }
}

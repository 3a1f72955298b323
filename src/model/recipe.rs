//! The recipe as it is stored. A saved run follows it again when it learns confidence later.
//!
//! The conversions name every field, so a new setting does not compile until it is decided what
//! old models get. The test below does the same for the settings of the methods.

use serde::{Deserialize, Serialize};

use crate::lexicon::{Recipe, Rerank, SelfLearning};
use crate::mapping::Method;
use crate::rerank::BuiltIn;
use crate::search::Retrieval;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRecipe {
    mapping: Method,
    keep_target: bool,
    self_learning: Option<StoredSelfLearning>,
    retrieval: Option<Retrieval>,
    rerank: Option<StoredSwitches>,
    seed: u64,
    #[serde(default, skip_serializing_if = "BuiltIn::is_linear")]
    built_in: BuiltIn,
}

#[derive(Serialize, Deserialize)]
struct StoredSelfLearning {
    enabled: bool,
    rounds: usize,
    vocabulary: usize,
    stochastic: Option<bool>,
    keep_seeds: Option<bool>,
    spelling: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guided_rounds: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredSwitches {
    /// Whether candidates are reordered.
    pub enabled: bool,
    pub spelling: bool,
    pub frequency: bool,
}

impl From<Recipe> for StoredRecipe {
    fn from(recipe: Recipe) -> Self {
        let Recipe { mapping, keep_target, self_learning, retrieval, rerank, seed, built_in } =
            recipe;
        let self_learning = self_learning.map(|settings| {
            let SelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            } = settings;
            StoredSelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            }
        });
        let rerank = rerank.map(|Rerank { enabled, spelling, frequency }| StoredSwitches {
            enabled,
            spelling,
            frequency,
        });
        Self { mapping, keep_target, self_learning, retrieval, rerank, seed, built_in }
    }
}

impl From<StoredRecipe> for Recipe {
    fn from(stored: StoredRecipe) -> Self {
        let StoredRecipe { mapping, keep_target, self_learning, retrieval, rerank, seed, built_in } =
            stored;
        let self_learning = self_learning.map(|stored| {
            let StoredSelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            } = stored;
            SelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            }
        });
        let rerank = rerank.map(|StoredSwitches { enabled, spelling, frequency }| Rerank {
            enabled,
            spelling,
            frequency,
        });
        Self { mapping, keep_target, self_learning, retrieval, rerank, seed, built_in }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    /// A setting that a method gains later shows here as a key that format 1 did not store. The
    /// reader must then give old models the value that keeps their behaviour.
    #[test]
    fn every_recipe_of_format_1_reads_as_it_was_written() {
        let recipes = include_str!("../../tests/fixtures/recipes-1.jsonl");
        assert!(recipes.lines().count() > 12);
        for line in recipes.lines() {
            let recipe = Recipe::from(serde_json::from_str::<StoredRecipe>(line).unwrap());
            let written: Value = serde_json::from_str(line).unwrap();
            assert_eq!(serde_json::to_value(StoredRecipe::from(recipe)).unwrap(), written);
        }
    }
}

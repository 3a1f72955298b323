//! Tests a finished model on the dev and test pairs.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::fold;
use lexmap_dictionary::Resolved;
use lexmap_evaluation::{ResultsFile, WordOutcome, precision_by_lemma};
use lexmap_learn::space::Queries;
use lexmap_learn::training::{self, Translator};
use lexmap_mapping::Map;
use lexmap_model::Model;

use super::clock::Clock;
use super::pairs::Pairs;
use super::spaces::Prepared;
use super::{score, shared};
use crate::config::Plan;

/// Adds the dev and test scores to the record, and gives what happened to each test word.
pub(super) fn test(
    plan: &Plan,
    model: &Model,
    [source, target]: [Prepared; 2],
    pairs: &Pairs,
    record: &mut ResultsFile,
    clock: &mut Clock,
    progress: &dyn Progress,
) -> Result<Vec<WordOutcome>> {
    let parts = [&pairs.dev, &pairs.test].map(Option::as_ref);
    if parts.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let mut item_scores = [None, None];
    if record.shared {
        let map = &Map {
            source: model.source.transform.projection.clone(),
            target: model.target.transform.projection.clone(),
        };
        let (recipe, spaces) = (&model.recipe, [&source.space, &target.space]);
        let fitted = shared::FittedMap { plan, recipe, spaces, seeds: &model.seeds.pairs, map };
        // The learning curve is measured once, on the part that is reported.
        for ((scores, part), with_curve) in
            item_scores.iter_mut().zip(parts).zip([pairs.test.is_none(), true])
        {
            *scores = part.map(|part| fitted.scores(part, with_curve, progress)).transpose()?;
        }
        clock.lap("overlap");
    }
    let asked = parts.map(|part| part.map(|part| (part, queries(part, &source, model))));
    let (vocabulary, lemmas) = (target.space.vocabulary.clone(), &model.target.lemmas);
    let lemma_of = |word: &str| {
        let place = |row| lemmas.binary_search_by_key(&row, |form| form.0).ok();
        let listed = vocabulary.find(word, model.matching).and_then(place);
        fold(listed.map_or(word, |place| &lemmas[place].1))
    };
    let projections = [&model.source, &model.target].map(|side| &side.transform.projection);
    let (retrieval, spaces) = (model.recipe.retrieval(), [source.space, target.space]);
    let mut translator =
        Translator::mapping(retrieval, spaces, projections, model.reranker.clone())?;
    clock.lap("map");

    let (mut words, settings) = (Vec::new(), &plan.evaluation);
    let places = [&mut record.dev, &mut record.test].into_iter().zip(item_scores);
    for ((place, items), asked) in places.zip(asked) {
        words.clear();
        let Some((part, queries)) = asked else { continue };
        let mut scores;
        (scores, words) =
            score::assess(&mut translator, part, &queries?, settings, plan.seed, progress)?;
        if plan.target.lemmas.is_some() {
            scores.precision_by_lemma_at = precision_by_lemma(&words, &settings.k, lemma_of);
        }
        *place = Some(match items {
            Some(items) => shared::merge(scores, items),
            None => scores,
        });
    }
    clock.lap("search");
    Ok(words)
}

/// The warning that the held-out scores call for, if any.
pub(super) fn failure(record: &ResultsFile) -> Option<String> {
    [("test", &record.test), ("dev", &record.dev)].into_iter().find_map(|(name, scores)| {
        let scores = scores.as_ref()?;
        match record.shared {
            true => shared::failure(scores),
            false => training::failure(
                (*scores.precision_at.first_key_value()?.1)?,
                scores.covered,
                name,
            ),
        }
    })
}

/// Maps only the dictionary's own words. An unknown one may get a vector from subwords.
fn queries(dictionary: &Resolved, source: &Prepared, model: &Model) -> Result<Queries> {
    let (space, transform) = (&source.space, &model.source.transform);
    Queries::find(
        &dictionary.words(&space.vocabulary),
        &space.vocabulary,
        model.matching,
        |rows| Queries::mapping(space, &transform.projection, rows),
        |word| {
            let raw = source.subwords.as_ref().and_then(|ngrams| ngrams.vector(word));
            raw.map(|raw| transform.apply_to_one(raw)).transpose()
        },
    )
}

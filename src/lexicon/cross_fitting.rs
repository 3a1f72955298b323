//! Trains a re-ranker by cross-fitting: each fold of the seeds is translated by a map fitted on the
//! others, so the re-ranker learns from mistakes like those it will meet.

use std::collections::HashSet;

use super::alignment::{Alignment, Spaces, align};
use super::held_out::HeldOut;
use super::matching::Matches;
use super::recipe::Recipe;
use super::seeds::{ENOUGH_WORDS, Seeds, Word};
use super::translator::Translator;
use crate::error::{Result, ensure};
use crate::mapping::Map;
use crate::progress::{Muted, Progress, Task};
use crate::rerank::{Example, Extractor, Features, KnownPairs, Reranker, Shortlist};
use crate::search::Retrieval;
use crate::space::Mapped;

const LEAST_WORDS: usize = 20;
const FOLDS: usize = 4;
/// The map's own matches are sought among this many first words.
const MATCHED_WORDS: usize = 20_000;
/// More held-out words than this cost time and add little.
const MOST_WORDS: usize = 6000;
/// Confidence alone needs fewer, and someone is often waiting for it.
const CONFIDENCE_WORDS: usize = 2000;

/// The folds to hold out. From a large dictionary, fewer and smaller ones are enough.
pub(super) fn folds(seeds: &Seeds, seed: u64) -> Vec<Vec<Word>> {
    let words = seeds.words().len();
    let mut folds = seeds.folds(FOLDS.max(words.div_ceil(MOST_WORDS)), seed);
    folds.truncate((MOST_WORDS * folds.len()).div_ceil(words.max(1)));
    folds
}

fn relies_on_induced(seeds: &Seeds, aligned: &Alignment) -> bool {
    let grown = aligned.log.is_some() || seeds.unreviewed > 0;
    seeds.bootstrap.is_some() || (grown && seeds.words().len() < ENOUGH_WORDS)
}

pub(super) fn can_train(seeds: &Seeds, aligned: &Alignment) -> bool {
    let sources: HashSet<u32> = aligned.pairs.iter().map(|pair| pair.0).collect();
    let words = if relies_on_induced(seeds, aligned) { sources.len() } else { seeds.words().len() };
    words >= LEAST_WORDS
}

/// `aligned` is the fit on all seeds; `first_fold` the fit without the first fold, if it is known.
pub(super) fn train(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    aligned: &Alignment,
    mut first_fold: Option<Alignment>,
    progress: &dyn Progress,
) -> Result<Reranker> {
    ensure!(
        can_train(seeds, aligned),
        "confidence and re-ranking need at least {LEAST_WORDS} seed words with vectors; give a \
         larger dictionary, or use `method: auto`"
    );
    let (switches, vocabularies) = (recipe.switches(), spaces.both().map(|s| &*s.vocabulary));
    let (reorders, retrieval) = (recipe.reranks(), recipe.retrieval());
    if relies_on_induced(seeds, aligned) {
        progress.warn(
            "with so few seed pairs, confidence comes from built-in weights; it orders \
             translations well, but is only a rough probability",
        );
        let (given, pairs) = (seeds.given(), &aligned.pairs);
        return Ok(Reranker::built_in(reorders, switches, retrieval, vocabularies, given, pairs));
    }
    let mut folds = folds(seeds, recipe.seed);
    if recipe.rerank.is_none() {
        folds.truncate(CONFIDENCE_WORDS.div_ceil(folds[0].len()));
    }

    let task = Task::start(progress, "learning from held-out seeds", folds.len() as u64 + 1);
    let quiet = &Muted(progress);
    let features = |seeds: &Seeds, map: &Map| -> Result<Features> {
        let vectors = spaces.both().map(|space| space.vectors.view());
        let matches = Matches::under(map, vectors, MATCHED_WORDS, 0, quiet)?;
        let mut induced = matches.mutual();
        induced.retain(|pair| !seeds.is_rejected(pair));
        Ok(Features {
            groups: switches.groups(),
            known: KnownPairs::new(&seeds.pairs, induced),
            shortlist: Shortlist::new(reorders, switches.frequency, retrieval),
        })
    };
    let mut examples = Vec::new();
    let rejections = seeds.rejections();
    for (number, held) in folds.iter().enumerate() {
        let rest = seeds.without(held);
        let fold = first_fold.take().map_or_else(|| align(recipe, spaces, &rest, quiet), Ok)?;
        let map = &fold.fit.map;
        let rejected = rejections.iter().skip(number).step_by(folds.len());
        let words: Vec<Word> = held.iter().chain(rejected).cloned().collect();
        // These words must look as they did before their verdicts, like those still to be reviewed.
        let features = features(&rest.without(&words), map)?;
        let mut found = examples_of(&words, &features, spaces, map, retrieval, quiet)?;
        let rejected = found.split_off(held.len()).into_iter().filter_map(Example::into_rejection);
        examples.extend(found.into_iter().chain(rejected));
        task.advance(1)?;
    }
    examples.retain(|example| !example.right.is_empty());
    let answered = examples.iter().filter(|example| example.wrong.is_none()).count();
    ensure!(answered >= FOLDS, "the map sends the seed words to zero, so none can be judged");
    let features = features(seeds, &aligned.fit.map)?.with_tables(vocabularies);
    Reranker::train(&examples, features, reorders, folds.len(), recipe.seed, &task)
}

fn examples_of(
    words: &[Word],
    features: &Features,
    spaces: Spaces,
    map: &Map,
    retrieval: Retrieval,
    progress: &dyn Progress,
) -> Result<Vec<Example>> {
    let needed =
        if retrieval.needs_sources() { usize::MAX } else { Extractor::sources_needed(features) };
    let source = Mapped::head_of(spaces.source, &map.source, needed)?;
    let target = Mapped::of(spaces.target.clone(), &map.target)?;
    let held = HeldOut::new(words, spaces.source, map)?;
    let mut translator = Translator::new(retrieval, [source, target], None)?;
    let mut rankings =
        translator.translate(&held.queries, features.shortlist.retrieved, progress)?;
    let mut extractor = Extractor::new(features, &translator.source, &translator.target)?;
    let lists = extractor.extract(&held.queries, &mut rankings, progress)?;
    let frequency = features.switches().frequency;
    let examples = words.iter().zip(lists).zip(held.marks(&rankings));
    Ok(examples
        .map(|((word, list), right)| Example::new(word.row, list, right, frequency))
        .collect())
}

/// A re-ranker that only reorders, for two mapped spaces that no seed pairs join.
pub(crate) fn unseeded_reranker(
    recipe: &Recipe,
    spaces: [&Mapped; 2],
    progress: &dyn Progress,
) -> Result<Reranker> {
    let [source, target] = spaces.map(|space| space.vectors.head(MATCHED_WORDS).view().to_owned());
    let pairs = Matches::new(source, target, 0, progress)?.mutual();
    let (switches, vocabularies) = (recipe.switches(), spaces.map(|space| &*space.vocabulary));
    let reranker =
        Reranker::built_in(true, switches, recipe.retrieval(), vocabularies, &[], &pairs);
    Ok(Reranker { gives_confidence: false, ..reranker })
}

//! Trains a re-ranker by cross-fitting: each fold of the seeds is translated by a map fitted on the
//! others, so the re-ranker learns from mistakes like those it will meet.

use std::collections::HashSet;

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::{Muted, Progress, Task};

use super::alignment::{Alignment, Spaces};
use super::examples::{self, Examples, MATCHED_WORDS};
use super::matching::Matches;
use super::recipe::Recipe;
use super::seeds::{Seeds, Word};
use crate::rerank::{Example, Features, KnownPairs, Reranker, follow_frequency, identical_share};
use crate::space::Mapped;

const LEAST_WORDS: usize = 20;
/// Beside self-learning, fewer seed words than this leave the built-in re-ranker as it is.
const ADJUSTING_WORDS: usize = 50;
/// A dictionary with a smaller share of identical pairs seems to leave out the obvious ones.
const FEW_IDENTICAL: f64 = 0.01;
const FOLDS: usize = 4;
/// More held-out words than this cost time and add little.
const MOST_WORDS: usize = 6000;
/// Once so many are held out, another fold hardly changes how the built-in re-ranker is adjusted.
const ADJUSTED_WORDS: usize = 3000;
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
    grown && Word::all_of(seeds.trusted()).len() < ADJUSTING_WORDS
}

pub(super) fn can_train(seeds: &Seeds, aligned: &Alignment) -> bool {
    let sources: HashSet<u32> = aligned.pairs.iter().map(|pair| pair.0).collect();
    let induced = relies_on_induced(seeds, aligned);
    (if induced { sources.len() } else { seeds.words().len() }) >= LEAST_WORDS
}

/// Some seed words, and an alignment that was made without them.
pub(super) type Fold = (Vec<Word>, Alignment);

/// `aligned` is the fit on all seeds. If this recipe has `fitted` the first fold, that fit is used.
pub(super) fn train(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    aligned: &Alignment,
    fitted: Option<&Fold>,
    progress: &dyn Progress,
) -> Result<Reranker> {
    ensure!(
        can_train(seeds, aligned),
        "confidence and re-ranking need at least {LEAST_WORDS} seed words with vectors; give a \
         larger dictionary, or use `method: auto`"
    );
    if relies_on_induced(seeds, aligned) {
        return built_in(recipe, spaces, seeds, aligned, progress);
    }
    let vocabularies = spaces.both().map(|space| &*space.vocabulary);
    let trusted = Seeds { pairs: seeds.trusted().to_vec(), ..Seeds::default() };
    let mut folds = match aligned.log.is_some() && trusted.pairs.len() <= MOST_WORDS {
        // Induced pairs carry the map, so it can do without half of the seeds.
        true => trusted.folds(2, recipe.seed),
        false => folds(&trusted, recipe.seed),
    };
    if recipe.rerank.is_none() {
        folds.truncate(CONFIDENCE_WORDS.div_ceil(folds[0].len()));
    } else if spaces.evidence.is_empty() {
        folds.truncate(ADJUSTED_WORDS.div_ceil(folds[0].len()));
    }

    let task = Task::start(progress, "learning from held-out seeds", folds.len() as u64 + 1);
    let quiet = &Muted(progress);
    let mut matches = None;
    let known = examples::known_pairs(spaces, seeds, aligned, &mut matches, quiet)?;
    let by_frequency = follow_frequency(&known.all());
    let features =
        |known| examples::features(recipe, known, by_frequency).with_evidence(spaces.evidence);
    let mut examples = Vec::new();
    let (rejections, unanswered) = (seeds.rejections(), seeds.unanswered_words());
    for (number, held) in folds.iter().enumerate() {
        let rest = seeds.without(held);
        let fold = match fitted.filter(|fitted| fitted.0 == *held) {
            Some((_, fitted)) => fitted.clone(),
            None => aligned.without_seeds(recipe, spaces, [seeds, &rest], quiet)?,
        };
        // They keep their proportion to the held words, unless they would swamp them.
        let step = trusted.words().len().max(unanswered.len() / 4).div_ceil(held.len());
        let unanswered = unanswered.iter().skip(number).step_by(step);
        let mut words: Vec<Word> = held.iter().chain(unanswered).cloned().collect();
        let answered = words.len();
        words.extend(rejections.iter().skip(number).step_by(folds.len()).cloned());
        // These words must look as they did before their verdicts, like those still to be reviewed.
        let known =
            examples::known_pairs(spaces, &rest.without(&words), &fold, &mut matches, quiet)?;
        let features = Features { withholds: true, ..features(known) };
        let (map, retrieval) = (&fold.fit.map, recipe.retrieval());
        let mut found = Examples::of(&words, &features, spaces, map, retrieval, quiet)?.lists;
        let rejected = found.split_off(answered).into_iter().filter_map(Example::into_rejection);
        examples.extend(found.into_iter().chain(rejected));
        task.advance(1)?;
    }
    let features = features(known).with_tables(vocabularies);
    if identical_share(vocabularies, &trusted.pairs) < FEW_IDENTICAL {
        Example::hide_identical(&mut examples, &features);
    }
    examples.retain(|example| !example.right.is_empty());
    let answered = examples.iter().filter(|example| example.answered).count();
    ensure!(answered >= FOLDS, "the map sends the seed words to zero, so none can be judged");
    let reorders = recipe.reranks();
    let known = features.known.all();
    let prior = Reranker::built_in(features.clone(), reorders, vocabularies, &known)?.networks;
    Reranker::train(&examples, features, prior, reorders, folds.len(), recipe.seed, &task)
}

fn built_in(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    aligned: &Alignment,
    progress: &dyn Progress,
) -> Result<Reranker> {
    progress.warn(
        "with so few seed pairs, confidence comes from built-in weights; it orders \
         translations well, but is only a rough probability",
    );
    if !spaces.evidence.is_empty() {
        progress.warn(&format!(
            "`rerank.evidence` is not used, since its weight is learned from at least \
             {ADJUSTING_WORDS} seed words; give more, or give its best pairs as `dictionary.train`"
        ));
    }
    let known = aligned.own_pairs(seeds.given());
    let by_frequency = follow_frequency(&aligned.pairs);
    let vocabularies = spaces.both().map(|space| &*space.vocabulary);
    let features = examples::features(recipe, known, by_frequency).with_tables(vocabularies);
    Reranker::built_in(features, recipe.reranks(), vocabularies, &aligned.pairs)
}

/// A re-ranker that only reorders, for two mapped spaces that no seed pairs join.
pub fn unseeded_reranker(
    recipe: &Recipe,
    spaces: [&Mapped; 2],
    progress: &dyn Progress,
) -> Result<Reranker> {
    let [source, target] = spaces.map(|space| space.vectors.head(MATCHED_WORDS).view().to_owned());
    let pairs = Matches::new(source, target, 0, progress)?.mutual();
    let known = KnownPairs::new(&[], pairs.clone());
    let (by_frequency, vocabularies) = (follow_frequency(&pairs), spaces.map(|s| &*s.vocabulary));
    let features = examples::features(recipe, known, by_frequency).with_tables(vocabularies);
    let reranker = Reranker::built_in(features, true, vocabularies, &pairs)?;
    Ok(Reranker { gives_confidence: false, ..reranker })
}

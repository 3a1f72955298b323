//! Trains a judge by cross-fitting: each fold of the seeds is translated by a map fitted on the
//! others, so the judge learns from mistakes like those it will meet.

use std::collections::HashSet;

use ndarray::Array2;
use rayon::prelude::*;

use super::calibrator::{Calibrator, Case};
use super::evidence::rarity;
use super::network::{Ensemble, Verdict};
use super::{Calibration, Evidence, Judge, Known, Shortlist, State, preset};
use crate::error::{Result, ensure};
use crate::lexicon::matching::{Matches, untouched_by};
use crate::lexicon::seeds::Word;
use crate::lexicon::{Aligned, Query, Recipe, Rerank, Seeds, Shared, Spaces, align};
use crate::linalg;
use crate::mapping::Map;
use crate::progress::{Muted, Progress, Task};
use crate::search::Retriever;

/// With fewer seed words, a self-learned map gets the preset judge.
pub(in crate::lexicon) const ENOUGH_WORDS: usize = 150;
const LEAST_WORDS: usize = 20;
const FOLDS: usize = 4;
/// A trend among the words before this row says little about those after it.
const COMMON_ROWS: u32 = 3000;
/// The map's own matches are sought among this many first words.
pub(super) const MATCHED_WORDS: usize = 20_000;
/// More held-out words than this cost time and add little.
const MOST_WORDS: usize = 6000;
/// Confidence alone needs fewer, and someone is often waiting for it.
const CONFIDENCE_WORDS: usize = 2000;
/// Users ask about words rarer than the seeds, so up to this row a rarer seed counts for more.
const TYPICAL_ROW: u32 = 6000;

/// A held-out word's candidates.
pub(super) struct Example {
    pub row: u32,
    pub weight: f32,
    pub features: Array2<f32>,
    pub right: Vec<bool>,
}

/// The folds to hold out. From a large dictionary, fewer and smaller ones are enough.
pub(in crate::lexicon) fn held_out(seeds: &Seeds, seed: u64) -> Vec<Vec<Word>> {
    let words = seeds.words().len();
    let mut folds = seeds.folds(FOLDS.max(words.div_ceil(MOST_WORDS)), seed);
    folds.truncate((MOST_WORDS * folds.len()).div_ceil(words.max(1)));
    folds
}

fn relies_on_induced(seeds: &Seeds, aligned: &Aligned) -> bool {
    seeds.bootstrap.is_some() || (aligned.growth.is_some() && seeds.words().len() < ENOUGH_WORDS)
}

pub(in crate::lexicon) fn can_train(seeds: &Seeds, aligned: &Aligned) -> bool {
    let sources: HashSet<u32> = aligned.pairs.iter().map(|pair| pair.0).collect();
    let words = if relies_on_induced(seeds, aligned) { sources.len() } else { seeds.words().len() };
    words >= LEAST_WORDS
}

/// `aligned` is the fit on all seeds; `first_fold` the fit without the first fold, if it is known.
pub(in crate::lexicon) fn train(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    aligned: &Aligned,
    mut first_fold: Option<Aligned>,
    progress: &dyn Progress,
) -> Result<Judge> {
    ensure!(
        can_train(seeds, aligned),
        "confidence and re-ranking need at least {LEAST_WORDS} seed words with vectors; give a \
         larger dictionary, or use `method: auto`"
    );
    let mut settings = recipe.rerank.unwrap_or(Rerank { enabled: false, ..Rerank::default() });
    if relies_on_induced(seeds, aligned) {
        progress.warn(
            "with so few seed pairs, confidence comes from built-in weights; it orders \
             translations well, but is only a rough probability",
        );
        let vocabularies = [spaces.source, spaces.target].map(|space| &*space.vocabulary);
        return Ok(preset::judge(recipe, settings, vocabularies, seeds, &aligned.pairs));
    }
    let mut folds = held_out(seeds, recipe.seed);
    if recipe.rerank.is_none() {
        folds.truncate(CONFIDENCE_WORDS.div_ceil(folds[0].len()));
    }

    let task = Task::start(progress, "learning from held-out seeds", folds.len() as u64 + 1);
    let quiet = &Muted(progress);
    let mut examples = Vec::new();
    for held in &folds {
        let rest = seeds.without(held);
        let fold = first_fold.take().map_or_else(|| align(recipe, spaces, &rest, quiet), Ok)?;
        let known = Known::new(&rest, &fold.fit.map, spaces, quiet)?;
        examples.extend(examine(recipe, settings, spaces, &fold, &known, held, quiet)?);
        task.advance(1)?;
    }
    examples.retain(|example| !example.right.is_empty());
    ensure!(examples.len() >= FOLDS, "the map sends the seed words to zero, so none can be judged");

    let (networks, verdicts) = Ensemble::train(&examples, recipe.seed, &task)?;
    let best = |verdicts: &Vec<Verdict>| {
        (0..verdicts.len()).min_by(|&a, &b| verdicts[a].order(&verdicts[b])).unwrap_or(0)
    };
    let firsts: Vec<usize> = verdicts.par_iter().map(best).collect();
    let share = |right: usize| right as f64 / examples.len() as f64;
    let before = share(examples.iter().filter(|example| example.right[0]).count());
    let after = share(examples.iter().zip(&firsts).filter(|&(e, &first)| e.right[first]).count());
    settings.enabled &= after > before;

    let mut cases = Vec::new();
    for ((example, verdicts), first) in examples.iter().zip(verdicts).zip(firsts) {
        let first = if settings.enabled { first } else { 0 };
        let judged = verdicts.into_iter().zip(&example.right).enumerate();
        cases.extend(judged.map(|(place, (verdict, &right))| Case {
            verdict,
            first: place == first,
            row: example.row,
            right,
        }));
    }
    let mut rows: Vec<u32> = examples.iter().map(|example| example.row).collect();
    rows.sort_unstable();
    let common_rows = settings.frequency.then(|| rows[rows.len() / 2].max(COMMON_ROWS));
    let calibrator = Calibrator::fit(&cases, common_rows)?;
    let calibration = Calibration {
        words: examples.len(),
        folds: folds.len(),
        basis: "seed pairs".into(),
        spelling: settings.spelling,
        frequency: settings.frequency,
        rarest_row: rows[rows.len() * 99 / 100],
        precision_before: Some(before),
        precision_after: Some(after),
    };
    let known = Known::new(seeds, &aligned.fit.map, spaces, quiet)?;
    let mut shortlist = Shortlist::of(recipe);
    if !settings.enabled {
        shortlist.frequent = 0;
    }
    let state = State { settings, shortlist, known, calibrator };
    Ok(Judge { calibration, state, networks, gives_confidence: true })
}

fn examine(
    recipe: &Recipe,
    settings: Rerank,
    spaces: Spaces,
    fold: &Aligned,
    known: &Known,
    held: &[Word],
    progress: &dyn Progress,
) -> Result<Vec<Example>> {
    let shortlist = Shortlist::of(recipe);
    let (map, retrieval) = (&fold.fit.map, recipe.retrieval());
    let needed = if retrieval.needs_sources() { usize::MAX } else { known.sources_needed() };
    let source = Shared::head_of(spaces.source, &map.source, needed)?;
    let target = Shared::of(spaces.target.clone(), &map.target)?;
    let rows: Vec<u32> = held.iter().map(|word| word.row).collect();
    let vectors = map.source.apply_owned(linalg::gather(spaces.source.vectors.view(), &rows))?;
    let mut retriever = Retriever::new(retrieval, source.vectors.clone(), target.vectors.clone());
    let mut rankings = retriever.rank(vectors.view(), shortlist.retrieved, progress)?;

    let query = |&row: &u32| Query { word: source.vocabulary.word(row), row: Some(row) };
    let queries: Vec<Query> = rows.iter().map(query).collect();
    let mut evidence = Evidence::new(&source, &target, known, settings, shortlist);
    let features = evidence.examine(&queries, vectors.view(), &mut rankings, progress)?;
    let examples = held.iter().zip(rankings).zip(features).map(|((word, ranking), features)| {
        let right = ranking.candidates.iter().map(|c| word.answers.contains(&c.row)).collect();
        let row = if settings.frequency { word.row.min(TYPICAL_ROW) } else { TYPICAL_ROW };
        Example { row: word.row, weight: (rarity(row) / 2.0).exp(), features, right }
    });
    Ok(examples.collect())
}

impl Known {
    fn new(seeds: &Seeds, map: &Map, spaces: Spaces, progress: &dyn Progress) -> Result<Self> {
        let vectors = [spaces.source, spaces.target].map(|space| space.vectors.view());
        let matches = Matches::under(map, vectors, MATCHED_WORDS, 0, progress)?;
        let induced = untouched_by(&seeds.pairs, matches.mutual());
        Ok(Self { seeds: seeds.pairs.clone(), induced })
    }
}

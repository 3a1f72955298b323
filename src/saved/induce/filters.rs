//! The filters of an induced dictionary. Each keeps the order of the pairs.

use hashbrown::{HashMap, HashSet};

use crate::error::Result;
use crate::lexicon::{Translator, cut_for_precision};
use crate::progress::Progress;
use crate::search::Candidate;

pub(super) struct Found {
    /// The source word's place among those being translated.
    pub word: usize,
    /// Its row, unless it was built from n-grams.
    pub row: Option<u32>,
    pub rank: usize,
    pub candidate: Candidate,
}

/// Keeps a pair if its source is among its target's `k` best. `back` remembers those lists.
pub(super) fn mutual(
    pairs: &mut Vec<Found>,
    reverse: &mut Translator,
    k: usize,
    back: &mut HashMap<u32, Vec<u32>>,
    progress: &dyn Progress,
) -> Result<()> {
    let targets = pairs.iter().map(|pair| pair.candidate.row);
    let new: Vec<u32> = targets.filter(|&row| back.try_insert(row, Vec::new()).is_ok()).collect();
    let k = k.min(reverse.target.vocabulary.len());
    for (&row, ranking) in new.iter().zip(reverse.translate_rows(&new, k, progress)?) {
        back.insert(row, ranking.candidates.iter().map(|found| found.row).collect());
    }
    pairs.retain(|pair| pair.row.is_some_and(|row| back[&pair.candidate.row].contains(&row)));
    Ok(())
}

/// Greedy matching: by confidence, or by score where there is none. Ties go to the earlier word.
pub(super) fn one_to_one(pairs: &mut Vec<Found>) {
    let merit = |pair: &Found| pair.candidate.confidence.unwrap_or(pair.candidate.score);
    pairs.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let (mut sources, mut targets) = (HashSet::new(), HashSet::new());
    pairs.retain(|pair| {
        !sources.contains(&pair.word)
            && targets.insert(pair.candidate.row)
            && sources.insert(pair.word)
    });
    pairs.sort_by_key(|pair| pair.word);
}

/// Keeps as many of the most confident pairs as have a mean confidence of `precision`.
pub(super) fn most_confident(pairs: &mut Vec<Found>, precision: f64) {
    let confidence = |pair: &Found| pair.candidate.confidence.unwrap_or(0.0);
    let lowest = cut_for_precision(&pairs.iter().map(confidence).collect::<Vec<_>>(), precision);
    pairs.retain(|pair| lowest.is_some_and(|lowest| confidence(pair) >= lowest));
}

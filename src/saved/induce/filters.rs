//! The filters of an induced dictionary. Each keeps the order of the pairs.

use hashbrown::{HashMap, HashSet};

use crate::error::Result;
use crate::lexicon::{Translator, cut_for_precision};
use crate::progress::Progress;
use crate::search::{Candidate, batch_size};

/// The most rows that [`mutual`] keeps in memory, over all the lists that it remembers.
const REMEMBERED_ROWS: usize = 64 << 20;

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
    let k = k.min(reverse.target.vocabulary.len());
    let mut by_target: Vec<&Found> = pairs.iter().collect();
    by_target.sort_by_key(|pair| pair.candidate.row);
    let groups: Vec<_> = by_target.chunk_by(|a, b| a.candidate.row == b.candidate.row).collect();
    let mut kept = HashSet::new();
    for groups in groups.chunks(batch_size(k)) {
        if back.len() * k > REMEMBERED_ROWS {
            back.clear();
        }
        let targets = groups.iter().map(|group| group[0].candidate.row);
        let new: Vec<u32> = targets.filter(|row| !back.contains_key(row)).collect();
        for (&row, ranking) in new.iter().zip(reverse.translate_rows(&new, k, progress)?) {
            back.insert(row, ranking.candidates.iter().map(|found| found.row).collect());
        }
        let returns =
            |pair: &&&Found| pair.row.is_some_and(|row| back[&pair.candidate.row].contains(&row));
        kept.extend(
            groups.iter().copied().flatten().filter(returns).map(|pair| (pair.word, pair.rank)),
        );
    }
    pairs.retain(|pair| kept.contains(&(pair.word, pair.rank)));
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

//! The filters of an induced dictionary. Each keeps the order of the pairs, and every known pair.

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_core::sorting::Arrange;
use lexmap_learn::rerank::cut_for_precision;
use lexmap_learn::space::{Headwords, WordId};
use lexmap_search::batch_size;

use super::options::InduceOptions;
use crate::editor::{Ranked, WordEntry};
use crate::proposal::Proposal;
use crate::translate::above;

/// The most rows that [`mutual`] keeps in memory, over all the lists that it remembers.
const REMEMBERED_ROWS: usize = 64 << 20;

pub(super) struct Found {
    /// The source word's place among those being translated.
    pub word: usize,
    /// Its row, unless it was built from n-grams.
    pub row: Option<u32>,
    pub rank: usize,
    pub proposal: Proposal,
    /// For a reviewed pair that only measures the others: its verdict and its weight. Such a pair
    /// meets every filter, but has no effect on what is kept.
    pub verdict: Option<(bool, f64)>,
}

impl Found {
    /// The pairs of an entry that pass `threshold` and `min_confidence`.
    pub fn all(
        word: usize,
        entry: WordEntry,
        options: &InduceOptions,
    ) -> impl Iterator<Item = Self> {
        let (row, floor) = (entry.row, options.min_confidence.unwrap_or(0.0) as f32);
        let pairs = above(entry.proposals, options.threshold);
        let pairs =
            pairs.map(move |(rank, proposal)| Self { word, row, rank, proposal, verdict: None });
        pairs.filter(move |pair| pair.proposal.is_known() || pair.confidence() >= floor)
    }

    pub fn confidence(&self) -> f32 {
        self.proposal.confidence.unwrap_or(0.0)
    }

    fn is_induced(&self) -> bool {
        !self.proposal.is_known() && self.verdict.is_none()
    }
}

/// Keeps a pair if its source is among its target's `k` best. `back` remembers those lists.
pub(super) fn mutual(
    pairs: &mut Vec<Found>,
    reverse: &mut impl FnMut(&[u32]) -> Result<Vec<Option<Ranked>>>,
    sources: &Headwords,
    k: usize,
    back: &mut HashMap<u32, Vec<u32>>,
) -> Result<()> {
    let rows = |(place, pair): (usize, &Found)| {
        Some((pair.proposal.rows[1]?, pair.proposal.rows[0]?, place))
    };
    let mut by_target: Vec<_> = pairs.iter().enumerate().filter_map(rows).collect();
    by_target.arrange();
    let groups: Vec<_> = by_target.chunk_by(|a, b| a.0 == b.0).collect();
    let lemma = |row: u32| sources.lemma(&WordId::Row(row));
    let mut returns = vec![false; pairs.len()];
    for groups in groups.chunks(batch_size(k)) {
        if back.len() * k > REMEMBERED_ROWS {
            back.clear();
        }
        let new: Vec<u32> =
            groups.iter().map(|g| g[0].0).filter(|row| !back.contains_key(row)).collect();
        for (&row, ranked) in new.iter().zip(reverse(&new)?) {
            let candidates = ranked.iter().flat_map(|ranked| &ranked.ranking.candidates);
            back.insert(row, candidates.map(|found| found.row).collect());
        }
        for &(target, source, place) in groups.iter().copied().flatten() {
            let source = lemma(source);
            returns[place] = back[&target].iter().any(|&row| lemma(row) == source);
        }
    }
    let mut returns = returns.into_iter();
    pairs.retain(|pair| returns.next() == Some(true) || pair.proposal.is_known());
    Ok(())
}

/// Greedy matching: known pairs first, and then by confidence, or by score where there is none.
/// Ties go to the earlier word. The `targets` are taken already.
pub(super) fn one_to_one(pairs: &mut Vec<Found>, mut targets: HashSet<WordId>) {
    let merit = |Found { proposal, .. }: &Found| match proposal.is_known() {
        true => f32::INFINITY,
        false => proposal.confidence.unwrap_or(proposal.score),
    };
    pairs.arrange_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut sources = HashSet::new();
    // An accepted word of the sample has taken its own translation, which must not count against it.
    let given = targets.clone();
    pairs.retain(|Found { word, proposal, verdict, .. }| {
        let free = !sources.contains(word) && !targets.contains(&proposal.id);
        if let Some((accepted, _)) = verdict {
            return free || (*accepted && given.contains(&proposal.id));
        }
        if free || proposal.is_known() {
            sources.insert(*word);
            targets.insert(proposal.id.clone());
        }
        free || proposal.is_known()
    });
    pairs.arrange_by_key(|pair| pair.word);
}

/// Keeps as many of the most confident pairs as have a mean confidence of `precision`.
pub(super) fn most_confident(pairs: &mut Vec<Found>, precision: f64) {
    let lowest = cut_for_precision(&confidences(pairs), precision);
    pairs.retain(|pair| {
        pair.proposal.is_known() || lowest.is_some_and(|low| pair.confidence() >= low)
    });
}

/// Keeps the `count` most confident pairs. Ties go to the earlier word.
pub(super) fn best(pairs: &mut Vec<Found>, count: usize) {
    let mut all = confidences(pairs);
    if all.len() <= count {
        return;
    }
    let (surer, &mut lowest, _) = all.select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a));
    let mut ties = count - surer.iter().filter(|&&confidence| confidence > lowest).count();
    pairs.retain(|pair| {
        if pair.is_induced() && pair.confidence() == lowest {
            return ties.checked_sub(1).map(|left| ties = left).is_some();
        }
        pair.proposal.is_known() || pair.confidence() >= lowest
    });
}

fn confidences(pairs: &[Found]) -> Vec<f32> {
    pairs.iter().filter(|pair| pair.is_induced()).map(Found::confidence).collect()
}

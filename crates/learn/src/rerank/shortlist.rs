//! Which candidates a re-ranker looks at.

use lexmap_search::{Candidate, Hit, Ranking, Retrieval};
use serde::{Deserialize, Serialize};

/// Rare look-alikes can crowd a common word out, so the nearest among this many first target
/// words may join the list.
pub(super) const FREQUENT_TARGETS: usize = 25_000;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Shortlist {
    pub retrieved: usize,
    pub frequent: usize,
    /// Whether candidates that spelling or outside evidence suggests join the list.
    #[serde(default)]
    pub suggested: bool,
}

impl Shortlist {
    /// A re-ranker that only gives confidence looks at fewer candidates than one that reorders.
    pub fn new(reorders: bool, frequency: bool, retrieval: Retrieval) -> Self {
        // The added words follow the others in order of cosine, which suits no other retrieval.
        let adds = reorders && frequency && retrieval == Retrieval::COSINE;
        let (retrieved, frequent) = (if reorders { 24 } else { 10 }, if adds { 16 } else { 0 });
        Self { retrieved, frequent, suggested: reorders }
    }

    /// Between poor spaces, the right word is often far down among the frequent ones.
    pub fn widened(self) -> Self {
        Self { frequent: 3 * self.frequent, ..self }
    }

    /// The retrieved candidates alone, which are all that keep the retrieval's order.
    pub fn without_additions(self) -> Self {
        Self { frequent: 0, suggested: false, ..self }
    }

    pub fn retrieved_of(self, ranking: &Ranking) -> &[Candidate] {
        &ranking.candidates[..self.retrieved.min(ranking.candidates.len())]
    }

    /// Inserts the `added` words, scored by cosine, after the retrieved ones. Returns the list's size.
    pub fn complete(self, ranking: &mut Ranking, mut added: Vec<Hit>) -> usize {
        let candidates = &mut ranking.candidates;
        let mut rest = candidates.split_off(self.retrieved.min(candidates.len()));
        added.retain(|hit| candidates.iter().all(|listed| listed.row != hit.row));
        rest.retain(|later| added.iter().all(|hit| hit.row != later.row));
        // Under another retrieval than the cosine, this brings an added score to the others' scale.
        let shift = candidates.last().map_or(0.0, |last| last.score - last.cosine);
        let candidate = |Hit { row, score, .. }| Candidate {
            row,
            cosine: score.clamp(-1.0, 1.0),
            score: score + shift,
            confidence: None,
        };
        candidates.extend(added.into_iter().map(candidate));
        let size = candidates.len();
        candidates.append(&mut rest);
        size
    }
}

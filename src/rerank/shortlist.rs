//! Which candidates a re-ranker looks at.

use serde::{Deserialize, Serialize};

use crate::search::{Candidate, Hit, Ranking, Retrieval};

/// Rare look-alikes can crowd a common word out, so the nearest among this many first target
/// words may join the list.
pub(super) const FREQUENT_TARGETS: usize = 25_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Shortlist {
    pub retrieved: usize,
    pub frequent: usize,
}

impl Shortlist {
    /// A re-ranker that only gives confidence looks at fewer candidates than one that reorders.
    pub fn new(reorders: bool, frequency: bool, retrieval: Retrieval) -> Self {
        // The added words follow the others in order of cosine, which suits no other retrieval.
        let adds = reorders && frequency && retrieval == Retrieval::COSINE;
        Self { retrieved: if reorders { 24 } else { 10 }, frequent: if adds { 16 } else { 0 } }
    }

    /// Inserts the frequent words after the retrieved ones, and returns the list's size.
    pub fn complete(self, ranking: &mut Ranking, mut frequent: Vec<Hit>) -> usize {
        let candidates = &mut ranking.candidates;
        let mut rest = candidates.split_off(self.retrieved.min(candidates.len()));
        frequent.retain(|hit| candidates.iter().all(|listed| listed.row != hit.row));
        rest.retain(|later| frequent.iter().all(|hit| hit.row != later.row));
        let candidate = |Hit { row, score }| Candidate {
            row,
            cosine: score.clamp(-1.0, 1.0),
            score,
            confidence: None,
        };
        candidates.extend(frequent.into_iter().map(candidate));
        let size = candidates.len();
        candidates.append(&mut rest);
        size
    }
}

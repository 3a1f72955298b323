//! Which candidates a judge looks at.

use serde::{Deserialize, Serialize};

use crate::lexicon::Recipe;
use crate::search::{Candidate, Hit, Ranking, Retrieval};

/// Rare look-alikes can crowd a common word out, so the nearest among this many first target
/// words may join the list.
pub(super) const FREQUENT_TARGETS: usize = 25_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Shortlist {
    pub retrieved: usize,
    pub frequent: usize,
}

impl Shortlist {
    pub fn of(recipe: &Recipe) -> Self {
        match recipe.rerank.filter(|rerank| rerank.enabled) {
            // The added words follow the others in order of cosine, which suits no other retrieval.
            Some(rerank) if rerank.frequency && recipe.retrieval() == Retrieval::COSINE => {
                Self { retrieved: 24, frequent: 16 }
            }
            Some(_) => Self { retrieved: 24, frequent: 0 },
            None => Self { retrieved: 10, frequent: 0 },
        }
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

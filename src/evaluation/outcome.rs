//! What happened to each test word.

use serde::{Deserialize, Serialize};

/// What happened to one source word of a dictionary.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct WordOutcome {
    pub word: String,
    /// Its row among the source vectors, which is its frequency rank in most files.
    pub row: Option<u32>,
    pub status: Status,
    /// Its translations, as the dictionary lists them.
    pub expected: Vec<String>,
    /// Best first. Empty unless the word is covered.
    pub candidates: Vec<Guess>,
    pub nearest_cosine: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Covered,
    /// Covered, by a vector built from its n-grams.
    Subwords,
    NoSourceVector,
    NoTargetVector,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Guess {
    pub word: String,
    pub cosine: f32,
    pub score: f32,
    pub confidence: Option<f32>,
    pub correct: bool,
}

impl WordOutcome {
    pub fn is_covered(&self) -> bool {
        matches!(self.status, Status::Covered | Status::Subwords)
    }

    /// The rank of the first right candidate, from 1.
    pub fn rank(&self) -> Option<usize> {
        self.candidates.iter().position(|guess| guess.correct).map(|place| place + 1)
    }

    pub fn hit(&self, k: usize) -> bool {
        self.rank().is_some_and(|rank| rank <= k)
    }

    pub fn reciprocal_rank(&self, k: usize) -> f64 {
        self.rank().filter(|&rank| rank <= k).map_or(0.0, |rank| 1.0 / rank as f64)
    }
}

/// `None` of nothing.
pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

//! What happened to each test word.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A figure for each cut-off; `None` where there is no word to measure it on.
pub type ByCutoff<T> = BTreeMap<usize, Option<T>>;
/// What one word scores at a cut-off.
pub(crate) type WordScore = fn(&WordOutcome, usize) -> f64;

/// What happened to one source word of a dictionary.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct WordOutcome {
    pub word: String,
    /// Its row among the source vectors, which is its frequency rank in most files.
    pub row: Option<u32>,
    pub status: WordStatus,
    /// Its translations, as the dictionary lists them.
    pub expected: Vec<String>,
    /// Best first. Empty unless the word is covered.
    pub candidates: Vec<Guess>,
    pub nearest_cosine: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WordStatus {
    Covered,
    /// Covered, by a vector built from its n-grams.
    Subwords,
    NoSourceVector,
    NoTargetVector,
    /// Another system gave it no translation.
    NoPrediction,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Guess {
    pub word: String,
    /// This and the score are NaN in another system's predictions.
    pub cosine: f32,
    pub score: f32,
    pub confidence: Option<f32>,
    pub correct: bool,
}

impl WordOutcome {
    pub fn is_covered(&self) -> bool {
        matches!(self.status, WordStatus::Covered | WordStatus::Subwords)
    }

    /// The rank of the first right candidate, from 1.
    pub fn rank(&self) -> Option<usize> {
        self.candidates.iter().position(|guess| guess.correct).map(|place| place + 1)
    }

    pub fn hit(&self, k: usize) -> bool {
        self.rank().is_some_and(|rank| rank <= k)
    }

    pub fn precision(&self, k: usize) -> f64 {
        f64::from(self.hit(k))
    }

    pub fn reciprocal_rank(&self, k: usize) -> f64 {
        self.rank().filter(|&rank| rank <= k).map_or(0.0, |rank| 1.0 / rank as f64)
    }
}

pub(crate) fn means(words: &[&WordOutcome], cutoffs: &[usize], figure: WordScore) -> ByCutoff<f64> {
    cutoffs.iter().map(|&k| (k, mean(words.iter().map(|word| figure(word, k))))).collect()
}

/// There is no mean of no values.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

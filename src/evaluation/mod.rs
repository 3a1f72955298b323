//! From what happened to each word to the figures that are reported.

mod confidence;
mod fit;
mod picture;
mod resample;
mod results;
mod scores;

pub(crate) use confidence::{ConfidenceScores, confidence_scores};
pub(crate) use fit::Goodness;
pub(crate) use picture::Picture;
pub(crate) use resample::interval;
pub(crate) use results::{Record, SpaceSummary, Training, Trial, Tuning};
pub(crate) use scores::{Scores, scores};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};

/// What to measure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Evaluation {
    /// The cut-offs of precision and reciprocal rank.
    pub k: Vec<usize>,
    /// Each keeps the words whose nearest target has a cosine above it.
    pub thresholds: Vec<f64>,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self { k: vec![1, 5, 10], thresholds: vec![0.0, 0.5, 0.6, 0.7] }
    }
}

impl Evaluation {
    pub fn validate(&self) -> Result<()> {
        let valid = !self.k.is_empty() && self.k.iter().all(|k| (1..=10_000).contains(k));
        ensure!(valid, "`evaluation.k` must list cut-offs from 1 to 10000, as in [1, 5, 10]");
        let valid = self.thresholds.iter().all(|threshold| (-1.0..=1.0).contains(threshold));
        ensure!(valid, "`evaluation.thresholds` are cosines, so each must be from -1 to 1");
        Ok(())
    }

    /// How many candidates each word needs.
    pub fn depth(&self) -> usize {
        self.k.iter().copied().max().unwrap_or(1)
    }
}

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
fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

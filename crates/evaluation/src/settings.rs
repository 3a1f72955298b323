//! Which scores are wanted.

use std::path::PathBuf;

use lexmap_core::error::{BadSetting, Result, require};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What to measure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Evaluation {
    /// The cut-offs of precision and reciprocal rank.
    pub k: Vec<usize>,
    /// Each keeps the words whose nearest target has a cosine above it.
    pub thresholds: Vec<f64>,
    /// A table of source words and a class for each, such as its part of speech. Each class is
    /// scored by itself too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<PathBuf>,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self { k: vec![1, 5, 10], thresholds: vec![0.0, 0.5, 0.6, 0.7], groups: None }
    }
}

impl Evaluation {
    pub fn validate(&self) -> Result<(), BadSetting> {
        let valid = !self.k.is_empty() && self.k.iter().all(|k| (1..=10_000).contains(k));
        require!(valid, "evaluation.k", "must list cut-offs from 1 to 10000, as in [1, 5, 10]");
        let valid = self.thresholds.iter().all(|threshold| (-1.0..=1.0).contains(threshold));
        require!(valid, "evaluation.thresholds", "are cosines, so each must be from -1 to 1");
        Ok(())
    }

    /// How many candidates each word needs.
    pub fn depth(&self) -> usize {
        self.k.iter().copied().max().unwrap_or(1)
    }
}

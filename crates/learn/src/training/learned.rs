//! All that a recipe learns from a seed dictionary.

use lexmap_mapping::Fit;
use serde::{Deserialize, Serialize};

use super::failure::calibration_failure;
use super::recipe::Recipe;
use super::self_learning::SelfLearningLog;
use crate::rerank::Reranker;

pub struct Learned {
    /// The recipe, with nothing left to choose.
    pub recipe: Recipe,
    pub fit: Fit,
    pub log: Option<SelfLearningLog>,
    pub reranker: Option<Reranker>,
    pub choice: Option<Choice>,
}

impl Learned {
    /// The warning that the calibration calls for, if any.
    pub fn failure(&self) -> Option<String> {
        calibration_failure(self.reranker.as_ref()?)
    }

    /// Whether the user has been told that the alignment has probably failed.
    pub fn has_failed(&self) -> bool {
        self.failure().is_some() || self.log.as_ref().is_some_and(|log| log.probably_failed)
    }
}

/// What `auto` chose, and why.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub summary: String,
    pub reasons: Vec<String>,
    pub held_out: Vec<Tried>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tried {
    pub recipe: String,
    /// P@1 on held-out seed words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    /// What decides in its place under `dictionary.shared`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub neighbor_overlap: Option<f64>,
}

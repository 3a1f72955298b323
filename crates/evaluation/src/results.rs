//! The content of results.json. It holds no path and no timing, so that its bytes repeat.

use std::collections::BTreeMap;

use lexmap_core::origin::Origin;
use lexmap_dictionary::Counts;
use lexmap_learn::rerank::Calibration;
use lexmap_learn::training::{Choice, Recipe, SelfLearningLog, Start};
use lexmap_mapping::Diagnostics;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{FitScores, Scores};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ResultsFile {
    pub format: u32,
    pub version: String,
    /// The settings that a score depends on, in one line to quote beside it.
    pub signature: String,
    /// By config key: `source`, `target`, `dictionary.train` and so on.
    pub inputs: BTreeMap<String, Origin>,
    pub source: SpaceSummary,
    pub target: SpaceSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corpus: Option<TextSummary>,
    /// What each side's vocabulary lost, for `train`, `dev` and `test`.
    pub pairs: BTreeMap<String, Counts>,
    /// Whether the pairs are the items that two spaces share.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// The parts that were used, after `auto` and tuning had chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recipe: Option<Recipe>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auto: Option<Choice>,
    /// The starts that `bootstrap: auto` tried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bootstrap: Vec<Start>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub self_learning: Option<SelfLearningLog>,
    pub fit: Diagnostics,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    pub train: Option<Training>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dev: Option<Scores>,
    pub test: Option<Scores>,
    /// Warnings about the training.
    pub warnings: Vec<String>,
    /// Warnings about the dictionaries and the test scores. They stand apart so that the record of
    /// the training never depends on the test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub data_warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SpaceSummary {
    pub words: usize,
    /// As read.
    pub dimension: usize,
    /// Each component's share of the variance, after a `pca` step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explained_variance: Option<Vec<f64>>,
}

/// The size of a translated text. Each array has the source's figure, and then the target's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TextSummary {
    pub segments: usize,
    pub tokens: [usize; 2],
    pub words: [usize; 2],
}

impl ResultsFile {
    /// The version of the layout of results.json.
    pub const FORMAT: u32 = 1;

    /// Every warning, and what was repaired in each file.
    pub fn all_warnings(&self) -> Vec<String> {
        let repairs = self.inputs.iter().flat_map(|(key, origin)| {
            origin.repairs.iter().map(move |repair| format!("{key}: {repair}"))
        });
        self.warnings.iter().chain(&self.data_warnings).cloned().chain(repairs).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub words: usize,
    pub pairs: usize,
    #[serde(flatten)]
    pub fit: FitScores,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// What was compared: `precision_at.1`, `mrr_at.10`, `r2` and the like.
    pub metric: String,
    /// `dev`, or `5-fold cross-validation`.
    pub scored_on: String,
    pub words: usize,
    /// The winner's settings, by config key.
    pub best: Map<String, Value>,
    pub trials: Vec<Trial>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub settings: Map<String, Value>,
    pub score: Option<f64>,
    /// Why there is no score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

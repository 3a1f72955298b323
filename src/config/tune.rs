//! The `tune:` block: which settings to try, and how to judge them.

use std::fmt;

use lexmap_core::error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Every other key is a config key, such as `mapping.components`, with a list or a range.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("additionalProperties" = true))]
pub(crate) struct Tune {
    pub search: TuningSpace,
    /// How many combinations a random search tries. By default, 20.
    pub trials: Option<usize>,
    /// Cross-validate in this many folds. By default, the dev set if there is one, else 5 folds.
    pub folds: Option<usize>,
    /// What to maximise: `precision_at.K`, `mrr_at.K`, `neighbor_overlap_at.K` or `r2`.
    #[schemars(with = "String")]
    pub metric: TuneMetric,
    #[serde(flatten)]
    pub settings: Map<String, Value>,
}

/// Which combinations are tried.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TuningSpace {
    /// All of them.
    #[default]
    Grid,
    /// As many as `trials`, drawn at random.
    Random,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum TuneMetric {
    Precision(usize),
    Mrr(usize),
    Overlap(usize),
    R2,
}

impl Default for TuneMetric {
    fn default() -> Self {
        Self::Precision(1)
    }
}

impl fmt::Display for TuneMetric {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Precision(k) => write!(out, "precision_at.{k}"),
            Self::Mrr(k) => write!(out, "mrr_at.{k}"),
            Self::Overlap(k) => write!(out, "neighbor_overlap_at.{k}"),
            Self::R2 => out.write_str("r2"),
        }
    }
}

impl From<TuneMetric> for String {
    fn from(metric: TuneMetric) -> Self {
        metric.to_string()
    }
}

impl TryFrom<String> for TuneMetric {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let folded = text.to_lowercase();
        let (name, k) = folded.split_once(['.', '@']).unwrap_or((&folded, ""));
        match (name, k.parse()) {
            ("precision_at" | "p", Ok(k @ 1..=10_000)) => Ok(Self::Precision(k)),
            ("mrr_at" | "mrr", Ok(k @ 1..=10_000)) => Ok(Self::Mrr(k)),
            ("neighbor_overlap_at" | "overlap", Ok(k @ 1..=10_000)) => Ok(Self::Overlap(k)),
            ("r2", _) if k.is_empty() => Ok(Self::R2),
            _ => Err(format!(
                "`tune.metric` must be like `precision_at.1`, `mrr_at.10` or `r2`, not `{text}`"
            )),
        }
    }
}

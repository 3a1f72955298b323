//! The `tune:` block: which settings to try, and how to judge them.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::axes::{self, Axis};
use super::{Checked, Fault, Plan, edit, place, require};
use crate::error::Result;
use crate::limits::MAX_TRIALS;
use crate::random::{Purpose, generator};

const RANDOM_TRIALS: usize = 20;
const TUNABLE: [&str; 6] =
    ["mapping", "retrieval", "normalize", "self_learning", "rerank", "keep_target"];

/// Every other key is a config key, such as `mapping.components`, with a list or a range.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("additionalProperties" = true))]
pub(crate) struct Tune {
    pub search: Search,
    /// How many combinations a random search tries. By default, 20.
    pub trials: Option<usize>,
    /// Cross-validate in this many folds. By default, the dev set if there is one, else 5 folds.
    pub folds: Option<usize>,
    /// What to maximise: `precision_at.K`, `mrr_at.K` or `r2`.
    #[schemars(with = "String")]
    pub metric: TuneMetric,
    #[serde(flatten)]
    pub settings: Map<String, Value>,
}

/// Which combinations are tried.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Search {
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
            ("r2", _) if k.is_empty() => Ok(Self::R2),
            _ => Err(format!(
                "`tune.metric` must be like `precision_at.1`, `mrr_at.10` or `r2`, not `{text}`"
            )),
        }
    }
}

impl Tune {
    /// Each trial's settings by config key, for [`Plan::with`], in the order of the grid.
    pub fn trials(&self, seed: u64) -> Result<Vec<Map<String, Value>>> {
        Ok(self.combine(&self.axes()?, seed))
    }

    fn axes(&self) -> Checked<Vec<Axis>> {
        let random = self.search == Search::Random;
        let axes = axes::read(&self.settings, &place("tune"), if random { 1000 } else { 10 })?;
        let size = if random { self.trials.unwrap_or(RANDOM_TRIALS) } else { axes::size(&axes) };
        require!(!axes.is_empty(), "`tune` names no setting; add one: `mapping.lambda: [1, 10]`");
        require!(random || self.trials.is_none(), "`tune.trials` needs `search: random`");
        require!(size > 0, "`tune.trials` must be at least 1");
        require!(
            size <= MAX_TRIALS,
            "`tune` asks for more than {MAX_TRIALS} trials; use `search: random` with fewer"
        );
        require!(
            self.folds.is_none_or(|n| (2..=100).contains(&n)),
            "`tune.folds` must be 2 to 100"
        );
        for axis in &axes {
            let keys = (0..axis.options.len()).flat_map(|option| axis.settings(option));
            if let Some((key, _)) = keys.into_iter().find(|(key, _)| !is_tunable(key)) {
                let message = format!(
                    "`{key}` cannot be tuned; put it under `sweep:`. Tuning chooses among {}",
                    TUNABLE.join(", ")
                );
                return Err(Fault::new(&axis.place, message));
            }
        }
        Ok(axes)
    }

    fn combine(&self, axes: &[Axis], seed: u64) -> Vec<Map<String, Value>> {
        let (size, wanted) = (axes::size(axes), self.trials.unwrap_or(RANDOM_TRIALS));
        let mut chosen = BTreeSet::new();
        if self.search == Search::Grid || size <= wanted {
            chosen.extend((0..size).map(|number| axes::combination(axes, number)));
        } else {
            let mut rng = generator(seed, Purpose::Trials);
            let mut draw = |axis: &Axis| rng.random_range(0..axis.options.len() as u32) as usize;
            while chosen.len() < wanted {
                chosen.insert(axes.iter().map(&mut draw).collect());
            }
        }
        let trial = |options: Vec<usize>| {
            let settings = axes.iter().zip(options).flat_map(|(axis, at)| axis.settings(at));
            let mut trial: Map<String, Value> = settings.collect();
            let changes = edit::changes(&trial);
            trial.retain(|key, _| !edit::is_dropped(key, &changes));
            trial
        };
        let mut seen = HashSet::new();
        chosen.into_iter().map(trial).filter(|trial| seen.insert(trial.clone())).collect()
    }

    /// Finds a bad trial now, not after the vectors are read.
    pub(super) fn check(&self, plan: &Plan) -> Checked<()> {
        let axes = self.axes()?;
        for trial in self.combine(&axes, plan.seed) {
            if let Err(fault) = plan.changed(&trial) {
                let key = fault.place.join(".");
                let axis = axes.iter().rfind(|axis| key.starts_with(&axis.name));
                return Err(Fault {
                    place: axis.map_or(place("tune"), |a| a.place.clone()),
                    ..fault
                });
            }
        }
        Ok(())
    }
}

fn is_tunable(key: &str) -> bool {
    TUNABLE.contains(&key.split('.').next().unwrap_or_default())
}

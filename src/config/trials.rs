//! The trials that a `tune:` block stands for.

use std::collections::{BTreeSet, HashSet};

use lexmap_core::error::{Result, require};
use lexmap_core::limits::MAX_TRIALS;
use lexmap_core::random::{Purpose, generator};
use rand::RngExt;
use serde_json::{Map, Value};

use super::axes::{self, Axis};
use super::tune::{Tune, TuningSpace};
use super::{Checked, Fault, Plan, edit, place};

pub(super) const RANDOM_TRIALS: usize = 20;
pub(super) const TUNABLE: [&str; 6] =
    ["mapping", "retrieval", "normalize", "self_learning", "rerank", "keep_target"];
impl Tune {
    /// Each trial's settings by config key, for [`Plan::with`], in the order of the grid.
    pub fn trials(&self, seed: u64) -> Result<Vec<Map<String, Value>>> {
        Ok(self.combine(&self.axes()?, seed))
    }

    fn axes(&self) -> Checked<Vec<Axis>> {
        let random = self.search == TuningSpace::Random;
        let axes = axes::read(&self.settings, &place("tune"), if random { 1000 } else { 10 })?;
        let size = if random { self.trials.unwrap_or(RANDOM_TRIALS) } else { axes::size(&axes) };
        require!(!axes.is_empty(), "tune", "names no setting; add one: `mapping.lambda: [1, 10]`");
        require!(random || self.trials.is_none(), "tune.trials", "needs `search: random`");
        require!(size > 0, "tune.trials", "must be at least 1");
        require!(
            size <= MAX_TRIALS,
            "tune",
            "asks for more than {MAX_TRIALS} trials; use `search: random` with fewer"
        );
        require!(
            self.folds.is_none_or(|n| (2..=100).contains(&n)),
            "tune.folds",
            "must be 2 to 100"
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
        if self.search == TuningSpace::Grid || size <= wanted {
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

pub(super) fn is_tunable(key: &str) -> bool {
    TUNABLE.contains(&key.split('.').next().unwrap_or_default())
}

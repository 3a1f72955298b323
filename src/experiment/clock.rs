//! The time that each stage of a run takes.

use std::collections::BTreeMap;
use std::time::Instant;

pub(super) struct Clock {
    last: Instant,
    pub timings: BTreeMap<&'static str, f64>,
}

impl Clock {
    pub fn start() -> Self {
        Self { last: Instant::now(), timings: BTreeMap::new() }
    }

    pub fn lap(&mut self, stage: &'static str) {
        let started = std::mem::replace(&mut self.last, Instant::now());
        *self.timings.entry(stage).or_default() += (self.last - started).as_secs_f64();
    }
}

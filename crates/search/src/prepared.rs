//! An index's 8-bit copy, and the count of queries that decides when it is made.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::quantize::Panels;

/// Reading every target in f32 takes as long as this many queries do, even for a single one.
const QUERIES_PER_PASS: usize = 12;

#[derive(Default)]
pub(crate) struct PanelCache {
    /// The queries so far, so that many small searches earn the panels too.
    asked: AtomicUsize,
    panels: Mutex<Option<Made>>,
}

struct Made {
    panels: Arc<Panels>,
    /// How many queries had been asked when it was rotated, if it was.
    rotated_at: Option<usize>,
}

impl PanelCache {
    /// Counts a search, and returns the number of queries so far, its own among them.
    pub fn count(&self, queries: usize) -> usize {
        self.asked.fetch_add(queries.max(QUERIES_PER_PASS), Ordering::Relaxed) + queries
    }

    /// The panels, if there are any and they still serve, judged by when they were rotated.
    pub fn kept(&self, serves: impl Fn(Option<usize>) -> bool) -> Option<Arc<Panels>> {
        self.slot().as_ref().filter(|made| serves(made.rotated_at)).map(|made| made.panels.clone())
    }

    pub fn keep(&self, panels: Arc<Panels>, rotated_at: Option<usize>) {
        *self.slot() = Some(Made { panels, rotated_at });
    }

    pub fn discard(&self) {
        *self.slot() = None;
    }

    /// Never held while panels are made: a rayon thread that waits could pick up another search.
    fn slot(&self) -> MutexGuard<'_, Option<Made>> {
        self.panels.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

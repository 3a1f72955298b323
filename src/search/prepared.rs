//! When an index's 8-bit copy is made, and when it is made again.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ndarray::ArrayView2;

use super::Index;
use super::kernel::Kernel;
use super::quantize::Panels;
use super::rotation::Rotation;

/// Reading every target in f32 takes as long as this many queries do, even for a single one.
const QUERIES_PER_PASS: usize = 12;

#[derive(Default)]
pub(super) struct Prepared {
    /// The queries so far, so that many small searches earn the panels too.
    asked: AtomicUsize,
    panels: Mutex<Option<Made>>,
}

struct Made {
    panels: Arc<Panels>,
    /// How many queries had been asked when it was rotated, if it was.
    rotated_at: Option<usize>,
}

impl Prepared {
    /// Counts a search, and returns the number of queries so far, its own among them.
    pub fn count(&self, queries: usize) -> usize {
        self.asked.fetch_add(queries.max(QUERIES_PER_PASS), Ordering::Relaxed) + queries
    }

    /// Never held while panels are made: a rayon thread that waits could pick up another search.
    fn slot(&self) -> MutexGuard<'_, Option<Made>> {
        self.panels.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Index<'_> {
    /// The panels for `queries`, which bring the number so far to `asked`.
    pub(super) fn panels(
        &self,
        kernel: Kernel,
        queries: ArrayView2<f32>,
        asked: usize,
    ) -> Arc<Panels> {
        let rotate = Rotation::pays(asked, self.len(), queries.ncols());
        let serves = |made: &&Made| match made.rotated_at {
            Some(then) => !Rotation::is_stale(then, asked, queries.dim()),
            None => !rotate,
        };
        let kept = self.prepared.slot().as_ref().filter(serves).map(|made| made.panels.clone());
        kept.unwrap_or_else(|| self.make_panels(kernel, queries, rotate.then_some(asked)))
    }

    pub(super) fn make_panels(
        &self,
        kernel: Kernel,
        queries: ArrayView2<f32>,
        rotated_at: Option<usize>,
    ) -> Arc<Panels> {
        // The old ones go first, so that memory never holds both.
        *self.prepared.slot() = None;
        let rotation = rotated_at.and_then(|_| Rotation::new(self, queries));
        let panels = Arc::new(Panels::new(&self.vectors, &self.weights, kernel, rotation));
        *self.prepared.slot() = Some(Made { panels: panels.clone(), rotated_at });
        panels
    }
}

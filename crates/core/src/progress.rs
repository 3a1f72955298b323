//! How the library reports on long work without printing.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

/// Receives progress and warnings, from any thread. Every method defaults to doing nothing.
pub trait Progress: Sync {
    /// A task began. `total` is its number of steps, or 0 when that is unknown.
    fn start(&self, _task: u64, _label: &str, _total: u64) {}
    /// A task made `steps` more steps.
    fn advance(&self, _task: u64, _steps: u64) {}
    /// A task ended, well or not.
    fn finish(&self, _task: u64) {}
    /// Something the user should know that does not stop the work.
    fn warn(&self, _message: &str) {}
    /// Polled often. Once it is true, the work stops with [`Error::Interrupted`].
    fn cancelled(&self) -> bool {
        false
    }
}

/// Ignores all progress and warnings.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Progress for Silent {}

/// Hides the tasks and warnings of inner work, such as one fold of many, but lets it be cancelled.
pub struct Muted<'a>(pub &'a dyn Progress);

impl Progress for Muted<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

/// Passes everything on, but each warning only once, and keeps the warnings.
pub struct WarnOnce<'a> {
    progress: &'a dyn Progress,
    said: Mutex<Vec<String>>,
}

impl<'a> WarnOnce<'a> {
    pub fn new(progress: &'a dyn Progress) -> Self {
        Self { progress, said: Mutex::default() }
    }

    pub fn into_warnings(self) -> Vec<String> {
        self.said.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for WarnOnce<'_> {
    fn start(&self, task: u64, label: &str, total: u64) {
        self.progress.start(task, label, total);
    }

    fn advance(&self, task: u64, steps: u64) {
        self.progress.advance(task, steps);
    }

    fn finish(&self, task: u64) {
        self.progress.finish(task);
    }

    fn warn(&self, message: &str) {
        let mut said = self.said.lock().unwrap_or_else(PoisonError::into_inner);
        if !said.iter().any(|earlier| earlier == message) {
            said.push(message.into());
            self.progress.warn(message);
        }
    }

    fn cancelled(&self) -> bool {
        self.progress.cancelled()
    }
}

/// A running task, which finishes when dropped.
pub struct Task<'a> {
    progress: &'a dyn Progress,
    id: u64,
}

impl<'a> Task<'a> {
    pub fn start(progress: &'a dyn Progress, label: &str, total: u64) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        progress.start(id, label, total);
        Self { progress, id }
    }

    /// Records steps, and fails if the user has asked for a stop.
    pub fn advance(&self, steps: u64) -> Result<()> {
        self.progress.advance(self.id, steps);
        if self.progress.cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.progress.finish(self.id);
    }
}

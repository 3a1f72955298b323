//! A few megabytes of a file's rows, on their way from a reader to a writer.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use ndarray::Array2;

use crate::error::{Error, Result};

pub(crate) struct Batch {
    /// A matrix without a word list has none.
    pub words: Option<Vec<String>>,
    pub vectors: Array2<f32>,
    /// How many rows all the batches have together, if that is certain already.
    pub total: Option<usize>,
}

/// Batches in the file's order. A fault ends them.
pub(super) type Batches<'a> = &'a mut (dyn Iterator<Item = Result<Batch>> + 'a);

impl Batch {
    /// A multiple of the blocks that maps work in, so that batches give the bits that a whole
    /// matrix would, unless the vectors are very wide.
    pub fn rows(dimension: usize) -> usize {
        const NUMBERS: usize = 2 << 20;
        let rows = NUMBERS / dimension.max(1);
        if rows < 256 { rows } else { rows.min(1 << 16).next_multiple_of(2048) }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Outlet(pub(super) Arc<SyncSender<Batch>>);

impl Outlet {
    /// Fails if the receiver has stopped, which then has the reason.
    pub(super) fn send(&self, batch: Batch) -> Result<()> {
        self.0.send(batch).map_err(|_| Error::Interrupted)
    }
}

impl PartialEq for Outlet {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

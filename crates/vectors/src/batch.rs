//! A few megabytes of a file's rows, on their way from a reader to a writer.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use lexmap_core::error::{Error, Result};
use ndarray::Array2;

pub struct Batch {
    /// A matrix without a word list has none.
    pub words: Option<Vec<String>>,
    pub vectors: Array2<f32>,
    /// How many rows all the batches have together, if that is certain already.
    pub total: Option<usize>,
}

/// Batches in the file's order. A fault ends them.
pub(crate) type Batches<'a> = &'a mut (dyn Iterator<Item = Result<Batch>> + 'a);

#[derive(Debug, Clone)]
pub struct Outlet(pub(crate) Arc<SyncSender<Batch>>);

impl Outlet {
    /// Fails if the receiver has stopped, which then has the reason.
    pub(crate) fn send(&self, batch: Batch) -> Result<()> {
        self.0.send(batch).map_err(|_| Error::Interrupted)
    }
}

impl PartialEq for Outlet {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

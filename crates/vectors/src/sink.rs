//! The file that a format's writer fills.

use std::io::Write;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Task;
use ndarray::ArrayView2;
use rayon::prelude::*;

/// The file that is being written.
pub(crate) struct Sink<'a> {
    pub(crate) out: &'a mut dyn Write,
    pub(crate) path: &'a Path,
    pub(crate) task: &'a Task<'a>,
}

impl Sink<'_> {
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).map_err(Error::writing(self.path))
    }

    /// Encodes every row, given its number, in parallel and a few megabytes at a time.
    pub fn rows(
        &mut self,
        vectors: ArrayView2<f32>,
        encode: impl Fn(&mut Vec<u8>, usize, &[f32]) + Sync,
    ) -> Result<()> {
        let (count, dimension) = vectors.dim();
        let vectors = vectors.as_standard_layout();
        let values = vectors.as_slice().unwrap_or_default();
        let piece_rows = (16_384 / dimension.max(1)).max(1);
        let mut pieces = vec![Vec::new(); 64];
        for start in (0..count).step_by(piece_rows * pieces.len()) {
            let end = count.min(start + piece_rows * pieces.len());
            pieces.par_iter_mut().enumerate().for_each(|(index, piece)| {
                piece.clear();
                for row in (start + index * piece_rows..end).take(piece_rows) {
                    let vector = &values[row * dimension..][..dimension];
                    encode(piece, row, vector);
                }
            });
            pieces.iter().try_for_each(|piece| self.bytes(piece))?;
            self.task.advance((end - start) as u64)?;
        }
        Ok(())
    }
}

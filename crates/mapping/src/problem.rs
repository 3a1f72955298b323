//! The spaces that a map is learned between.

use lexmap_linalg as linalg;
use ndarray::{Array2, ArrayView2};

/// A source row and the target row that translates it.
pub type RowPair = (u32, u32);

/// Two normalised spaces, and the choices that all methods share.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub source: ArrayView2<'a, f32>,
    pub target: ArrayView2<'a, f32>,
    /// Move only the source space, even under a method that would move both.
    pub keep_target: bool,
    pub seed: u64,
}

impl Problem<'_> {
    /// Copies the pairs' source vectors, and their target vectors.
    pub fn gather(&self, pairs: &[RowPair]) -> [Array2<f32>; 2] {
        let (sources, targets): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
        [linalg::gather(self.source, &sources), linalg::gather(self.target, &targets)]
    }
}

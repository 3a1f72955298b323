//! The rows to search, and the definition of a score.

use rayon::prelude::*;

use super::kernel::Kernel;
use super::prepared::Prepared;
use super::{Matrix, Metric, simd};

/// A vector this short has no direction that f32 can represent.
const NO_LENGTH: f64 = 1e-30;

pub(crate) struct Index<'a> {
    pub vectors: Matrix<'a>,
    pub(super) metric: Metric,
    pub(super) lengths: Vec<f32>,
    /// What each row's inner products are multiplied by: its inverse length, for cosines.
    pub(super) weights: Vec<f32>,
    pub(super) kernel: Option<Kernel>,
    pub(super) prepared: Prepared,
}

impl<'a> Index<'a> {
    pub fn new(vectors: Matrix<'a>, metric: Metric) -> Self {
        let kernel = Kernel::best(vectors.dimension());
        Self::with_kernel(vectors, metric, kernel)
    }

    pub fn cosine(vectors: impl Into<Matrix<'a>>) -> Self {
        Self::new(vectors.into(), Metric::Cosine)
    }

    pub(super) fn with_kernel(vectors: Matrix<'a>, metric: Metric, kernel: Option<Kernel>) -> Self {
        let rows = vectors.elements().par_chunks(vectors.dimension().max(1)).with_min_len(1024);
        let (lengths, weights) =
            rows.map(simd::length).map(|length| (length as f32, weight(metric, length))).unzip();
        Self { vectors, metric, lengths, weights, kernel, prepared: Prepared::default() }
    }

    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    /// What brings a row of a cosine index to unit length.
    pub fn inverse_length(&self, row: u32) -> f32 {
        self.weights[row as usize]
    }

    pub fn is_finite(&self) -> bool {
        self.lengths.iter().all(|length| length.is_finite())
    }

    /// The exact score before any bias: the cosine, or minus half the squared distance.
    /// For cosines the query must have length one.
    pub(super) fn score(&self, query: &[f32], row: u32) -> f32 {
        let target = self.vectors.row(row);
        match (self.metric, self.weights[row as usize]) {
            (Metric::Euclidean, _) => -0.5 * simd::squared_distance(query, target),
            (Metric::Cosine, 0.0) => f32::NEG_INFINITY,
            (Metric::Cosine, weight) => simd::dot(query, target) * weight,
        }
    }
}

pub(super) fn weight(metric: Metric, length: f64) -> f32 {
    match metric {
        Metric::Euclidean => 1.0,
        Metric::Cosine if length > NO_LENGTH => length.recip() as f32,
        Metric::Cosine => 0.0,
    }
}

//! The rows to search, and the definition of a score.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;

use super::kernel::Kernel;
use super::quantize::Panels;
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
    /// As the vectors are, and rotated.
    panels: [OnceLock<Panels>; 2],
    /// The queries so far, so that many small searches earn the panels too.
    pub(super) asked: AtomicUsize,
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
        Self {
            vectors,
            metric,
            lengths,
            weights,
            kernel,
            panels: Default::default(),
            asked: AtomicUsize::new(0),
        }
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

    /// Not `get_or_init`: a rayon thread that waits in it could pick up work that enters it again.
    pub(super) fn panels(&self, kernel: Kernel, rotate: bool) -> &Panels {
        let slot = &self.panels[usize::from(rotate)];
        if let Some(panels) = self.panels[1].get().or(slot.get()) {
            return panels;
        }
        let panels = Panels::new(&self.vectors, &self.weights, kernel, rotate);
        slot.get_or_init(|| panels)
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

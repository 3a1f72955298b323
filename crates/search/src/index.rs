//! The rows to search, and the definition of a score.

use crate::metric::weight;
use crate::quantize::Panels;
use crate::rotation::Rotation;
use ndarray::ArrayView2;
use rayon::prelude::*;
use std::sync::Arc;

use crate::kernel::Kernel;
use crate::prepared::PanelCache;
use crate::{Matrix, Metric, simd};

pub struct Index<'a> {
    pub vectors: Matrix<'a>,
    pub(crate) metric: Metric,
    pub(crate) lengths: Vec<f32>,
    /// What each row's inner products are multiplied by: its inverse length, for cosines.
    pub(crate) weights: Vec<f32>,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) prepared: PanelCache,
}

impl<'a> Index<'a> {
    pub fn new(vectors: Matrix<'a>, metric: Metric) -> Self {
        let kernel = Kernel::best(vectors.dimension());
        Self::with_kernel(vectors, metric, kernel)
    }

    pub fn cosine(vectors: impl Into<Matrix<'a>>) -> Self {
        Self::new(vectors.into(), Metric::Cosine)
    }

    pub(crate) fn with_kernel(vectors: Matrix<'a>, metric: Metric, kernel: Option<Kernel>) -> Self {
        let rows = vectors.elements().par_chunks(vectors.dimension().max(1)).with_min_len(1024);
        let (lengths, weights) =
            rows.map(simd::length).map(|length| (length as f32, weight(metric, length))).unzip();
        Self { vectors, metric, lengths, weights, kernel, prepared: PanelCache::default() }
    }

    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    pub fn is_empty(&self) -> bool {
        self.vectors.is_empty()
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
    pub(crate) fn score(&self, query: &[f32], row: u32) -> f32 {
        let target = self.vectors.row(row);
        match (self.metric, self.weights[row as usize]) {
            (Metric::Euclidean, _) => -0.5 * simd::squared_distance(query, target),
            (Metric::Cosine, 0.0) => f32::NEG_INFINITY,
            (Metric::Cosine, weight) => simd::dot(query, target) * weight,
        }
    }

    /// The panels for `queries`, which bring the number so far to `asked`.
    pub(crate) fn panels(
        &self,
        kernel: Kernel,
        queries: ArrayView2<f32>,
        asked: usize,
    ) -> Arc<Panels> {
        let rotate = Rotation::pays(asked, self.len(), queries.ncols());
        let kept = self.prepared.kept(|rotated_at| match rotated_at {
            Some(then) => !Rotation::is_stale(then, asked, queries.dim()),
            None => !rotate,
        });
        kept.unwrap_or_else(|| self.make_panels(kernel, queries, rotate.then_some(asked)))
    }

    pub(crate) fn make_panels(
        &self,
        kernel: Kernel,
        queries: ArrayView2<f32>,
        rotated_at: Option<usize>,
    ) -> Arc<Panels> {
        // The old ones go first, so that memory never holds both.
        self.prepared.discard();
        let rotation =
            rotated_at.and_then(|_| Rotation::new(self.metric, self.vectors.view(), queries));
        let panels = Arc::new(Panels::new(&self.vectors, &self.weights, kernel, rotation));
        self.prepared.keep(panels.clone(), rotated_at);
        panels
    }
}

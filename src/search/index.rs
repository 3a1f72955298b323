//! The rows to search, and the definition of a score.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use super::kernel::{Kernel, QUERIES};
use super::quantize::Panels;
use super::rotation::Rotation;
use super::scan::Scan;
use super::{Hit, Matrix, Metric, simd};
use crate::error::{Result, ensure};
use crate::progress::{Progress, Task};

/// Queries per block: their bytes stay in the second-level cache while the targets stream past.
const BLOCK: usize = 160 * QUERIES;
/// Below this many queries, quantising the targets costs more than it saves.
const FEW_QUERIES: usize = 48;
/// Reading every target in f32 takes as long as this many queries do, even for a single one.
const QUERIES_PER_PASS: usize = 12;
/// The 8-bit pass spends time in proportion to k on every contender.
const LARGE_K: usize = 1024;
/// A vector this short has no direction that f32 can represent.
const NO_LENGTH: f64 = 1e-30;

pub(crate) struct Index<'a> {
    pub vectors: Matrix<'a>,
    pub(super) metric: Metric,
    pub(super) lengths: Vec<f32>,
    /// What each row's inner products are multiplied by: its inverse length, for cosines.
    pub(super) weights: Vec<f32>,
    kernel: Option<Kernel>,
    panels: OnceLock<Panels>,
    /// The queries so far, so that many small searches earn the panels too.
    asked: AtomicUsize,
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
            panels: OnceLock::new(),
            asked: AtomicUsize::new(0),
        }
    }

    pub fn len(&self) -> usize {
        self.vectors.len()
    }

    pub fn is_finite(&self) -> bool {
        self.lengths.iter().all(|length| length.is_finite())
    }

    /// The `k` best rows for each query, best first.
    pub fn search(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        self.search_biased(queries, k, None, progress)
    }

    /// Like [`search`](Self::search), with `bias[row]` added to each cosine.
    pub fn search_biased(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        bias: Option<&[f32]>,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        self.scan(queries, k, bias, &[], progress)
    }

    /// Like [`search`](Self::search), and faster for knowing that each query's k-th best cosine
    /// is at least its floor.
    pub(super) fn search_above(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        floors: &[f32],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        self.scan(queries, k, None, floors, progress)
    }

    fn scan(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        bias: Option<&[f32]>,
        floors: &[f32],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        let (count, dimension) = queries.dim();
        ensure!(
            dimension == self.vectors.dimension(),
            "vectors of {dimension} dimensions cannot be compared with vectors of {}; map them \
             into one space first",
            self.vectors.dimension()
        );
        if count == 0 {
            return Ok(Vec::new());
        }
        let task = Task::start(progress, "searching", count as u64);
        let scan = Scan::new(self, k.min(self.len()), bias, &task);
        let kernel = self.kernel.filter(|_| scan.k <= LARGE_K);
        let earlier = self.asked.fetch_add(count.max(QUERIES_PER_PASS), Ordering::Relaxed);
        let counted = if kernel.is_some() { earlier + count } else { count };
        let mut hits = if counted < FEW_QUERIES {
            scan.few(queries)?
        } else {
            let rotate = Rotation::pays(count, self.len(), dimension);
            let panels = kernel.map(|kernel| self.panels(kernel, rotate));
            let threads = rayon::current_num_threads();
            let blocks = count.div_ceil(BLOCK).next_multiple_of(threads);
            let size = count.div_ceil(blocks).next_multiple_of(QUERIES);
            let blocks = queries.axis_chunks_iter(Axis(0), size).into_par_iter().with_max_len(1);
            let search = |(number, block)| {
                scan.block(block, floors.get(number * size..).unwrap_or_default(), panels)
            };
            let hits: Result<Vec<_>> = blocks.enumerate().map(search).collect();
            hits?.into_iter().flatten().collect()
        };
        if self.metric == Metric::Euclidean {
            hits.iter_mut().flatten().for_each(|hit| hit.score = -(-2.0 * hit.score).sqrt());
        }
        Ok(hits)
    }

    /// Not `get_or_init`: a rayon thread that waits in it could pick up work that enters it again.
    pub(super) fn panels(&self, kernel: Kernel, rotate: bool) -> &Panels {
        if let Some(panels) = self.panels.get() {
            return panels;
        }
        let panels = Panels::new(&self.vectors, &self.weights, kernel, rotate);
        self.panels.get_or_init(|| panels)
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

//! A search from start to end: which pass serves it, and how the threads share it.

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::{Progress, Task};
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::index::Index;
use crate::kernel::QUERIES;
use crate::quantize::Panels;
use crate::scan::{Foreknown, Scan};
use crate::{Hit, Metric, bytes};

/// Queries per block: their bytes stay in the second-level cache while the targets stream past.
pub(crate) const BLOCK: usize = 160 * QUERIES;
/// Below this many queries, quantising the targets costs more than it saves.
pub(crate) const FEW_QUERIES: usize = 48;
/// The 8-bit pass spends time in proportion to k on every contender.
pub(crate) const LARGE_K: usize = 1024;

/// How a search differs from a plain one over every row.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a> {
    /// Added to each row's scores.
    pub bias: Option<&'a [f32]>,
    /// The rows from this one on are left out.
    pub end: Option<usize>,
    /// The rows before this one have been searched, and `known.hits` are the best of them.
    pub start: usize,
    pub known: Foreknown<'a>,
}

impl<'a> Index<'a> {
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
        let mut hits = self.scan(queries, k, Scope { bias, ..Scope::default() }, progress)?;
        if self.metric == Metric::Euclidean {
            hits.iter_mut().flatten().for_each(|hit| hit.score = -(-2.0 * hit.score).sqrt());
        }
        Ok(hits)
    }

    /// Each query's `k` best cosines among the first `rows`.
    pub(crate) fn search_head(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        rows: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        self.scan(queries, k, Scope { end: Some(rows), ..Scope::default() }, progress)
    }

    /// Like [`search`](Self::search), and faster for taking up where
    /// [`search_head`](Self::search_head) has found `hits` with at least this `k`.
    pub(crate) fn search_rest(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        (start, hits): (usize, &[Vec<Hit>]),
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        let known = Foreknown { hits, ..Foreknown::default() };
        self.scan(queries, k, Scope { start, known, ..Scope::default() }, progress)
    }

    /// Like [`search`](Self::search), and faster for knowing that each query's k-th best cosine
    /// is at least its floor.
    pub(crate) fn search_above(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        floors: &[f32],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        let known = Foreknown { floors, ..Foreknown::default() };
        self.scan(queries, k, Scope { known, ..Scope::default() }, progress)
    }

    fn scan(
        &self,
        queries: ArrayView2<f32>,
        k: usize,
        scope: Scope,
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
        let end = scope.end.unwrap_or(usize::MAX).min(self.len());
        let scan = Scan::new(self, k.min(end), scope.bias, scope.start.min(end)..end, &task);
        let kernel = self.kernel.filter(|_| scan.k <= LARGE_K);
        let asked = self.prepared.count(count);
        if kernel.map_or(count, |_| asked) < FEW_QUERIES {
            return scan.few(queries);
        }
        let panels = kernel.map(|kernel| self.panels(kernel, queries, asked));
        let blocks = count.div_ceil(BLOCK).next_multiple_of(rayon::current_num_threads());
        let size = count.div_ceil(blocks).next_multiple_of(QUERIES);
        let blocks = queries.axis_chunks_iter(Axis(0), size).into_par_iter().with_max_len(1);
        let search =
            |(number, block)| scan.block(block, scope.known.skip(number * size), panels.as_deref());
        let hits: Result<Vec<_>> = blocks.enumerate().map(search).collect();
        Ok(hits?.into_iter().flatten().collect())
    }
}

impl<'a> Scan<'a> {
    /// One block of queries against every target, on this thread.
    pub fn block(
        &self,
        block: ArrayView2<f32>,
        known: Foreknown,
        panels: Option<&Panels>,
    ) -> Result<Vec<Vec<Hit>>> {
        let vectors = self.prepare(block);
        let mut queries = self.queries(&vectors, known);
        let unproven = match panels {
            Some(panels) => bytes::search(self, &mut queries, vectors.view(), panels)?,
            None => (0..queries.len()).collect(),
        };
        let mut hits: Vec<_> = queries.into_iter().map(|query| query.top.into_hits()).collect();
        if !unproven.is_empty() {
            let vectors = vectors.select(Axis(0), &unproven);
            let mut queries = self.queries(&vectors, Foreknown::default());
            self.in_floats(&mut queries, vectors.view(), 0..self.rows.end)?;
            for (number, query) in unproven.into_iter().zip(queries) {
                hits[number] = query.top.into_hits();
            }
        }
        self.task.advance(hits.len() as u64)?;
        Ok(hits)
    }
}

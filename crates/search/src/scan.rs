//! One search: bound every score cheaply, and score exactly what the bound lets through.

use std::ops::Range;

use lexmap_core::error::Result;
use lexmap_core::progress::Task;
use lexmap_linalg as linalg;
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::kernel::TARGETS;
use crate::layout::rounding;
use crate::metric::make_comparable;
use crate::top::Top;
use crate::{Hit, Index, Metric, simd};

/// Targets per f32 tile.
const FLOAT_TILE: usize = 512;

/// One search over one index.
pub(crate) struct Scan<'a> {
    pub index: &'a Index<'a>,
    pub k: usize,
    /// Those before these are searched only for a query whose hits among them are not at hand.
    pub rows: Range<usize>,
    bias: Option<&'a [f32]>,
    /// Per target, at least the part of its score that is no inner product. Padded to whole panels.
    pub offsets: Vec<f32>,
    pub task: &'a Task<'a>,
}

/// What is known of each query beforehand. Either list may be empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct Foreknown<'a> {
    /// At most its k-th best score.
    pub floors: &'a [f32],
    /// Its best rows before those that are to be searched.
    pub hits: &'a [Vec<Hit>],
}

impl Foreknown<'_> {
    pub fn skip(self, queries: usize) -> Self {
        Self {
            floors: self.floors.get(queries..).unwrap_or_default(),
            hits: self.hits.get(queries..).unwrap_or_default(),
        }
    }
}

pub(crate) struct ScanQuery<'a> {
    vector: &'a [f32],
    length: f32,
    /// At least the part of every score that depends on the query alone.
    offset: f32,
    pub(crate) top: Top,
}

impl ScanQuery<'_> {
    /// A target whose inner product plus offset is below this cannot enter the top k.
    pub fn floor(&self) -> f32 {
        self.top.floor - self.offset
    }

    /// The scores of the hits so far, on the scale of the floor.
    pub fn scores(&self) -> impl Iterator<Item = f32> {
        self.top.scores().map(|score| score - self.offset)
    }
}

impl<'a> Scan<'a> {
    pub fn new(
        index: &'a Index<'a>,
        k: usize,
        bias: Option<&'a [f32]>,
        rows: Range<usize>,
        task: &'a Task,
    ) -> Self {
        let offset = |row: usize| {
            if index.weights[row] == 0.0 {
                return f32::NEG_INFINITY;
            }
            let bias = bias.map_or(0.0, |bias| bias[row]);
            // The margins cover the rounding of the sum, and products that underflow.
            own_offset(index, index.lengths[row]) + bias * (1.0 + 1e-6f32.copysign(bias)) + 1e-30
        };
        let mut offsets: Vec<f32> = (0..rows.end).map(offset).collect();
        offsets.resize(rows.end.next_multiple_of(TARGETS), f32::NEG_INFINITY);
        Self { index, k, rows, bias, offsets, task }
    }

    /// Too few queries to share out, so the threads share the targets.
    pub fn few(&self, block: ArrayView2<f32>) -> Result<Vec<Vec<Hit>>> {
        let vectors = self.prepare(block);
        let total = self.rows.end;
        let share = total.div_ceil(rayon::current_num_threads()).max(FLOAT_TILE);
        let part = |start: usize| {
            let mut queries = self.queries(&vectors, Foreknown::default());
            self.in_floats(&mut queries, vectors.view(), start..total.min(start + share))?;
            Ok(queries)
        };
        let parts: Result<Vec<_>> = (0..total).into_par_iter().step_by(share).map(part).collect();
        let mut merged = self.queries(&vectors, Foreknown::default());
        for part in parts? {
            for (query, found) in merged.iter_mut().zip(part) {
                found.top.into_hits().into_iter().for_each(|hit| query.top.offer(hit));
            }
        }
        Ok(merged.into_iter().map(|query| query.top.into_hits()).collect())
    }

    pub(crate) fn prepare(&self, block: ArrayView2<f32>) -> Array2<f32> {
        let mut vectors = block.as_standard_layout().into_owned();
        for vector in linalg::elements_mut(&mut vectors).chunks_mut(block.ncols().max(1)) {
            make_comparable(self.index.metric, vector);
        }
        vectors
    }

    pub(crate) fn queries<'v>(
        &self,
        vectors: &'v Array2<f32>,
        known: Foreknown,
    ) -> Vec<ScanQuery<'v>> {
        let query = |(number, vector): (usize, &'v [f32])| {
            let floor = known.floors.get(number).copied().unwrap_or(f32::MIN);
            let length = simd::length(vector) as f32;
            let undefined = self.index.metric == Metric::Cosine && length == 0.0;
            let mut top = Top::new(if undefined { 0 } else { self.k }, floor);
            known.hits.get(number).into_iter().flatten().for_each(|&hit| top.offer(hit));
            ScanQuery { vector, length, offset: own_offset(self.index, length), top }
        };
        vectors
            .rows()
            .into_iter()
            .map(|row| row.to_slice().unwrap_or_default())
            .enumerate()
            .map(query)
            .collect()
    }

    pub(crate) fn in_floats(
        &self,
        queries: &mut [ScanQuery],
        vectors: ArrayView2<f32>,
        rows: Range<usize>,
    ) -> Result<()> {
        let index = self.index;
        let mut products = vec![0.0; queries.len() * FLOAT_TILE];
        for start in rows.clone().step_by(FLOAT_TILE) {
            self.task.advance(0)?;
            let end = rows.end.min(start + FLOAT_TILE);
            linalg::product_into(
                &mut products,
                vectors,
                index.vectors.rows_between(start, end).t(),
            );
            let (weights, lengths) = (&index.weights[start..end], &index.lengths[start..end]);
            for (query, products) in queries.iter_mut().zip(products.chunks(end - start)) {
                let error = query.length * rounding(vectors.ncols());
                let targets = weights.iter().zip(lengths).zip(&self.offsets[start..end]);
                for (row, (product, ((weight, length), offset))) in
                    (start..end).zip(products.iter().zip(targets))
                {
                    let hopeless = (product + error * length) * weight + offset < query.floor();
                    if !hopeless {
                        self.rescore(query, row);
                    }
                }
            }
        }
        Ok(())
    }

    pub fn rescore(&self, query: &mut ScanQuery, row: usize) {
        let bias = self.bias.map_or(0.0, |bias| bias[row]);
        let score = self.index.score(query.vector, row as u32) + bias;
        query.top.offer(Hit { row: row as u32, score });
    }
}

/// `-‖q - t‖² / 2 = q·t - ‖q‖² / 2 - ‖t‖² / 2`: one vector's term, raised to allow for rounding.
fn own_offset(index: &Index, length: f32) -> f32 {
    match index.metric {
        Metric::Cosine => 0.0,
        Metric::Euclidean => {
            let shrink = 1.0 - 4.0 * rounding(index.vectors.dimension());
            (-0.5 * length * length * shrink).max(f32::MIN)
        }
    }
}

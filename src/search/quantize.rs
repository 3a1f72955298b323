//! Vectors in 8 bits, laid out for the kernels, with what is needed to bound the error.
//!
//! With `q = q̂ + e` and `t = t̂ + f`, where hats mark the quantised vectors,
//! `q·t = q̂·t̂ + e·t + q̂·f`. By Cauchy–Schwarz, `q·t ≤ q̂·t̂ + ‖e‖‖t‖ + ‖q̂‖‖f‖`.

use rayon::prelude::*;

use super::kernel::{Grid, Kernel, QUERIES, TARGETS};
use super::{Matrix, simd};

/// Bounds the rounding error of an f32 inner product, relative to the product of the lengths.
/// Twice the textbook figure, since a bound and the exact score may err in opposite directions.
pub(super) fn rounding(dimension: usize) -> f32 {
    (dimension + 16) as f32 * f32::EPSILON
}

/// What the bound needs of each of `N` vectors.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Terms<const N: usize> {
    /// The size of one quantisation step.
    pub step: [f32; N],
    /// At least the length of the vector, and of its quantised form.
    pub length: [f32; N],
    /// At least the length of their difference, plus the allowance for rounding.
    pub error: [f32; N],
    /// Where a target's sum starts, to cancel the shift that makes the queries unsigned.
    pub start: [i32; N],
}

/// Four consecutive dimensions of `N` vectors.
pub(super) type Group<const N: usize> = [[u8; 4]; N];

/// `N` quantised vectors, interleaved.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a, const N: usize> {
    pub groups: &'a [Group<N>],
    pub terms: &'a Terms<N>,
}

/// All targets, as signed bytes.
pub(super) struct Panels {
    pub kernel: Kernel,
    bytes: Vec<u8>,
    /// Where in `bytes` the first cache line starts; loads that straddle two are slow.
    skip: usize,
    depth: usize,
    terms: Vec<Terms<TARGETS>>,
}

/// A block of queries, as unsigned bytes.
pub(super) struct Tiles {
    groups: Vec<Group<QUERIES>>,
    depth: usize,
    terms: Vec<Terms<QUERIES>>,
}

impl Panels {
    pub fn new(vectors: &Matrix, weights: &[f32], kernel: Kernel) -> Self {
        let dimension = vectors.dimension();
        let depth = dimension.div_ceil(4).max(1);
        let size = vectors.len().div_ceil(TARGETS) * depth * size_of::<Group<TARGETS>>();
        let mut bytes = vec![0u8; size + 64];
        let skip = bytes.as_ptr().align_offset(64).min(64);
        let panel = |((groups, rows), weights): ((&mut [Group<TARGETS>], &[f32]), &[f32])| {
            let mut terms = Terms::ZERO;
            let mut scratch = Scratch::new(depth);
            for (slot, (row, &weight)) in rows.chunks(dimension).zip(weights).enumerate() {
                scratch.pack(row, weight, kernel.target_grid(), groups, &mut terms, slot);
                terms.start[slot] = kernel.start(scratch.sums());
            }
            terms
        };
        let terms = bytemuck::cast_slice_mut(&mut bytes[skip..][..size])
            .par_chunks_mut(depth)
            .zip(vectors.elements().par_chunks(TARGETS * dimension.max(1)))
            .zip(weights.par_chunks(TARGETS))
            .map(panel)
            .collect();
        Self { kernel, bytes, skip, depth, terms }
    }

    pub fn iter(&self) -> impl Iterator<Item = Packed<'_, TARGETS>> {
        let groups = bytemuck::cast_slice(&self.bytes[self.skip..][..self.bytes.len() - 64]);
        groups.chunks(self.depth).zip(&self.terms).map(|(groups, terms)| Packed { groups, terms })
    }
}

impl Tiles {
    pub fn new<'a>(queries: impl Iterator<Item = &'a [f32]>, kernel: Kernel) -> Self {
        let queries: Vec<&[f32]> = queries.collect();
        let depth = queries.first().map_or(0, |query| query.len().div_ceil(4)).max(1);
        let mut terms = vec![Terms::ZERO; queries.len().div_ceil(QUERIES)];
        let mut groups = vec![[[0; 4]; QUERIES]; terms.len() * depth];
        let mut scratch = Scratch::new(depth);
        for (number, query) in queries.iter().enumerate() {
            let (tile, slot) = (number / QUERIES, number % QUERIES);
            let groups = &mut groups[tile * depth..][..depth];
            scratch.pack(query, 1.0, kernel.query_grid(), groups, &mut terms[tile], slot);
        }
        Self { groups, depth, terms }
    }

    pub fn iter(&self) -> impl Iterator<Item = Packed<'_, QUERIES>> {
        let groups = self.groups.chunks(self.depth);
        groups.zip(&self.terms).map(|(groups, terms)| Packed { groups, terms })
    }
}

impl<const N: usize> Terms<N> {
    const ZERO: Self = Self { step: [0.0; N], length: [0.0; N], error: [0.0; N], start: [0; N] };
}

/// Buffers for quantising one vector, zero-padded so that the loops have no remainders.
struct Scratch {
    /// The vector in units of one step.
    exact: Vec<f32>,
    rounded: Vec<f32>,
    bytes: Vec<u8>,
}

/// Adding this leaves the nearest whole number in the low bits of an f32.
const ROUNDER: f32 = 12_582_912.0;

impl Scratch {
    fn new(depth: usize) -> Self {
        let size = (4 * depth).next_multiple_of(16);
        Self { exact: vec![0.0; size], rounded: vec![0.0; size], bytes: vec![0; size] }
    }

    /// Quantises `weight * vector` into place `slot`.
    fn pack<const N: usize>(
        &mut self,
        vector: &[f32],
        weight: f32,
        grid: Grid,
        groups: &mut [Group<N>],
        terms: &mut Terms<N>,
        slot: usize,
    ) {
        let (step, length, error) = simd::vectorized(
            #[inline(always)]
            || self.quantize(vector, grid),
        );
        for (group, bytes) in groups.iter_mut().zip(self.bytes.as_chunks().0) {
            group[slot] = *bytes;
        }
        let step = step * weight;
        let margin = 1.0 + rounding(vector.len());
        terms.step[slot] = step;
        terms.length[slot] = step * (length + error) * margin;
        terms.error[slot] = step * (error * margin + length * rounding(vector.len()));
    }

    /// Returns the step, and in steps the vector's length and that of the error.
    #[inline(always)]
    fn quantize(&mut self, vector: &[f32], grid: Grid) -> (f32, f32, f32) {
        // The bits of non-negative floats order as integers do, and integer maxima vectorise.
        let largest = vector.iter().fold(0, |most, value| most.max(value.abs().to_bits()));
        let mut step = (f32::from_bits(largest) / grid.largest).max(f32::MIN_POSITIVE);
        loop {
            let factor = step.recip();
            self.exact.iter_mut().zip(vector).for_each(|(exact, value)| *exact = value * factor);
            let outputs = self.rounded.iter_mut().zip(&mut self.bytes);
            for ((rounded, byte), exact) in outputs.zip(&self.exact) {
                *rounded = (exact + ROUNDER) - ROUNDER;
                *byte = ((exact + ROUNDER).to_bits() as u8).wrapping_add(grid.shift);
            }
            let Some(limit) = grid.half_squares else { break };
            let [first, second] = halves(&self.rounded, |value| value * value);
            let excess = first.max(second) / limit;
            if excess > 1.0 {
                step *= excess.sqrt() * 1.01;
            } else {
                break;
            }
        }
        let length = simd::sum_pairs(&self.exact, &self.exact, |a, b| a * b);
        let error = simd::sum_pairs(&self.exact, &self.rounded, |a, b| (a - b) * (a - b));
        (step, length.sqrt(), error.sqrt())
    }

    fn sums(&self) -> [i32; 2] {
        halves(&self.rounded, |value| value).map(|sum| sum as i32)
    }
}

/// Sums `term` over the first two, and over the last two, of every four values.
#[inline(always)]
fn halves(values: &[f32], term: impl Fn(f32) -> f32) -> [f32; 2] {
    let mut sums = [0.0f32; 16];
    for chunk in values.as_chunks::<16>().0 {
        sums.iter_mut().zip(chunk).for_each(|(sum, &value)| *sum += term(value));
    }
    let sums = std::hint::black_box(sums);
    [0, 2].map(|first| sums.chunks(4).map(|four| four[first] + four[first + 1]).sum())
}

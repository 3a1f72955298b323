//! Vectors in 8 bits, laid out for the kernels, with what is needed to bound the error.
//!
//! With `q = q̂ + e` and `t = t̂ + f`, where hats mark the quantised vectors,
//! `q·t = q̂·t̂ + e·t + q̂·f`. By Cauchy–Schwarz, `q·t ≤ q̂·t̂ + ‖e‖‖t‖ + ‖q̂‖‖f‖`.
//! Cut into a head and a tail, `q̂·t̂` is at most the heads' product plus that of the tails' lengths.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::Matrix;
use super::kernel::{Kernel, QUERIES, TARGETS};
use super::pack::Packer;
use super::rotation::Rotation;
use crate::memory;

/// The places where a vector may be cut. The first leaves no tail; each next, a longer one.
pub(super) const CUTS: usize = 8;
/// Panels quantised at a time; enough rows to rotate at full speed.
const BATCH: usize = 6;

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
    pub cuts: [Cut<N>; CUTS],
    /// The maxima of `length` and of `error`.
    pub longest: f32,
    pub largest_error: f32,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Cut<const N: usize> {
    /// The length of the quantised tail.
    pub tail: [f32; N],
    /// Where a target's sum over the head starts, to cancel the shift that makes queries unsigned.
    pub start: [i32; N],
    /// The number of groups in the head. That in the tail is a multiple of four.
    pub head: usize,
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
    rotation: Option<Rotation>,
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
    pub fn new(vectors: &Matrix, weights: &[f32], kernel: Kernel, rotate: bool) -> Self {
        let rotation = rotate.then(|| Rotation::new(vectors, weights)).flatten();
        let depth = depth(vectors.dimension());
        let mut terms = vec![Terms::ZERO; vectors.len().div_ceil(TARGETS)];
        let size = terms.len() * depth * size_of::<Group<TARGETS>>();
        let mut bytes = memory::zeros::<u8>(size + 64);
        let skip = bytes.as_ptr().align_offset(64).min(64);
        let packer = Packer { kernel, grid: kernel.target_grid(), rotation: rotation.as_ref() };
        let groups = bytemuck::cast_slice_mut(&mut bytes[skip..][..size]);
        let batches = groups.par_chunks_mut(BATCH * depth).zip(terms.par_chunks_mut(BATCH));
        batches.enumerate().for_each(|(batch, (groups, terms))| {
            let first = batch * BATCH * TARGETS;
            let rows = vectors.rows_between(first, first + BATCH * TARGETS);
            packer.pack(rows, |row| weights[first + row], groups, terms);
        });
        Self { kernel, rotation, bytes, skip, depth, terms }
    }

    pub fn iter(&self) -> impl Iterator<Item = Packed<'_, TARGETS>> {
        let groups = bytemuck::cast_slice(&self.bytes[self.skip..][..self.bytes.len() - 64]);
        groups.chunks(self.depth).zip(&self.terms).map(|(groups, terms)| Packed { groups, terms })
    }
}

impl Tiles {
    /// For use against these `panels`. The queries must be in row-major order.
    pub fn new(queries: ArrayView2<f32>, panels: &Panels) -> Self {
        let (kernel, depth) = (panels.kernel, panels.depth);
        let mut terms = vec![Terms::ZERO; queries.nrows().div_ceil(QUERIES)];
        let mut groups = vec![[[0; 4]; QUERIES]; terms.len() * depth];
        let packer =
            Packer { kernel, grid: kernel.query_grid(), rotation: panels.rotation.as_ref() };
        packer.pack(queries, |_| 1.0, &mut groups, &mut terms);
        Self { groups, depth, terms }
    }

    /// Puts the query from place `order[i]` in place `i`.
    pub fn reorder(&mut self, order: &[usize]) {
        let (groups, terms) = (self.groups.clone(), self.terms.clone());
        for (place, &old) in order.iter().enumerate() {
            let (tile, slot) = (place / QUERIES, place % QUERIES);
            let (old_tile, old_slot) = (old / QUERIES, old % QUERIES);
            for group in 0..self.depth {
                self.groups[tile * self.depth + group][slot] =
                    groups[old_tile * self.depth + group][old_slot];
            }
            let (to, from) = (&mut self.terms[tile], &terms[old_tile]);
            to.step[slot] = from.step[old_slot];
            to.length[slot] = from.length[old_slot];
            to.error[slot] = from.error[old_slot];
            for (to, from) in to.cuts.iter_mut().zip(&from.cuts) {
                to.tail[slot] = from.tail[old_slot];
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Packed<'_, QUERIES>> {
        let groups = self.groups.chunks(self.depth);
        groups.zip(&self.terms).map(|(groups, terms)| Packed { groups, terms })
    }
}

impl<const N: usize> Terms<N> {
    const ZERO: Self = Self {
        step: [0.0; N],
        length: [0.0; N],
        error: [0.0; N],
        cuts: [Cut { tail: [0.0; N], start: [0; N], head: 0 }; CUTS],
        longest: 0.0,
        largest_error: 0.0,
    };
}

/// The groups in a vector.
pub(super) fn depth(dimension: usize) -> usize {
    dimension.div_ceil(4).max(1)
}

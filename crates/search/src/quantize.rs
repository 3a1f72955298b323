//! Vectors in 8 bits, laid out for the kernels, with what is needed to bound the error.
//!
//! With `q = q̂ + e` and `t = t̂ + f`, where hats mark the quantised vectors,
//! `q·t = q̂·t̂ + e·t + q̂·f`. By Cauchy–Schwarz, `q·t ≤ q̂·t̂ + ‖e‖‖t‖ + ‖q̂‖‖f‖`.
//! Cut into a head and a tail, `q̂·t̂` is at most the heads' product plus that of the tails' lengths.

use lexmap_core::memory;
use ndarray::ArrayView2;
use rayon::prelude::*;

use crate::Matrix;
use crate::kernel::{Kernel, QUERIES, TARGETS};
use crate::layout::{Packed, Quad, Terms, depth};
use crate::pack::Packer;
use crate::rotation::Rotation;

/// Panels quantised at a time; enough rows to rotate at full speed.
const BATCH: usize = 6;

/// All targets, as signed bytes.
pub(crate) struct Panels {
    pub kernel: Kernel,
    rotation: Option<Rotation>,
    bytes: Vec<u8>,
    /// Where in `bytes` the first cache line starts; loads that straddle two are slow.
    skip: usize,
    depth: usize,
    terms: Vec<Terms<TARGETS>>,
}

/// A block of queries, as bytes on their kernel's grid.
pub(crate) struct Tiles {
    groups: Vec<Quad<QUERIES>>,
    depth: usize,
    terms: Vec<Terms<QUERIES>>,
}

impl Panels {
    pub fn new(
        vectors: &Matrix,
        weights: &[f32],
        kernel: Kernel,
        rotation: Option<Rotation>,
    ) -> Self {
        let depth = depth(vectors.dimension());
        let mut terms = vec![Terms::ZERO; vectors.len().div_ceil(TARGETS)];
        let size = terms.len() * depth * size_of::<Quad<TARGETS>>();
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

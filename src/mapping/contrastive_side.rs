//! One language under contrastive training: its words in the shared space, and its matrix.

use std::ops::Range;

use hashbrown::HashMap;
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

use crate::linalg;
use crate::search::{add_scaled, dot, make_unit};

/// Rows that are worked on together, so that they stay in the cache between the stages.
const BLOCK: usize = 384;

pub(super) struct Side {
    /// The first words and the seed words, at unit length.
    vectors: Array2<f32>,
    pub matrix: Array2<f32>,
    velocity: Array2<f32>,
    /// The mapped vectors at unit length, and the lengths that they had.
    pub unit: Array2<f32>,
    lengths: Vec<f32>,
}

/// Adds the direction in which a row's unit vector would lower the loss to a sum.
type Pull<'a> = &'a (dyn Fn(usize, &mut [f32]) + Sync);

impl Side {
    /// Renumbers `ends` to the rows that the seed words get here.
    pub fn new(
        space: ArrayView2<f32>,
        vocabulary: usize,
        ends: &mut [u32],
        start: &Array2<f64>,
    ) -> Self {
        let mut rows: Vec<u32> = (0..vocabulary.min(space.nrows()) as u32).collect();
        let (head, mut added) = (rows.len() as u32, HashMap::new());
        for end in ends.iter_mut().filter(|end| **end >= head) {
            *end = *added.entry(*end).or_insert_with(|| {
                rows.push(*end);
                rows.len() as u32 - 1
            });
        }
        // Unit lengths, before and after the map, let one learning rate suit any vectors.
        let mut vectors = linalg::gather(space, &rows);
        linalg::unit_rows(&mut vectors);
        let mut side = Self {
            vectors,
            matrix: linalg::narrow(start.view()),
            velocity: Array2::zeros(start.dim()),
            unit: Array2::zeros((rows.len(), start.ncols())),
            lengths: vec![0.0; rows.len()],
        };
        side.map();
        let mean = (side.lengths.iter().sum::<f32>() / rows.len() as f32).max(1e-30);
        side.matrix /= mean;
        side.lengths.iter_mut().for_each(|length| *length /= mean);
        side
    }

    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn row(&self, row: u32) -> &[f32] {
        let width = self.unit.ncols();
        &self.unit.as_slice().unwrap_or_default()[row as usize * width..][..width]
    }

    /// Brings the mapped vectors up to date with the matrix.
    pub fn map(&mut self) {
        let width = self.unit.ncols();
        let blocks = linalg::elements_mut(&mut self.unit).par_chunks_mut(BLOCK * width);
        let blocks = blocks.zip(self.lengths.par_chunks_mut(BLOCK));
        let vectors = self.vectors.axis_chunks_iter(Axis(0), BLOCK);
        blocks.zip(vectors).for_each(|((unit, lengths), vectors)| {
            linalg::product_into(unit, vectors, self.matrix.view());
            unit.chunks_mut(width).zip(lengths).for_each(|(row, length)| *length = make_unit(row));
        });
    }

    /// The direction in which the matrix would lower the loss.
    pub fn descent(&self, pull: Pull) -> Array2<f32> {
        self.descent_over(0..self.len(), pull)
    }

    fn descent_over(&self, rows: Range<usize>, pull: Pull) -> Array2<f32> {
        let width = self.unit.ncols();
        if rows.len() > 2 * BLOCK.max(width) {
            let middle = rows.start + rows.len() / 2;
            let (top, bottom) = rayon::join(
                || self.descent_over(rows.start..middle, pull),
                || self.descent_over(middle..rows.end, pull),
            );
            return top + bottom;
        }
        let mut sums = Array2::zeros((rows.len(), width));
        for (row, sum) in rows.clone().zip(linalg::elements_mut(&mut sums).chunks_mut(width)) {
            pull(row, sum);
            // Back through the scaling to unit length: only the sideways part of a pull counts.
            let (unit, length) = (self.row(row as u32), self.lengths[row]);
            add_scaled(sum, -dot(sum, unit), unit);
            let factor = if length > 1e-6 { length.recip() } else { 0.0 };
            sum.iter_mut().for_each(|value| *value *= factor);
        }
        let mut descent = Array2::zeros(self.matrix.dim());
        let vectors = self.vectors.slice(s![rows, ..]);
        linalg::product_into(linalg::elements_mut(&mut descent), vectors.t(), sums.view());
        descent
    }

    pub fn step(&mut self, direction: &Array2<f32>, rate: f32, momentum: f32) {
        self.velocity *= momentum;
        self.velocity.scaled_add(rate, direction);
        self.matrix += &self.velocity;
    }
}

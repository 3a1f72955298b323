//! Fills tiles and panels: the interleaved bytes, and the terms of each vector's bounds.

use ndarray::ArrayView2;

use crate::kernel::{ByteGrid, Kernel};
use crate::layout::{CUTS, Quad, Terms, depth, rounding};
use crate::rotation::Rotation;
use crate::round::{Rounded, Rounder};
use crate::simd;

pub(crate) struct Packer<'a> {
    pub kernel: Kernel,
    pub grid: ByteGrid,
    pub rotation: Option<&'a Rotation>,
}

impl Packer<'_> {
    /// Quantises each row times its weight.
    pub fn pack<const N: usize>(
        &self,
        rows: ArrayView2<f32>,
        weight: impl Fn(usize) -> f32,
        groups: &mut [Quad<N>],
        terms: &mut [Terms<N>],
    ) {
        let (dimension, depth) = (rows.ncols().max(1), depth(rows.ncols()));
        let rotated = self.rotation.map(|rotation| rotation.apply(rows));
        let elements = rotated.as_deref().or(rows.to_slice()).unwrap_or_default();
        let allowance = rounding(dimension) + self.rotation.map_or(0.0, Rotation::error);
        let mut rounder = Rounder::new(dimension);
        let outputs = groups.chunks_mut(depth).zip(terms).enumerate();
        for (vectors, (number, (groups, terms))) in elements.chunks(N * dimension).zip(outputs) {
            for (slot, vector) in vectors.chunks(dimension).enumerate() {
                let Rounded { step, length, error } = rounder.round(vector, self.grid);
                for (group, bytes) in groups.iter_mut().zip(rounder.bytes.as_chunks().0) {
                    group[slot] = *bytes;
                }
                let step = step * weight(number * N + slot);
                terms.step[slot] = step;
                terms.length[slot] = step * (length + error) * (1.0 + allowance);
                terms.error[slot] = step * (error + (length + error) * allowance);
            }
            // Unlike `f32::max`, this keeps a NaN, which makes the whole panel survive.
            let most = |values: [f32; N]| values.map(f32::abs).into_iter().max_by(f32::total_cmp);
            terms.longest = most(terms.length).unwrap_or_default();
            terms.largest_error = most(terms.error).unwrap_or_default();
            simd::vectorized(
                #[inline(always)]
                || self.measure_cuts(groups, terms),
            );
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "each index walks several arrays")]
    fn measure_cuts<const N: usize>(&self, groups: &[Quad<N>], terms: &mut Terms<N>) {
        let depth = groups.len();
        let stride = 4 * ((depth + 20) / 40).max(1);
        // From the end, per vector: the sum of squares, and the sum of each half of the dimensions.
        let (mut squares, mut first, mut second) = ([0i32; N], [0i32; N], [0i32; N]);
        let (mut tail_sums, mut end) = ([([0; N], [0; N]); CUTS], depth);
        for number in 0..=CUTS {
            let head = if number < CUTS { depth - (number * stride).min(depth / 4 * 4) } else { 0 };
            for group in &groups[head..end] {
                for slot in 0..N {
                    let four =
                        i32::from_le_bytes(group[slot].map(|b| b.wrapping_sub(self.grid.shift)));
                    let [a, b, c, d] =
                        [four << 24 >> 24, four << 16 >> 24, four << 8 >> 24, four >> 24];
                    squares[slot] += a * a + b * b + c * c + d * d;
                    first[slot] += a + b;
                    second[slot] += c + d;
                }
            }
            end = head;
            if let Some(cut) = terms.cuts.get_mut(number) {
                (cut.head, tail_sums[number]) = (head, (first, second));
                for slot in 0..N {
                    cut.tail[slot] = terms.step[slot] * (squares[slot] as f32).sqrt();
                }
            }
        }
        for (cut, tail) in terms.cuts.iter_mut().zip(&tail_sums) {
            for slot in 0..N {
                let head = [first[slot] - tail.0[slot], second[slot] - tail.1[slot]];
                cut.start[slot] = self.kernel.start(head);
            }
        }
    }
}

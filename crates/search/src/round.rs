//! Rounds one vector to a grid of whole numbers.

use crate::kernel::ByteGrid;
use crate::simd::{sum_pairs, vectorized};

/// Adding this leaves the nearest whole number in the low bits of an f32.
const MAGIC: f32 = 12_582_912.0;

/// Buffers, zero-padded so that the loops have no remainders.
pub(crate) struct Rounder {
    exact: Vec<f32>,
    rounded: Vec<f32>,
    /// The last vector's whole numbers, shifted.
    pub bytes: Vec<u8>,
}

pub(crate) struct Rounded {
    pub step: f32,
    /// The vector's length, in steps.
    pub length: f32,
    /// The length of what rounding changed, in steps.
    pub error: f32,
}

impl Rounder {
    pub fn new(dimension: usize) -> Self {
        let size = dimension.next_multiple_of(32);
        Self { exact: vec![0.0; size], rounded: vec![0.0; size], bytes: vec![0; size] }
    }

    pub fn round(&mut self, vector: &[f32], grid: ByteGrid) -> Rounded {
        vectorized(
            #[inline(always)]
            || self.round_inline(vector, grid),
        )
    }

    #[inline(always)]
    fn round_inline(&mut self, vector: &[f32], grid: ByteGrid) -> Rounded {
        self.exact[..vector.len()].copy_from_slice(vector);
        // The bits of non-negative floats order as integers do, and integer maxima vectorise.
        let largest = self.exact.iter().fold(0, |most, value| most.max(value.abs().to_bits()));
        let mut step = (f32::from_bits(largest) / grid.largest).max(f32::MIN_POSITIVE);
        let mut factor = step.recip();
        loop {
            for (exact, rounded) in self.exact.iter_mut().zip(&mut self.rounded) {
                *exact *= factor;
                *rounded = (*exact + MAGIC) - MAGIC;
            }
            let excess = grid.half_squares.map_or(0.0, |limit| larger_half(&self.rounded) / limit);
            if excess <= 1.0 || excess.is_nan() {
                break;
            }
            factor = (excess.sqrt() * 1.01).recip();
            step /= factor;
        }
        for (byte, rounded) in self.bytes.iter_mut().zip(&self.rounded) {
            *byte = ((rounded + MAGIC).to_bits() as u8).wrapping_add(grid.shift);
        }
        let length = sum_pairs(&self.exact, &self.exact, |a, b| a * b).sqrt();
        let error = sum_pairs(&self.exact, &self.rounded, |a, b| (a - b) * (a - b)).sqrt();
        Rounded { step, length, error }
    }
}

/// The sum of squares of the first two, or of the last two, of every four values.
#[inline(always)]
fn larger_half(values: &[f32]) -> f32 {
    let mut sums = [0.0f32; 16];
    for chunk in values.as_chunks::<16>().0 {
        sums.iter_mut().zip(chunk).for_each(|(sum, value)| *sum += value * value);
    }
    let sums = std::hint::black_box(sums);
    let half = |first: usize| sums.chunks(4).map(|four| four[first] + four[first + 1]).sum::<f32>();
    half(0).max(half(2))
}

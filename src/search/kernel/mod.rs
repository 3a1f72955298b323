//! The 8-bit kernels. Each multiplies a tile of queries by a panel of targets, turns the sums into
//! upper bounds while they are still in registers, and returns which pairs could matter.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod vnni;

use super::quantize::Packed;

/// Queries in a tile.
pub(super) const QUERIES: usize = 6;
/// Targets in a panel; at 300 dimensions a panel fits the first-level cache.
pub(super) const TARGETS: usize = 64;

/// A kernel that this CPU can run. Only [`Kernel::available`] makes one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel(Instructions);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Instructions {
    Vnni,
    Avx2,
}

/// The whole numbers that a vector may be rounded to.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub largest: f32,
    /// Added to every value, to make queries unsigned.
    pub shift: u8,
    /// A limit on the sum of squares of each half of the dimensions.
    pub half_squares: Option<f32>,
}

/// The AVX2 kernel sums each half of the dimensions in 16 bits. Its additions wrap, so only the
/// total has to fit, and by Cauchy–Schwarz it does when both sums of squares do.
const SIXTEEN_BITS: Option<f32> = Some(i16::MAX as f32);

impl Kernel {
    /// The kernels that can serve this dimension here, fastest first.
    pub fn available(dimension: usize) -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let (vnni, avx2) = (vnni::supported(), avx2::supported());
        #[cfg(not(target_arch = "x86_64"))]
        let (vnni, avx2) = (false, false);
        [
            // Beyond this, the sums could overflow 32 bits.
            (Instructions::Vnni, vnni && dimension <= 32_768),
            // Beyond this, 16 bits leave a grid too coarse to rule much out.
            (Instructions::Avx2, avx2 && dimension <= 1024),
        ]
        .into_iter()
        .filter_map(|(instructions, usable)| usable.then_some(Self(instructions)))
        .collect()
    }

    /// The fastest kernel, unless `LEXMAP_KERNEL` is `avx2` or `f32`, which is for benchmarks.
    pub fn best(dimension: usize) -> Option<Self> {
        let mut kernels = Self::available(dimension).into_iter();
        match std::env::var("LEXMAP_KERNEL").as_deref() {
            Ok("f32") => None,
            Ok("avx2") => kernels.find(|kernel| kernel.0 == Instructions::Avx2),
            _ => kernels.next(),
        }
    }

    pub fn query_grid(self) -> Grid {
        match self.0 {
            Instructions::Vnni => Grid { largest: 127.0, shift: 128, half_squares: None },
            // Seven bits, so that `maddubs` cannot saturate: 2 × 127 × 127 < 2^15.
            Instructions::Avx2 => Grid { largest: 63.0, shift: 64, half_squares: SIXTEEN_BITS },
        }
    }

    pub fn target_grid(self) -> Grid {
        Grid { largest: 127.0, shift: 0, ..self.query_grid() }
    }

    /// The start of a target's accumulator, from the sums of its two halves.
    pub fn start(self, sums: [i32; 2]) -> i32 {
        let [first, second] = sums.map(|sum| -sum * i32::from(self.query_grid().shift));
        match self.0 {
            Instructions::Vnni => first + second,
            Instructions::Avx2 => (first & 0xffff) | (second << 16),
        }
    }

    /// For each query, a bit for each target whose bound is not below the query's floor.
    #[inline]
    pub fn survivors(
        self,
        tile: Packed<QUERIES>,
        panel: Packed<TARGETS>,
        offsets: &[f32; TARGETS],
        floors: &[f32; QUERIES],
    ) -> [u64; QUERIES] {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `available` makes a `Kernel` only after detecting the features it needs.
        unsafe {
            match self.0 {
                Instructions::Vnni => vnni::survivors(tile, panel, offsets, floors),
                Instructions::Avx2 => avx2::survivors(tile, panel, offsets, floors),
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        self.plain_survivors(tile, panel, offsets, floors)
    }

    /// What every kernel must compute.
    #[cfg(any(test, not(target_arch = "x86_64")))]
    pub fn plain_survivors(
        self,
        tile: Packed<QUERIES>,
        panel: Packed<TARGETS>,
        offsets: &[f32; TARGETS],
        floors: &[f32; QUERIES],
    ) -> [u64; QUERIES] {
        let shift = i32::from(self.query_grid().shift);
        let survives = |q: usize, t: usize| {
            let bytes =
                tile.groups.iter().zip(panel.groups).flat_map(|(a, b)| a[q].iter().zip(b[t]));
            let sum: i32 = bytes.map(|(&a, b)| (i32::from(a) - shift) * i32::from(b as i8)).sum();
            let (query, target) = (tile.terms, panel.terms);
            let slack = query.error[q].mul_add(target.length[t], offsets[t]);
            let slack = query.length[q].mul_add(target.error[t], slack);
            let hopeless = (sum as f32 * target.step[t]).mul_add(query.step[q], slack) < floors[q];
            !hopeless
        };
        std::array::from_fn(|q| (0..TARGETS).map(|t| u64::from(survives(q, t)) << t).sum())
    }
}

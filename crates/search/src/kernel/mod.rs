//! The 8-bit kernels. Each multiplies a tile of queries by a panel of targets over their first
//! dimensions, the head, and turns the sums into upper bounds. Only where a bound reaches its
//! query's floor does it go on through the tail, for that query and a strip of the targets.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod job;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(crate) mod plain;

pub use job::set_bits;
pub(crate) use job::{Heads, Job, QUERIES, STRIP, Strip, TARGETS};

/// A kernel that this CPU can run. Only [`Kernel::available`] makes one.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Kernel(Instructions);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Instructions {
    Vnni,
    AvxVnni,
    Avx512,
    Avx2,
    Neon,
}

/// The whole numbers that a vector may be rounded to.
#[derive(Clone, Copy)]
pub(crate) struct ByteGrid {
    pub largest: f32,
    /// Added to every value, for instructions that take unsigned queries.
    pub shift: u8,
    /// A limit on the sum of squares of each half of the dimensions.
    pub half_squares: Option<f32>,
}

/// Without VNNI, x86 kernels sum each half of the dimensions in 16 bits. The additions wrap, so only the
/// total has to fit, and by Cauchy–Schwarz it does when both sums of squares do.
const SIXTEEN_BITS: Option<f32> = Some(i16::MAX as f32);

impl Kernel {
    /// The kernels that can serve this dimension here, fastest first.
    pub fn available(dimension: usize) -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let [vnni, avx_vnni, avx512, avx2] = [
            avx512::vnni_supported(),
            avx2::vnni_supported(),
            avx512::supported(),
            avx2::supported(),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let [vnni, avx_vnni, avx512, avx2] = [false; 4];
        #[cfg(target_arch = "aarch64")]
        let neon = neon::supported();
        #[cfg(not(target_arch = "aarch64"))]
        let neon = false;
        [
            // Beyond this, the sums could overflow 32 bits.
            (Instructions::Vnni, vnni && dimension <= 32_768),
            (Instructions::AvxVnni, avx_vnni && dimension <= 32_768),
            (Instructions::Neon, neon && dimension <= 32_768),
            // Beyond this, 16 bits leave a grid too coarse to rule much out.
            (Instructions::Avx512, avx512 && dimension <= 1024),
            (Instructions::Avx2, avx2 && dimension <= 1024),
        ]
        .into_iter()
        .filter_map(|(instructions, usable)| usable.then_some(Self(instructions)))
        .collect()
    }

    /// The fastest kernel, unless `LEXMAP_KERNEL` names another or `f32`, which is for benchmarks.
    pub fn best(dimension: usize) -> Option<Self> {
        let (kernels, wanted) = (Self::available(dimension), std::env::var("LEXMAP_KERNEL"));
        let named = kernels.iter().find(|kernel| wanted.as_deref() == Ok(kernel.name()));
        named.or(kernels.first()).copied().filter(|_| wanted.as_deref() != Ok("f32"))
    }

    pub fn query_grid(self) -> ByteGrid {
        match self.0 {
            Instructions::Vnni | Instructions::AvxVnni => {
                ByteGrid { largest: 127.0, shift: 128, half_squares: None }
            }
            Instructions::Neon => ByteGrid { largest: 127.0, shift: 0, half_squares: None },
            // Seven bits, so that `maddubs` cannot saturate: 2 × 127 × 127 < 2^15.
            Instructions::Avx512 | Instructions::Avx2 => {
                ByteGrid { largest: 63.0, shift: 64, half_squares: SIXTEEN_BITS }
            }
        }
    }

    pub fn target_grid(self) -> ByteGrid {
        ByteGrid { largest: 127.0, shift: 0, ..self.query_grid() }
    }

    /// The start of a target's accumulator, from the sums of its two halves.
    #[inline(always)]
    pub fn start(self, sums: [i32; 2]) -> i32 {
        let [first, second] = sums.map(|sum| -sum * i32::from(self.query_grid().shift));
        match self.0 {
            Instructions::Avx512 | Instructions::Avx2 => (first & 0xffff) | (second << 16),
            _ => first + second,
        }
    }

    /// Appends the strips that hold a survivor, and returns how many went through the tail.
    #[inline]
    pub fn survivors(self, job: &Job, heads: &mut Heads, found: &mut Vec<Strip>) -> u32 {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: `available` makes a `Kernel` only after detecting the features it needs.
        unsafe {
            match self.0 {
                Instructions::Vnni => avx512::vnni_survivors(job, heads, found),
                Instructions::Avx512 => avx512::survivors(job, heads, found),
                Instructions::AvxVnni => avx2::survivors::<true>(job, heads, found),
                _ => avx2::survivors::<false>(job, heads, found),
            }
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: as above.
        unsafe {
            neon::survivors(job, heads, found)
        }
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        {
            let _ = heads.0;
            plain::survivors(job, self.query_grid().shift, found)
        }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Vnni => "vnni",
            Instructions::AvxVnni => "avx-vnni",
            Instructions::Avx512 => "avx512",
            Instructions::Avx2 => "avx2",
            Instructions::Neon => "neon",
        }
    }
}

//! Plain vector arithmetic that the compiler widens to the CPU's registers.
//!
//! Sums run in a fixed order and never use fused multiply-add, so every CPU gives the same bits.

const LANES: usize = 16;

/// Runs `work` compiled for AVX2 if the CPU has it. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU was just found to have AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Asks for memory that is about to be read, and that the CPU could not foresee.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(values)).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has SSE, and a prefetch changes nothing that a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(values.as_ptr().wrapping_byte_add(offset).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// The sum of `term(a[i], b[i])`.
#[inline(always)]
pub(crate) fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0f32; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    let rest = a_rest.iter().zip(b_rest).fold(0.0, |sum, (&a, &b)| sum + term(a, b));
    // Hidden from the optimiser, which otherwise narrows the loop above to suit this reduction.
    let sums = std::hint::black_box(sums);
    let quarter = |i: usize| (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3)) + rest
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || sum_pairs(a, b, |a, b| a * b),
    )
}

pub(crate) fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || sum_pairs(a, b, |a, b| (a - b) * (a - b)),
    )
}

pub(crate) fn length(vector: &[f32]) -> f64 {
    vectorized(
        #[inline(always)]
        || lexmap_linalg::length(vector),
    )
}

/// Zero if either vector is.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let inner: f64 = a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
    let lengths = length(a) * length(b);
    if lengths > 0.0 { (inner / lengths) as f32 } else { 0.0 }
}

/// A copy at unit length.
pub fn unit(vector: &[f32]) -> Vec<f32> {
    let mut vector = vector.to_vec();
    make_unit(&mut vector);
    vector
}

/// Returns the vector's former length.
pub fn make_unit(vector: &mut [f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || lexmap_linalg::make_unit(vector),
    )
}

/// The cosine of a vector at unit length to any other.
pub fn cosine_to(unit: &[f32], other: &[f32]) -> f32 {
    dot(unit, other) / dot(other, other).sqrt().max(f32::MIN_POSITIVE)
}

/// `sum += factor * vector`
pub fn add_scaled(sum: &mut [f32], factor: f32, vector: &[f32]) {
    vectorized(
        #[inline(always)]
        || sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value),
    );
}

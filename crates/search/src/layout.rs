//! How quantised vectors lie in memory, with the terms that bound their error.

/// The places where a vector may be cut. The first leaves no tail; each next, a longer one.
pub(crate) const CUTS: usize = 8;

/// Bounds the rounding error of an f32 inner product, relative to the product of the lengths.
/// Twice the textbook figure, since a bound and the exact score may err in opposite directions.
pub(crate) fn rounding(dimension: usize) -> f32 {
    (dimension + 16) as f32 * f32::EPSILON
}

/// What the bound needs of each of `N` vectors.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Terms<const N: usize> {
    /// The size of one quantisation step.
    pub step: [f32; N],
    /// At least the length of the vector, and of its quantised form.
    pub length: [f32; N],
    /// At least the length of their difference, plus the allowance for rounding.
    pub error: [f32; N],
    pub cuts: [HeadCut<N>; CUTS],
    /// The maxima of `length` and of `error`.
    pub longest: f32,
    pub largest_error: f32,
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct HeadCut<const N: usize> {
    /// The length of the quantised tail.
    pub tail: [f32; N],
    /// Where a target's sum over the head starts, to cancel the shift that makes queries unsigned.
    pub start: [i32; N],
    /// The number of groups in the head. That in the tail is a multiple of four.
    pub head: usize,
}

/// Four consecutive dimensions of `N` vectors.
pub(crate) type Quad<const N: usize> = [[u8; 4]; N];

/// `N` quantised vectors, interleaved.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a, const N: usize> {
    pub groups: &'a [Quad<N>],
    pub terms: &'a Terms<N>,
}

impl<const N: usize> Terms<N> {
    pub(crate) const ZERO: Self = Self {
        step: [0.0; N],
        length: [0.0; N],
        error: [0.0; N],
        cuts: [HeadCut { tail: [0.0; N], start: [0; N], head: 0 }; CUTS],
        longest: 0.0,
        largest_error: 0.0,
    };
}

/// The groups in a vector.
pub(crate) fn depth(dimension: usize) -> usize {
    dimension.div_ceil(4).max(1)
}

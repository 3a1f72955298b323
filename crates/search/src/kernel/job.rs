//! What every kernel takes and gives.

use crate::layout::{Packed, Quad};

/// Queries in a tile.
pub const QUERIES: usize = 6;
/// Targets in a panel; at 300 dimensions a panel fits the first-level cache.
pub const TARGETS: usize = 64;
/// Targets that go through the tail together.
pub const STRIP: usize = 16;
pub(super) const STRIPS: usize = TARGETS / STRIP;

/// One tile against one panel.
pub struct Job<'a> {
    pub tile: Packed<'a, QUERIES>,
    pub panel: Packed<'a, TARGETS>,
    /// Added to each target's bounds.
    pub offsets: &'a [f32; TARGETS],
    /// A pair survives unless its bound is below its query's floor.
    pub floors: &'a [f32; QUERIES],
    /// Which of the vectors' cuts ends the head.
    pub cut: usize,
}

/// The bounds of one query against one strip.
#[derive(Debug, PartialEq)]
pub struct Strip {
    pub query: usize,
    /// The first target's place in the panel.
    pub first: usize,
    /// A bit for each target that survives.
    pub kept: u32,
    pub bounds: [f32; STRIP],
}

/// Room for the sums over the head, per query and strip, in a kernel's own form.
#[derive(Default)]
#[repr(align(64))]
pub struct Heads(pub(super) [[i32; STRIP]; QUERIES * STRIPS]);

impl Job<'_> {
    #[inline(always)]
    pub(super) fn head(&self) -> impl ExactSizeIterator<Item = (&Quad<QUERIES>, &Quad<TARGETS>)> {
        let end = self.panel.terms.cuts[self.cut].head;
        self.tile.groups[..end].iter().zip(&self.panel.groups[..end])
    }

    /// Four groups at a time.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    pub(super) fn tail(&self) -> impl Iterator<Item = (&[Quad<QUERIES>; 4], &[Quad<TARGETS>; 4])> {
        let end = self.panel.terms.cuts[self.cut].head;
        self.tile.groups[end..].as_chunks().0.iter().zip(self.panel.groups[end..].as_chunks().0)
    }

    /// The floor, less the most that quantisation can have cost any target of the panel.
    #[inline(always)]
    pub(super) fn head_floor(&self, q: usize) -> f32 {
        let (query, target) = (self.tile.terms, self.panel.terms);
        self.floors[q] - (query.error[q] * target.longest + query.length[q] * target.largest_error)
    }
}

impl Strip {
    #[inline(always)]
    pub(super) fn new(query: usize, strip: usize, kept: u32, bounds: [f32; STRIP]) -> Option<Self> {
        (kept != 0).then_some(Self { query, first: strip * STRIP, kept, bounds })
    }
}

#[inline(always)]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

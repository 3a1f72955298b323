//! AVX2: 32 multiplications in `maddubs`, summed in 16 bits through all dimensions, which saves
//! the widening step that takes a third of a usual kernel's instructions.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::{QUERIES, TARGETS};
use crate::search::quantize::Packed;

/// Targets per pass: two registers. With six queries, the sums fill 12 of the 16.
const STRIP: usize = 16;

pub(super) fn supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

#[inline(always)]
fn load<T: Pod, R: Pod>(values: &[T; TARGETS], first: usize) -> [R; 2] {
    pod_read_unaligned(bytemuck::cast_slice(&values[first..first + STRIP]))
}

#[target_feature(enable = "avx2,fma")]
pub(super) fn survivors(
    tile: Packed<QUERIES>,
    panel: Packed<TARGETS>,
    offsets: &[f32; TARGETS],
    floors: &[f32; QUERIES],
) -> [u64; QUERIES] {
    let (query, target) = (tile.terms, panel.terms);
    let mut masks = [0; QUERIES];
    for first in (0..TARGETS / STRIP).map(|strip| strip * STRIP) {
        let sums = multiply(tile, panel, first);
        let (step, length) = (load(&target.step, first), load(&target.length, first));
        let (error, offset) = (load(&target.error, first), load(offsets, first));
        for q in 0..QUERIES {
            for w in 0..2 {
                let sum = _mm256_madd_epi16(sums[q][w], _mm256_set1_epi16(1));
                let slack = _mm256_fmadd_ps(_mm256_set1_ps(query.error[q]), length[w], offset[w]);
                let slack = _mm256_fmadd_ps(_mm256_set1_ps(query.length[q]), error[w], slack);
                let scaled = _mm256_mul_ps(_mm256_cvtepi32_ps(sum), step[w]);
                let bound = _mm256_fmadd_ps(scaled, _mm256_set1_ps(query.step[q]), slack);
                let kept = _mm256_cmp_ps::<_CMP_NLT_UQ>(bound, _mm256_set1_ps(floors[q]));
                masks[q] |= (_mm256_movemask_ps(kept) as u64) << (first + 8 * w);
            }
        }
    }
    masks
}

/// Kept apart so that the loop has all sixteen registers to itself.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn multiply(
    tile: Packed<QUERIES>,
    panel: Packed<TARGETS>,
    first: usize,
) -> [[__m256i; 2]; QUERIES] {
    let first = first.min(TARGETS - STRIP);
    let mut sums: [[__m256i; 2]; QUERIES] = [load(&panel.terms.start, first); QUERIES];
    for (queries, targets) in tile.groups.iter().zip(panel.groups) {
        let targets: [__m256i; 2] = load(targets, first);
        for q in 0..QUERIES {
            let four = _mm256_set1_epi32(cast(queries[q]));
            for w in 0..2 {
                sums[q][w] = _mm256_add_epi16(sums[q][w], _mm256_maddubs_epi16(four, targets[w]));
            }
        }
    }
    sums
}

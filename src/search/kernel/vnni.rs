//! AVX-512 VNNI: 64 multiplications and their sums in one instruction.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::{QUERIES, TARGETS};
use crate::search::quantize::Packed;

/// Registers across a panel. With six queries, the sums fill 24 of the 32.
const WIDTH: usize = TARGETS / 16;

pub(super) fn supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx512f,avx512vnni")]
pub(super) fn survivors(
    tile: Packed<QUERIES>,
    panel: Packed<TARGETS>,
    offsets: &[f32; TARGETS],
    floors: &[f32; QUERIES],
) -> [u64; QUERIES] {
    let (query, target) = (tile.terms, panel.terms);
    let mut sums: [[__m512i; WIDTH]; QUERIES] = [cast(target.start); QUERIES];
    for (queries, targets) in tile.groups.iter().zip(panel.groups) {
        let targets: [__m512i; WIDTH] = cast(*targets);
        for q in 0..QUERIES {
            let four = _mm512_set1_epi32(i32::from_le_bytes(queries[q]));
            for w in 0..WIDTH {
                sums[q][w] = _mm512_dpbusd_epi32(sums[q][w], four, targets[w]);
            }
        }
    }

    let mut masks = [0; QUERIES];
    for w in 0..WIDTH {
        let load =
            |values| cast::<_, __m512>(cast_ref::<[f32; TARGETS], [[f32; 16]; WIDTH]>(values)[w]);
        let (step, length) = (load(&target.step), load(&target.length));
        let (error, offset) = (load(&target.error), load(offsets));
        for q in 0..QUERIES {
            let slack = _mm512_fmadd_ps(_mm512_set1_ps(query.error[q]), length, offset);
            let slack = _mm512_fmadd_ps(_mm512_set1_ps(query.length[q]), error, slack);
            let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sums[q][w]), step);
            let bound = _mm512_fmadd_ps(scaled, _mm512_set1_ps(query.step[q]), slack);
            let mask = _mm512_cmp_ps_mask::<_CMP_NLT_UQ>(bound, _mm512_set1_ps(floors[q]));
            masks[q] |= u64::from(mask) << (16 * w);
        }
    }
    masks
}

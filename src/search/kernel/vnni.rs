//! AVX-512 VNNI: 64 multiplications and their sums in one instruction.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::job::STRIPS;
use super::{Heads, Job, QUERIES, STRIP, Strip, TARGETS, set_bits};

pub(super) fn supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
}

#[inline(always)]
fn load<T: Pod, R: Pod>(values: &[T; TARGETS], strip: usize) -> R {
    pod_read_unaligned(bytemuck::cast_slice(&values[strip * STRIP..][..STRIP]))
}

#[target_feature(enable = "avx512f,avx512vnni")]
pub(super) fn survivors(job: &Job, heads: &mut Heads, found: &mut Vec<Strip>) -> u32 {
    let open = open_strips(job, heads);
    for bit in set_bits(open) {
        found.extend(finish(job, bit / STRIPS, bit % STRIPS, cast(heads.0[bit])));
    }
    open.count_ones()
}

/// A bit for each query and strip that the head does not rule out.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vnni")]
#[expect(clippy::needless_range_loop, reason = "each index walks several arrays")]
fn open_strips(job: &Job, heads: &mut Heads) -> u32 {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let (query_cut, target_cut) = (&query.cuts[job.cut], &target.cuts[job.cut]);
    // One register a strip: the sums fill 24 of the 32.
    let mut sums: [[__m512i; STRIPS]; QUERIES] = [cast(target_cut.start); QUERIES];
    for (queries, targets) in job.head() {
        let targets: [__m512i; STRIPS] = cast(*targets);
        for q in 0..QUERIES {
            let four = _mm512_set1_epi32(cast(queries[q]));
            for s in 0..STRIPS {
                sums[q][s] = _mm512_dpbusd_epi32(sums[q][s], four, targets[s]);
            }
        }
    }

    let mut open = _mm512_setzero_si512();
    for q in 0..QUERIES {
        let (step, tail) = (_mm512_set1_ps(query.step[q]), _mm512_set1_ps(query_cut.tail[q]));
        let floor = _mm512_set1_ps(job.head_floor(q));
        for s in 0..STRIPS {
            let bit = q * STRIPS + s;
            heads.0[bit] = cast(sums[q][s]);
            let rest = _mm512_fmadd_ps(tail, load(&target_cut.tail, s), load(job.offsets, s));
            let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sums[q][s]), load(&target.step, s));
            let kept =
                _mm512_cmp_ps_mask::<_CMP_NLT_UQ>(_mm512_fmadd_ps(scaled, step, rest), floor);
            open = _mm512_mask_or_epi32(open, kept, open, _mm512_set1_epi32(1 << bit));
        }
    }
    _mm512_reduce_or_epi32(open) as u32
}

#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn finish(job: &Job, q: usize, s: usize, head: __m512i) -> Option<Strip> {
    let (query, target) = (job.tile.terms, job.panel.terms);
    // Four sums, since each instruction takes four cycles to feed the next.
    let mut sums = [_mm512_setzero_si512(); 4];
    sums[0] = _mm512_sub_epi32(head, load(&target.cuts[job.cut].start, s));
    sums[1] = load(&target.cuts[0].start, s);
    for (queries, targets) in job.tail() {
        for i in 0..4 {
            let four = _mm512_set1_epi32(cast(queries[i][q]));
            sums[i] = _mm512_dpbusd_epi32(sums[i], four, load(&targets[i], s));
        }
    }
    let [a, b, c, d] = sums;
    let sum = _mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d));
    let (error, length) = (_mm512_set1_ps(query.error[q]), _mm512_set1_ps(query.length[q]));
    let rest = _mm512_fmadd_ps(error, load(&target.length, s), load(job.offsets, s));
    let rest = _mm512_fmadd_ps(length, load(&target.error, s), rest);
    let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sum), load(&target.step, s));
    let bounds = _mm512_fmadd_ps(scaled, _mm512_set1_ps(query.step[q]), rest);
    let kept = _mm512_cmp_ps_mask::<_CMP_NLT_UQ>(bounds, _mm512_set1_ps(job.floors[q]));
    Strip::new(q, s, kept.into(), cast(bounds))
}

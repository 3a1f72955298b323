//! AVX2: 32 multiplications in `maddubs`, summed in 16 bits through all dimensions, which saves
//! the widening step that takes a third of a usual kernel's instructions. With `VNNI`, the
//! same loops use AVX-VNNI, which multiplies and sums in 32 bits in one instruction.

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::job::STRIPS;
use super::{Heads, Job, QUERIES, STRIP, Strip, TARGETS, set_bits};

pub(super) fn supported() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

pub(super) fn vnni_supported() -> bool {
    supported() && is_x86_feature_detected!("avxvnni")
}

#[inline(always)]
fn load<T: Pod, R: Pod>(values: &[T; TARGETS], strip: usize) -> [R; 2] {
    pod_read_unaligned(bytemuck::cast_slice(&values[strip % STRIPS * STRIP..][..STRIP]))
}

/// # Safety
/// With `VNNI`, the CPU must have AVX-VNNI.
#[target_feature(enable = "avx2,fma")]
pub(super) unsafe fn survivors<const VNNI: bool>(
    job: &Job,
    heads: &mut Heads,
    found: &mut Vec<Strip>,
) -> u32 {
    (0..STRIPS).for_each(|strip| multiply::<VNNI>(job, strip, heads));
    let open =
        (0..QUERIES).fold(0, |open, q| open | open_strips::<VNNI>(job, q, heads) << (q * STRIPS));
    for bit in set_bits(open) {
        found.extend(finish::<VNNI>(job, bit / STRIPS, bit % STRIPS, cast(heads.0[bit])));
    }
    open.count_ones()
}

/// Kept apart so that the loop has all sixteen registers to itself; its sums fill twelve.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn multiply<const VNNI: bool>(job: &Job, strip: usize, heads: &mut Heads) {
    let [left, right] = load(&job.panel.terms.cuts[job.cut].start, strip);
    let mut sums = [[left, right]; QUERIES];
    for (queries, targets) in job.head() {
        let targets = load(targets, strip);
        for q in 0..QUERIES {
            sums[q] = add_products::<VNNI>(sums[q], queries[q], targets);
        }
    }
    for (q, &sums) in sums.iter().enumerate() {
        heads.0[q * STRIPS + strip % STRIPS] = cast(sums);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_products<const VNNI: bool>(
    sums: [__m256i; 2],
    query: [u8; 4],
    targets: [__m256i; 2],
) -> [__m256i; 2] {
    let four = _mm256_set1_epi32(cast(query));
    let add = |w: usize| {
        if !VNNI {
            return _mm256_add_epi16(sums[w], _mm256_maddubs_epi16(four, targets[w]));
        }
        let mut sum = sums[w];
        // SAFETY: only `survivors` leads here, and its caller has found AVX-VNNI. The instruction
        // touches nothing but the registers that it names. Its intrinsic would need the feature
        // to be enabled for the plain AVX2 kernel too.
        unsafe {
            asm!(
                "{{vex}} vpdpbusd {sum}, {four}, {targets}",
                sum = inout(ymm_reg) sum,
                four = in(ymm_reg) four,
                targets = in(ymm_reg) targets[w],
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    };
    [add(0), add(1)]
}

/// `sum · step`, with each target's two 16-bit sums added first.
#[inline]
#[target_feature(enable = "avx2")]
fn scaled<const VNNI: bool>(sums: __m256i, step: __m256) -> __m256 {
    let sums = if VNNI { sums } else { _mm256_madd_epi16(sums, _mm256_set1_epi16(1)) };
    _mm256_mul_ps(_mm256_cvtepi32_ps(sums), step)
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn open_strips<const VNNI: bool>(job: &Job, q: usize, heads: &Heads) -> u32 {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let own_tail = _mm256_set1_ps(query.cuts[job.cut].tail[q]);
    let (own_step, floor) = (_mm256_set1_ps(query.step[q]), _mm256_set1_ps(job.head_floor(q)));
    let mut open = 0;
    for s in 0..STRIPS {
        let sums: [__m256i; 2] = cast(heads.0[q * STRIPS + s]);
        let (step, tail) = (load(&target.step, s), load(&target.cuts[job.cut].tail, s));
        let offset = load(job.offsets, s);
        let kept = |w: usize| {
            let rest = _mm256_fmadd_ps(own_tail, tail[w], offset[w]);
            let bound = _mm256_fmadd_ps(scaled::<VNNI>(sums[w], step[w]), own_step, rest);
            _mm256_cmp_ps::<_CMP_NLT_UQ>(bound, floor)
        };
        open |= u32::from(_mm256_movemask_ps(_mm256_or_ps(kept(0), kept(1))) != 0) << s;
    }
    open
}

#[inline]
#[target_feature(enable = "avx2,fma")]
fn finish<const VNNI: bool>(job: &Job, q: usize, s: usize, head: [__m256i; 2]) -> Option<Strip> {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let (before, after) = (load(&target.cuts[job.cut].start, s), load(&target.cuts[0].start, s));
    let restart = |w: usize| match VNNI {
        true => _mm256_add_epi32(head[w], _mm256_sub_epi32(after[w], before[w])),
        false => _mm256_add_epi16(head[w], _mm256_sub_epi16(after[w], before[w])),
    };
    // Several sums, since each instruction takes a few cycles to feed the next.
    let mut parts = [[_mm256_setzero_si256(); 2]; 4];
    parts[0] = [restart(0), restart(1)];
    for (queries, targets) in job.tail() {
        for i in 0..4 {
            parts[i] = add_products::<VNNI>(parts[i], queries[i][q], load(&targets[i], s));
        }
    }
    let add = |a, b| if VNNI { _mm256_add_epi32(a, b) } else { _mm256_add_epi16(a, b) };
    let sum = |w: usize| add(add(parts[0][w], parts[1][w]), add(parts[2][w], parts[3][w]));
    let sums = [sum(0), sum(1)];
    let (step, length) = (load(&target.step, s), load(&target.length, s));
    let (error, offset) = (load(&target.error, s), load(job.offsets, s));
    let bound = |w: usize| {
        let rest = _mm256_fmadd_ps(_mm256_set1_ps(query.error[q]), length[w], offset[w]);
        let rest = _mm256_fmadd_ps(_mm256_set1_ps(query.length[q]), error[w], rest);
        _mm256_fmadd_ps(scaled::<VNNI>(sums[w], step[w]), _mm256_set1_ps(query.step[q]), rest)
    };
    let (bounds, floor) = ([bound(0), bound(1)], _mm256_set1_ps(job.floors[q]));
    let kept = |w: usize| _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_NLT_UQ>(bounds[w], floor)) as u32;
    Strip::new(q, s, kept(0) | kept(1) << 8, cast(bounds))
}

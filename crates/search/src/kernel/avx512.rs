//! AVX-512. With `VNNI`, one instruction makes 64 multiplications and their sums. Without it, the
//! sums are kept in 16 bits as in the AVX2 kernel.
//!
//! The two kernels need different features, so their common loops are inlined into each. Every
//! `unsafe fn` here asks for AVX-512F, and for AVX-512 VNNI or else AVX-512BW as `VNNI` says.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::job::STRIPS;
use super::{Heads, Job, QUERIES, STRIP, Strip, TARGETS, set_bits};

pub(super) fn supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

pub(super) fn vnni_supported() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")
}

#[inline(always)]
fn load<T: Pod, R: Pod>(values: &[T; TARGETS], strip: usize) -> R {
    pod_read_unaligned(bytemuck::cast_slice(&values[strip * STRIP..][..STRIP]))
}

macro_rules! kernel {
    ($name:ident, $vnni:literal, $features:literal) => {
        #[target_feature(enable = $features)]
        pub(super) fn $name(job: &Job, heads: &mut Heads, found: &mut Vec<Strip>) -> u32 {
            /// Kept apart so that the loop has all the registers to itself.
            #[inline(never)]
            #[target_feature(enable = $features)]
            fn through_heads(job: &Job, heads: &mut Heads) -> u32 {
                // SAFETY: this function has the features.
                unsafe { open_strips::<$vnni>(job, heads) }
            }
            let open = through_heads(job, heads);
            for bit in set_bits(open) {
                let (q, s, head) = (bit / STRIPS, bit % STRIPS, cast(heads.0[bit]));
                // SAFETY: this function has the features.
                found.extend(unsafe { finish::<$vnni>(job, q, s, head) });
            }
            open.count_ones()
        }
    };
}
kernel!(vnni_survivors, true, "avx512f,avx512vnni");
kernel!(survivors, false, "avx512f,avx512bw");

#[inline(always)]
unsafe fn add_products<const VNNI: bool>(
    sums: __m512i,
    four: __m512i,
    targets: __m512i,
) -> __m512i {
    // SAFETY: the caller has the features.
    unsafe {
        match VNNI {
            true => _mm512_dpbusd_epi32(sums, four, targets),
            false => _mm512_add_epi16(sums, _mm512_maddubs_epi16(four, targets)),
        }
    }
}

#[inline(always)]
unsafe fn add<const VNNI: bool>(a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: the caller has the features.
    unsafe { if VNNI { _mm512_add_epi32(a, b) } else { _mm512_add_epi16(a, b) } }
}

/// `sum · step`, with each target's two 16-bit sums added first.
#[inline(always)]
unsafe fn scaled<const VNNI: bool>(sums: __m512i, step: __m512) -> __m512 {
    // SAFETY: the caller has the features.
    unsafe {
        let sums = if VNNI { sums } else { _mm512_madd_epi16(sums, _mm512_set1_epi16(1)) };
        _mm512_mul_ps(_mm512_cvtepi32_ps(sums), step)
    }
}

/// A bit for each query and strip that the head does not rule out.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "each index walks several arrays")]
unsafe fn open_strips<const VNNI: bool>(job: &Job, heads: &mut Heads) -> u32 {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let (query_cut, target_cut) = (&query.cuts[job.cut], &target.cuts[job.cut]);
    // One register a strip: the sums fill 24 of the 32.
    let mut sums: [[__m512i; STRIPS]; QUERIES] = [cast(target_cut.start); QUERIES];
    // SAFETY: the caller has the features.
    unsafe {
        for (queries, targets) in job.head() {
            let targets: [__m512i; STRIPS] = cast(*targets);
            for q in 0..QUERIES {
                let four = _mm512_set1_epi32(cast(queries[q]));
                for s in 0..STRIPS {
                    sums[q][s] = add_products::<VNNI>(sums[q][s], four, targets[s]);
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
                let scaled = scaled::<VNNI>(sums[q][s], load(&target.step, s));
                let kept =
                    _mm512_cmp_ps_mask::<_CMP_NLT_UQ>(_mm512_fmadd_ps(scaled, step, rest), floor);
                open = _mm512_mask_or_epi32(open, kept, open, _mm512_set1_epi32(1 << bit));
            }
        }
        _mm512_reduce_or_epi32(open) as u32
    }
}

#[inline(always)]
unsafe fn finish<const VNNI: bool>(job: &Job, q: usize, s: usize, head: __m512i) -> Option<Strip> {
    let (query, target) = (job.tile.terms, job.panel.terms);
    // SAFETY: the caller has the features.
    unsafe {
        // Four sums, since each instruction takes four cycles to feed the next.
        let mut sums = [_mm512_setzero_si512(); 4];
        let before = load(&target.cuts[job.cut].start, s);
        sums[0] =
            if VNNI { _mm512_sub_epi32(head, before) } else { _mm512_sub_epi16(head, before) };
        sums[1] = load(&target.cuts[0].start, s);
        for (queries, targets) in job.tail() {
            for i in 0..4 {
                let four = _mm512_set1_epi32(cast(queries[i][q]));
                sums[i] = add_products::<VNNI>(sums[i], four, load(&targets[i], s));
            }
        }
        let [a, b, c, d] = sums;
        let sum = add::<VNNI>(add::<VNNI>(a, b), add::<VNNI>(c, d));
        let (error, length) = (_mm512_set1_ps(query.error[q]), _mm512_set1_ps(query.length[q]));
        let rest = _mm512_fmadd_ps(error, load(&target.length, s), load(job.offsets, s));
        let rest = _mm512_fmadd_ps(length, load(&target.error, s), rest);
        let scaled = scaled::<VNNI>(sum, load(&target.step, s));
        let bounds = _mm512_fmadd_ps(scaled, _mm512_set1_ps(query.step[q]), rest);
        let kept = _mm512_cmp_ps_mask::<_CMP_NLT_UQ>(bounds, _mm512_set1_ps(job.floors[q]));
        Strip::new(q, s, kept.into(), cast(bounds))
    }
}

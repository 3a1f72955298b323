//! NEON with the dot product extension: 16 multiplications and their sums in one instruction.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::{Pod, cast, pod_read_unaligned};

use super::job::STRIPS;
use super::{Heads, Job, QUERIES, STRIP, Strip, TARGETS, set_bits};

/// The registers that one strip fills.
const PARTS: usize = STRIP / 4;

type Sums = [int32x4_t; PARTS];

pub(super) fn supported() -> bool {
    is_aarch64_feature_detected!("dotprod")
}

#[inline(always)]
fn load<T: Pod, R: Pod>(values: &[T; TARGETS], strip: usize) -> [R; PARTS] {
    pod_read_unaligned(bytemuck::cast_slice(&values[strip % STRIPS * STRIP..][..STRIP]))
}

#[target_feature(enable = "neon,dotprod")]
pub(super) fn survivors(job: &Job, heads: &mut Heads, found: &mut Vec<Strip>) -> u32 {
    (0..STRIPS).for_each(|strip| multiply(job, strip, heads));
    let open = (0..QUERIES).fold(0, |open, q| open | open_strips(job, q, heads) << (q * STRIPS));
    for bit in set_bits(open) {
        found.extend(finish(job, bit / STRIPS, bit % STRIPS, cast(heads.0[bit])));
    }
    open.count_ones()
}

/// Adds each target's product with the four bytes in one lane of `queries`.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_products<const LANE: usize>(
    sums: &mut Sums,
    queries: int8x16_t,
    targets: [int8x16_t; PARTS],
) {
    for (sum, targets) in sums.iter_mut().zip(targets) {
        // SAFETY: this function may be called only where the CPU has `sdot`, which touches nothing
        // but the registers that it names. Its intrinsic is not stable yet.
        unsafe {
            asm!(
                "sdot {sum:v}.4s, {targets:v}.16b, {queries:v}.4b[{lane}]",
                sum = inout(vreg) *sum,
                targets = in(vreg) targets,
                queries = in(vreg) queries,
                lane = const LANE,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
    }
}

/// Kept apart so that the loop has all 32 registers to itself; its sums fill 24.
#[inline(never)]
#[target_feature(enable = "neon,dotprod")]
fn multiply(job: &Job, strip: usize, heads: &mut Heads) {
    let mut sums = [[vdupq_n_s32(0); PARTS]; QUERIES];
    for (queries, targets) in job.head() {
        let (targets, bytes) = (load(targets, strip), queries.as_flattened());
        // Two loads that overlap bring all six queries.
        let (first, last) = (pod_read_unaligned(&bytes[..16]), pod_read_unaligned(&bytes[8..]));
        add_products::<0>(&mut sums[0], first, targets);
        add_products::<1>(&mut sums[1], first, targets);
        add_products::<2>(&mut sums[2], first, targets);
        add_products::<3>(&mut sums[3], first, targets);
        add_products::<2>(&mut sums[4], last, targets);
        add_products::<3>(&mut sums[5], last, targets);
    }
    for (q, &sums) in sums.iter().enumerate() {
        heads.0[q * STRIPS + strip % STRIPS] = cast(sums);
    }
}

#[inline]
#[target_feature(enable = "neon")]
fn open_strips(job: &Job, q: usize, heads: &Heads) -> u32 {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let (own_tail, floor) = (query.cuts[job.cut].tail[q], vdupq_n_f32(job.head_floor(q)));
    let mut open = 0;
    for s in 0..STRIPS {
        let sums: Sums = cast(heads.0[q * STRIPS + s]);
        let (step, tail) = (load(&target.step, s), load(&target.cuts[job.cut].tail, s));
        let offset = load(job.offsets, s);
        let below = |w: usize| {
            let rest = vfmaq_n_f32(offset[w], tail[w], own_tail);
            let scaled = vmulq_f32(vcvtq_f32_s32(sums[w]), step[w]);
            vcltq_f32(vfmaq_n_f32(rest, scaled, query.step[q]), floor)
        };
        let all_below = vandq_u32(vandq_u32(below(0), below(1)), vandq_u32(below(2), below(3)));
        open |= u32::from(vminvq_u32(all_below) == 0) << s;
    }
    open
}

#[inline]
#[target_feature(enable = "neon,dotprod")]
fn finish(job: &Job, q: usize, s: usize, mut sums: Sums) -> Option<Strip> {
    let (query, target) = (job.tile.terms, job.panel.terms);
    for (queries, targets) in job.tail() {
        for (queries, targets) in queries.iter().zip(targets) {
            add_products::<0>(&mut sums, cast(vdupq_n_u32(cast(queries[q]))), load(targets, s));
        }
    }
    let (step, length) = (load(&target.step, s), load(&target.length, s));
    let (error, offset) = (load(&target.error, s), load(job.offsets, s));
    let bounds: [float32x4_t; PARTS] = std::array::from_fn(|w| {
        let rest = vfmaq_n_f32(offset[w], length[w], query.error[q]);
        let rest = vfmaq_n_f32(rest, error[w], query.length[q]);
        vfmaq_n_f32(rest, vmulq_f32(vcvtq_f32_s32(sums[w]), step[w]), query.step[q])
    });
    let (floor, bits) = (vdupq_n_f32(job.floors[q]), cast([1u32, 2, 4, 8]));
    let kept = |w: usize| vaddvq_u32(vbicq_u32(bits, vcltq_f32(bounds[w], floor))) << (4 * w);
    Strip::new(q, s, (0..PARTS).map(kept).sum(), cast(bounds))
}

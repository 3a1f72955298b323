//! What every kernel must compute, one pair at a time.

use super::job::STRIPS;
use super::{Job, QUERIES, STRIP, Strip};

pub(crate) fn survivors(job: &Job, shift: u8, found: &mut Vec<Strip>) -> u32 {
    let (query, target) = (job.tile.terms, job.panel.terms);
    let bound = |q: usize, t: usize, groups: usize, rest: f32| {
        let groups = job.tile.groups.iter().zip(job.panel.groups).take(groups);
        let bytes = groups.flat_map(|(queries, targets)| queries[q].into_iter().zip(targets[t]));
        let product =
            |(a, b): (u8, u8)| i32::from(a.wrapping_sub(shift) as i8) * i32::from(b as i8);
        (bytes.map(product).sum::<i32>() as f32 * target.step[t]).mul_add(query.step[q], rest)
    };
    let kept = |bounds: [f32; STRIP], floor: f32| -> u32 {
        (0..STRIP).map(|lane| if bounds[lane] < floor { 0 } else { 1 << lane }).sum()
    };
    let mut finished = 0;
    for (q, strip) in (0..QUERIES).flat_map(|q| (0..STRIPS).map(move |strip| (q, strip))) {
        let targets: [usize; STRIP] = std::array::from_fn(|lane| strip * STRIP + lane);
        let by_head = targets.map(|t| {
            let (query, target) = (&query.cuts[job.cut], &target.cuts[job.cut]);
            bound(q, t, job.head().len(), query.tail[q].mul_add(target.tail[t], job.offsets[t]))
        });
        if kept(by_head, job.head_floor(q)) != 0 {
            finished += 1;
            let bounds = targets.map(|t| {
                let rest = query.error[q].mul_add(target.length[t], job.offsets[t]);
                bound(q, t, usize::MAX, query.length[q].mul_add(target.error[t], rest))
            });
            found.extend(Strip::new(q, strip, kept(bounds, job.floors[q]), bounds));
        }
    }
    finished
}

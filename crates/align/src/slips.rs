//! Noticing where a text and its translation fall out of step.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;

use crate::text::ParallelText;

/// The most lines by which the lengths are tried out of step.
const MOST_SHIFT: usize = 8;
/// Two lengths that differ by more than this, as a logarithm, are simply unrelated.
const UNRELATED: f32 = 0.5;
/// What a change of step must gain, so that chance does not bring one about.
const CHANGE: f32 = 4.0;
/// Fewer lines out of step are left out, and not refused: so many, or this share of the text.
const LEAST_LINES: usize = 30;
const LEAST_SHARE: f32 = 0.05;
/// A stretch translates something else if it fits less than this share as well as the better ones.
const POOR_FIT: f32 = 0.3;

fn is_much(lines: usize, of: usize) -> bool {
    lines >= LEAST_LINES && lines as f32 >= LEAST_SHARE * of as f32
}

/// Whether each pair is in step. A segment and its translation have like lengths (Gale and Church,
/// 1993), so the best path through all shifts shows where another line is the likelier partner.
pub(crate) fn in_step(text: &ParallelText, progress: &dyn Progress) -> Result<Vec<bool>> {
    const STATES: usize = 2 * MOST_SHIFT + 1;
    let [source, target] = text.sides.each_ref().map(|side| {
        let lengths: Vec<f32> =
            side.iter().map(|segment| (segment.chars().count() as f32 + 5.0).ln()).collect();
        let mean =
            lengths.iter().map(|&length| f64::from(length)).sum::<f64>() / lengths.len() as f64;
        Vec::from_iter(lengths.iter().map(|length| length - mean as f32))
    });
    let mut costs: [f32; STATES] =
        std::array::from_fn(|state| if state == MOST_SHIFT { 0.0 } else { CHANGE });
    let mut came_from = Vec::with_capacity(source.len());
    let cheapest = |costs: &[f32; STATES]| {
        (0..STATES)
            .fold(MOST_SHIFT, |best, state| if costs[state] < costs[best] { state } else { best })
    };
    for (line, length) in source.iter().enumerate() {
        let (best, mut changed) = (cheapest(&costs), 0_u32);
        let least = costs[best];
        for (state, cost) in costs.iter_mut().enumerate() {
            changed |= u32::from(*cost - least > CHANGE) << state;
            let other = (line + state).checked_sub(MOST_SHIFT).and_then(|other| target.get(other));
            *cost = (*cost - least).min(CHANGE)
                + other.map_or(UNRELATED, |other| (length - other).abs().min(UNRELATED));
            // Where lengths tell little, the benefit of the doubt goes to the text as it is.
            *cost += if state == MOST_SHIFT { 0.0 } else { 0.04 };
        }
        came_from.push((best, changed));
    }
    let (mut state, mut states) = (cheapest(&costs), vec![0; source.len()]);
    for (own, (best, changed)) in states.iter_mut().zip(came_from).rev() {
        *own = state;
        state = if changed >> state & 1 == 1 { best } else { state };
    }

    let is_usable: Vec<bool> = states.iter().map(|&state| state == MOST_SHIFT).collect();
    let Some(first) = is_usable.iter().position(|usable| !usable) else { return Ok(is_usable) };
    let shifted = is_usable.iter().filter(|usable| !**usable).count();
    if is_much(shifted, text.len()) {
        let way = if states[first] > MOST_SHIFT { "later" } else { "earlier" };
        let message = format!(
            "near this line the two sides slip out of step, and {shifted} segments have their translation \
             elsewhere, at first {} {way}; mend the line that was lost, split or joined here",
            states[first].abs_diff(MOST_SHIFT)
        );
        return Err(text.error_at(first, message));
    }
    progress.warn(&format!(
        "`corpus`: segments that are out of step, skipped: {shifted} (from line {})",
        text.line(first)
    ));
    Ok(is_usable)
}

/// Whether longer segments have longer translations, by the correlation of their logarithms.
pub(crate) fn lengths_agree(text: &ParallelText, segments: &[u32]) -> bool {
    let [source, target] = text.sides.each_ref().map(|side| {
        let length = |&number: &u32| (side.get(number as usize).chars().count() as f64).ln();
        let mean = segments.iter().map(length).sum::<f64>() / segments.len() as f64;
        Vec::from_iter(segments.iter().map(|number| length(number) - mean))
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&source, &target) > 0.3 * (dot(&source, &source) * dot(&target, &target)).sqrt()
}

/// Fails if the words of a long stretch do not translate each other, as after a larger slip.
pub(crate) fn check_fits(text: &ParallelText, segments: &[u32], fits: &[f32]) -> Result<()> {
    let window = LEAST_LINES.max(fits.len() / 40);
    let mut means: Vec<f32> =
        fits.chunks_exact(window).map(|own| own.iter().sum::<f32>() / window as f32).collect();
    means.arrange_by(f32::total_cmp);
    let Some(usual) = means.get(means.len() * 7 / 8) else { return Ok(()) };
    // The stretch that falls furthest short of a fit between the two kinds, by Kadane's algorithm.
    let (mut worst, mut start, mut shortfall) = ((0.0, 0..0), 0, 0.0_f64);
    for (place, fit) in fits.iter().enumerate() {
        shortfall += f64::from(1.5 * POOR_FIT * usual - fit.min(*usual));
        if shortfall <= 0.0 {
            (start, shortfall) = (place + 1, 0.0);
        } else if shortfall > worst.0 {
            worst = (shortfall, start..place + 1);
        }
    }
    let stretch = worst.1;
    if is_much(stretch.len(), fits.len())
        && fits[stretch.clone()].iter().sum::<f32>() < POOR_FIT * usual * stretch.len() as f32
    {
        let message = format!(
            "near this line the two sides slip out of step: the {} segments from here on do not translate \
             each other; mend the lines that were lost or added here, or remove that stretch",
            stretch.len()
        );
        return Err(text.error_at(segments[stretch.start] as usize, message));
    }
    Ok(())
}

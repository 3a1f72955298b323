//! Telling the user that a map has probably failed.

use crate::rerank::Calibration;

/// How every such warning begins.
pub(super) const FAILED: &str = "the alignment has probably failed";
/// A working map gets a fifth of its held-out words right or far more, and chance gets none.
const LEAST_PRECISION: f64 = 0.05;
/// Fewer words can all be missed by bad luck.
const LEAST_WORDS: usize = 20;

/// The warning for a map with this P@1 on so many words of a `kind` that it has not seen.
pub fn failure(precision: f64, words: usize, kind: &str) -> Option<String> {
    (precision < LEAST_PRECISION && words >= LEAST_WORDS).then(|| {
        format!(
            "{FAILED}: it translates {:.1}% of {words} {kind} words correctly; check that the \
             dictionary pairs these two languages row by row, give more pairs, or use vectors \
             from more similar text",
            100.0 * precision
        )
    })
}

/// The warning for the words that a re-ranker was calibrated on.
pub fn calibration_failure(calibration: &Calibration) -> Option<String> {
    failure(calibration.precision_before?, calibration.words, "held-out seed")
}

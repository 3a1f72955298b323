//! Telling the user that a map has probably failed.

use crate::rerank::Reranker;

/// How every such warning begins.
pub const FAILED: &str = "the alignment has probably failed";
/// A working map gets a fifth of its held-out words right or far more, and chance gets none.
const LEAST_PRECISION: f64 = 0.05;
/// A text, evidence or spelling that gets this share right makes a run useful, whatever its map does.
const USEFUL_PRECISION: f64 = 0.25;
/// Fewer words can all be missed by bad luck.
const LEAST_WORDS: usize = 20;
/// Wrong alignments close about the first share of the gap between chance and full agreement, or
/// less. From the second on, the built-in re-ranker's confidence holds.
const LEADS: [f64; 2] = [0.12, 0.28];
/// If meaningless pairs lead to more agreement, they have stumbled on the right alignment.
const MOST_BY_CHANCE: f64 = 0.6;
/// Above zero, confidence still tells the better guesses from the worse.
const LEAST_TRUST: f64 = 0.01;

/// The warning for a map with this P@1 on so many words of a `kind` that it has not seen.
pub fn failure(precision: f64, words: usize, kind: &str) -> Option<String> {
    (precision < LEAST_PRECISION && words >= LEAST_WORDS).then(|| {
        format!(
            "{FAILED}: it translates {:.1}% of {words} {kind} words correctly; give more \
             pairs, a translated text as `corpus` or vectors from more similar text, use `mapping: auto`, \
             and check that the dictionary pairs these two languages row by row",
            100.0 * precision
        )
    })
}

/// The warning for a map whose own matches show it.
pub(super) fn disagreement() -> String {
    format!(
        "{FAILED}: its matches do not predict one another; give more seed pairs, or use vectors \
         from more similar text"
    )
}

/// The warning that a re-ranker's calibration calls for.
pub fn calibration_failure(reranker: &Reranker) -> Option<String> {
    let Reranker { calibration, reorders, .. } = reranker;
    let is_useful = calibration.precision(*reorders) >= Some(USEFUL_PRECISION);
    match calibration.precision_before {
        Some(_) if is_useful => None,
        Some(precision) => failure(precision, calibration.words, "held-out seed"),
        None => is_failure(calibration.trust?).then(disagreement),
    }
}

/// How far an alignment that no seed can test is to be believed: the factor for its confidences.
pub(super) fn trust(agreement: f64, by_chance: f64) -> f64 {
    let by_chance = by_chance.min(MOST_BY_CHANCE);
    let lead = (agreement - by_chance) / (1.0 - by_chance);
    ((lead - LEADS[0]) / (LEADS[1] - LEADS[0])).clamp(LEAST_TRUST, 1.0)
}

/// Whether an alignment with this [`trust`] has probably failed.
pub(super) fn is_failure(trust: f64) -> bool {
    trust < 0.25
}

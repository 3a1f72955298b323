//! Whether the confidence of the first candidates means what it says.

use lexmap_core::sorting::Arrange;
use lexmap_learn::rerank::cut_for_precision;
use serde::{Deserialize, Serialize};

use crate::WordOutcome;
use crate::outcome::mean;

const BINS: usize = 10;
const PRECISIONS: [f64; 2] = [0.8, 0.9];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ConfidenceScores {
    /// The gap between confidence and precision in each bin, weighted by the bin's words.
    pub expected_calibration_error: f64,
    /// The bins of width 0.1 that hold words.
    pub bins: Vec<Bin>,
    pub cuts: Vec<Cut>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub words: usize,
    pub confidence: f64,
    pub precision: f64,
}

/// The most confident words whose mean confidence reaches a precision. No answer is consulted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub wanted_precision: f64,
    /// The lowest confidence kept.
    pub confidence: Option<f64>,
    pub kept: usize,
    /// Kept words over all words, as for thresholds.
    pub coverage: f64,
    /// The P@1 that the kept words turned out to have.
    pub precision: Option<f64>,
    /// The share of covered words that a cut placed in hindsight keeps at the wanted precision.
    pub kept_in_hindsight: f64,
}

/// `None` if no word has a confidence.
pub(crate) fn confidence_scores(words: &[WordOutcome]) -> Option<ConfidenceScores> {
    let first = |word: &WordOutcome| Some((word.candidates.first()?.confidence?, word.hit(1)));
    let mut judged: Vec<(f32, bool)> = words.iter().filter_map(first).collect();
    judged.arrange_by(|a, b| b.0.total_cmp(&a.0));
    let precision = |part: &[(f32, bool)]| mean(part.iter().map(|word| f64::from(word.1)));
    let bin_of = |word: &(f32, bool)| ((word.0 * BINS as f32) as usize).min(BINS - 1);
    let bin = |part: &[(f32, bool)]| {
        let confidence = mean(part.iter().map(|word| f64::from(word.0)))?;
        Some(Bin { words: part.len(), confidence, precision: precision(part)? })
    };
    let bins: Vec<Bin> =
        judged.chunk_by(|a, b| bin_of(a) == bin_of(b)).rev().filter_map(bin).collect();
    let gaps: f64 = bins.iter().map(|b| b.words as f64 * (b.confidence - b.precision).abs()).sum();

    let confidences: Vec<f32> = judged.iter().map(|word| word.0).collect();
    let cut = |wanted_precision: f64| {
        let lowest = cut_for_precision(&confidences, wanted_precision);
        let kept = lowest.map_or(0, |lowest| confidences.partition_point(|&c| c >= lowest));
        let (mut right, mut hindsight) = (0.0, 0);
        for (count, word) in (1..).zip(&judged) {
            right += f64::from(word.1);
            if right >= wanted_precision * f64::from(count) {
                hindsight = count;
            }
        }
        Cut {
            wanted_precision,
            confidence: lowest.map(f64::from),
            kept,
            coverage: kept as f64 / words.len() as f64,
            precision: precision(&judged[..kept]),
            kept_in_hindsight: f64::from(hindsight) / judged.len() as f64,
        }
    };
    (!judged.is_empty()).then(|| ConfidenceScores {
        expected_calibration_error: gaps / judged.len() as f64,
        cuts: PRECISIONS.map(cut).into(),
        bins,
    })
}

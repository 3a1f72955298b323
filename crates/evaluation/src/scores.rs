//! Coverage, precision and reciprocal rank, in all and by cosine threshold.

use std::collections::BTreeMap;

use lexmap_core::parallel;
use serde::{Deserialize, Serialize};

use crate::confidence::confidence_scores;
use crate::items::{CosineThreshold, CurvePoint, Gain};
use crate::outcome::{ByCutoff, WordScore, means};
use crate::subsets::{Band, Subset, by_frequency};
use crate::{ConfidenceScores, Evaluation, FitScores, WordOutcome, WordStatus, interval};

/// The figures of one dictionary. Shares are from 0 to 1.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub words: usize,
    pub covered: usize,
    /// How many of the covered words got their vector from n-grams.
    pub covered_by_subwords: usize,
    pub coverage: f64,
    pub precision_at: ByCutoff<f64>,
    /// 95% intervals.
    pub precision_interval_at: ByCutoff<[f64; 2]>,
    pub mrr_at: ByCutoff<f64>,
    pub mrr_interval_at: ByCutoff<[f64; 2]>,
    pub r2: Option<f64>,
    pub rmse: Option<f64>,
    pub thresholds: Vec<ThresholdRow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<ConfidenceScores>,
    /// Precision when any form of a right translation counts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub precision_by_lemma_at: ByCutoff<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_frequency: Vec<Band>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_group: BTreeMap<String, Subset>,
    /// This and the rest are only for two spaces over the same items.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub neighbor_overlap_at: ByCutoff<f64>,
    /// The overlap of a search that stays in the source space.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub source_overlap_at: ByCutoff<f64>,
    /// What the map gains over that.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overlap_gain_at: ByCutoff<Gain>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub learning_curve: Vec<CurvePoint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cosine_thresholds: Vec<CosineThreshold>,
}

impl Scores {
    /// The largest cut-off that enough items were held out for.
    pub fn overlap_cutoff(&self) -> Option<usize> {
        self.neighbor_overlap_at.iter().rfind(|(_, share)| share.is_some()).map(|(&k, _)| k)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ThresholdRow {
    pub threshold: f64,
    pub kept: usize,
    /// Kept words over all words, covered or not.
    pub coverage: f64,
    pub precision_at: ByCutoff<f64>,
}

pub fn scores(words: &[WordOutcome], fit: FitScores, settings: &Evaluation, seed: u64) -> Scores {
    let covered: Vec<&WordOutcome> = words.iter().filter(|word| word.is_covered()).collect();
    let share = |count: usize| count as f64 / words.len().max(1) as f64;
    let hit: WordScore = WordOutcome::precision;
    let means = |words: &[&WordOutcome], figure: WordScore| means(words, &settings.k, figure);
    let intervals = |figure: WordScore| {
        let values = |k| covered.iter().map(|word| figure(word, k)).collect::<Vec<_>>();
        settings.k.iter().map(|&k| (k, interval(&values(k), seed))).collect()
    };
    let row = |&threshold: &f64| {
        let mut kept = covered.clone();
        kept.retain(|word| f64::from(word.nearest_cosine) > threshold);
        let precision_at = means(&kept, hit);
        ThresholdRow { threshold, kept: kept.len(), coverage: share(kept.len()), precision_at }
    };
    let (precision_interval_at, mrr_interval_at) =
        parallel::join(|| intervals(hit), || intervals(WordOutcome::reciprocal_rank));
    Scores {
        words: words.len(),
        covered: covered.len(),
        covered_by_subwords: words
            .iter()
            .filter(|word| word.status == WordStatus::Subwords)
            .count(),
        coverage: share(covered.len()),
        precision_at: means(&covered, hit),
        precision_interval_at,
        mrr_at: means(&covered, WordOutcome::reciprocal_rank),
        mrr_interval_at,
        r2: fit.r2,
        rmse: fit.rmse,
        thresholds: settings.thresholds.iter().map(row).collect(),
        confidence: confidence_scores(words),
        by_frequency: by_frequency(words, &settings.k),
        ..Scores::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Guess;

    fn word(status: WordStatus, rank: usize, nearest_cosine: f32) -> WordOutcome {
        let guess = |place| Guess {
            word: String::new(),
            cosine: 0.0,
            score: 0.0,
            confidence: None,
            correct: place == rank,
        };
        let candidates = (1..=10).map(guess).collect();
        WordOutcome {
            word: String::new(),
            row: None,
            status,
            expected: vec![],
            candidates,
            nearest_cosine,
        }
    }

    #[test]
    fn figures_follow_their_definitions() {
        let words = [
            word(WordStatus::Covered, 1, 0.65),
            word(WordStatus::Subwords, 4, 0.5),
            word(WordStatus::Covered, 0, 0.55),
            word(WordStatus::NoTargetVector, 0, 0.9),
        ];
        let scores = scores(&words, FitScores::default(), &Evaluation::default(), 0);
        assert_eq!((scores.covered, scores.covered_by_subwords, scores.coverage), (3, 1, 0.75));
        assert_eq!(scores.precision_at[&5], Some(2.0 / 3.0));
        assert_eq!(scores.mrr_at[&10], Some(1.25 / 3.0));
        let rows: Vec<_> =
            scores.thresholds.iter().map(|r| (r.coverage, r.precision_at[&1])).collect();
        assert_eq!(
            rows,
            [(0.75, Some(1.0 / 3.0)), (0.5, Some(0.5)), (0.25, Some(1.0)), (0.0, None)]
        );
    }
}

//! A re-ranker with fixed weights, for when there are too few seeds to train one.
//!
//! A re-ranker trained on the map's own matches learns only to repeat them, mistakes included.

use ndarray::Array2;

use super::calibration::Calibration;
use super::calibrator::Calibrator;
use super::features::rarity;
use super::known::KnownPairs;
use super::network::Ensemble;
use super::reranker::Reranker;
use super::shortlist::Shortlist;
use super::{Features, Switches};
use crate::embeddings::Vocabulary;
use crate::linalg;
use crate::mapping::RowPair;
use crate::search::Retrieval;

/// Each feature's weight, and the value that stands in for it when it is switched off. From a
/// conditional logistic regression on English–German and English–Russian training pairs.
const WEIGHTS: [(&str, f32, f32); 9] = [
    ("cosine_lead", 4.2, 0.0),
    ("rivals", 0.7, 0.0),
    ("rank_ratio", 0.5, -0.8),
    ("rank_closeness", 0.5, -1.1),
    ("letters", 1.1, -0.1),
    ("endings", 0.1, 2.2),
    ("relative", 2.5, 0.2),
    ("same", -1.1, 0.1),
    ("loan_rank", -1.0, -0.1),
];
const INTERCEPT: f32 = 2.1;
/// Between two languages, a target spelled as the source is mostly a quotation. Within one it is
/// the answer, and gets this weight instead.
const SAME_WITHIN_A_LANGUAGE: f32 = 3.0;
/// The row that 99% of those pairs' words come before.
const RAREST_ROW: u32 = 17_000;
/// Files in order of frequency give about 0.6.
const LEAST_RANK_CORRELATION: f64 = 0.2;

impl Reranker {
    /// `pairs` are those that the map was fitted on, and `seeds` those of them that a user gave.
    pub fn built_in(
        reorders: bool,
        mut switches: Switches,
        retrieval: Retrieval,
        vocabularies: [&Vocabulary; 2],
        seeds: &[RowPair],
        pairs: &[RowPair],
    ) -> Self {
        switches.frequency &= rank_correlation(pairs) > LEAST_RANK_CORRELATION;
        let Switches { spelling, frequency } = switches;
        let features = Features {
            groups: switches.groups(),
            known: KnownPairs::new(seeds, pairs.to_vec()),
            shortlist: Shortlist::new(reorders, frequency, retrieval),
        };
        let names = features.names();
        let (mut weights, mut intercept) = (vec![0.0; names.len()], INTERCEPT);
        let one_language = mostly_identical(vocabularies, pairs);
        for (name, weight, usual) in WEIGHTS {
            let weight =
                if name == "same" && one_language { SAME_WITHIN_A_LANGUAGE } else { weight };
            match names.iter().position(|known| known == name) {
                Some(column) => weights[column] = weight,
                None => intercept += weight * usual,
            }
        }
        let basis = "built-in weights".into();
        let calibration = Calibration {
            basis,
            spelling,
            frequency,
            rarest_row: RAREST_ROW,
            ..Default::default()
        };
        Self {
            features: features.with_tables(vocabularies),
            networks: Ensemble::linear(&weights, intercept),
            calibrator: Calibrator::UNCHANGED,
            calibration,
            reorders,
            gives_confidence: true,
        }
    }
}

fn mostly_identical([source, target]: [&Vocabulary; 2], pairs: &[RowPair]) -> bool {
    let same = |&&(x, y): &&RowPair| source.word(x) == target.word(y);
    3 * pairs.iter().filter(same).count() > 2 * pairs.len()
}

/// Whether a word's place in its file says anything about its translation's.
fn rank_correlation(pairs: &[RowPair]) -> f64 {
    let ranks: Vec<_> =
        pairs.iter().map(|&(x, y)| [x, y].map(|row| f64::from(rarity(row)))).collect();
    let mut ranks = Array2::from(ranks);
    linalg::center(&mut ranks);
    let products = ranks.t().dot(&ranks);
    products[[0, 1]] / (products[[0, 0]] * products[[1, 1]]).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_belongs_to_a_feature() {
        let groups = Switches { spelling: true, frequency: true }.groups();
        let shortlist = Shortlist { retrieved: 1, frequent: 0 };
        let names = Features { groups, known: KnownPairs::default(), shortlist }.names();
        assert!(WEIGHTS.iter().all(|weight| names.iter().any(|name| name == weight.0)));
    }

    #[test]
    fn shuffled_rows_are_told_from_ordered_ones() {
        let pairs = |step: u32| (0..1000).map(|row| (row, row * step % 1000)).collect::<Vec<_>>();
        assert!(rank_correlation(&pairs(1)) > 0.99);
        assert!(rank_correlation(&pairs(377)).abs() < 0.1);
    }
}

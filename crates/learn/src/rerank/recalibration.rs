//! Makes confidence mean "this reviewer would accept it", by a logistic regression on verdicts.

use lexmap_core::error::Result;
use ndarray::{Array1, aview1};

use super::logistic::logistic_regression;
use super::network::sigmoid;
use crate::space::rarity;

/// How far each coefficient may be expected to move: those of the intercept, the model's logit,
/// the word's rarity, and an equal spelling.
const SPREADS: [f64; 4] = [2.0, 0.5, 0.5, 2.0];
/// Before any verdict, the model's own confidence stands.
const PRIOR: [f64; 4] = [0.0, 1.0 / SPREADS[1], 0.0, 0.0];
/// A word without a row is taken to be this rare.
const NO_ROW: u32 = 1_000_000;

/// What a verdict is predicted from.
#[derive(Clone, Copy)]
pub struct Predictors {
    pub confidence: f32,
    /// The row of the source word.
    pub row: Option<u32>,
    pub same_spelling: bool,
}

#[derive(Clone)]
pub struct Recalibration {
    /// The number of verdicts that it rests on.
    pub verdicts: usize,
    weights: Array1<f64>,
    /// The least, the mean and the greatest rarity among the judged words.
    rarities: [f64; 3],
}

impl Recalibration {
    /// Fewer verdicts say little, and have often been picked by hand.
    pub const LEAST_VERDICTS: usize = 20;

    pub fn fit(verdicts: &[(Predictors, bool)]) -> Result<Self> {
        let all = || verdicts.iter().map(|(predictors, _)| predictors.rarity());
        let mean = all().sum::<f64>() / verdicts.len() as f64;
        let rarities = [all().fold(mean, f64::min), mean, all().fold(mean, f64::max)];
        let rows: Vec<_> = verdicts
            .iter()
            .map(|(predictors, _)| predictors.inputs(predictors.rarity() - mean))
            .collect();
        let accepted = verdicts.iter().map(|verdict| f64::from(verdict.1)).collect();
        let weights = logistic_regression(&rows.into(), &accepted, &PRIOR, 1.0)?;
        Ok(Self { verdicts: verdicts.len(), weights, rarities })
    }

    pub fn confidence(&self, predictors: Predictors) -> f32 {
        let [least, mean, greatest] = self.rarities;
        let logit = |rarity: f64| aview1(&predictors.inputs(rarity - mean)).dot(&self.weights);
        // Beyond the judged words, a trend is followed only where it lowers confidence.
        let logit =
            logit(predictors.rarity()).min(logit(predictors.rarity().max(least).min(greatest)));
        sigmoid(logit as f32)
    }
}

impl Predictors {
    fn rarity(self) -> f64 {
        rarity(self.row.unwrap_or(NO_ROW)).into()
    }

    fn inputs(self, rarity: f64) -> [f64; 4] {
        let confidence = f64::from(self.confidence).clamp(1e-4, 1.0 - 1e-4);
        let values =
            [1.0, (confidence / (1.0 - confidence)).ln(), rarity, self.same_spelling.into()];
        std::array::from_fn(|input| values[input] * SPREADS[input])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn confidence_becomes_the_share_that_the_reviewer_accepts() {
        let predictors = |n: u32| Predictors {
            confidence: [0.2, 0.6][n as usize % 2],
            row: Some(n / 2),
            same_spelling: false,
        };
        let verdict = |n: u32| (predictors(n), n / 2 % 10 < [5, 9][n as usize % 2]);
        let fitted = Recalibration::fit(&(0..4000).map(verdict).collect::<Vec<_>>()).unwrap();
        assert!((fitted.confidence(predictors(2000)) - 0.5).abs() < 0.02);
        assert!((fitted.confidence(predictors(2001)) - 0.9).abs() < 0.02);
    }

    #[test]
    fn words_rarer_than_any_judged_are_never_surer_than_those() {
        let predictors = |row| Predictors { confidence: 0.5, row: Some(row), same_spelling: false };
        let verdicts: Vec<_> =
            (0..1000).map(|row| (predictors(row), row % 10 < row / 100)).collect();
        let fitted = Recalibration::fit(&verdicts).unwrap();
        assert!(fitted.confidence(predictors(900)) > fitted.confidence(predictors(100)));
        assert_eq!(fitted.confidence(predictors(90_000)), fitted.confidence(predictors(999)));
    }
}

//! Turns the networks' outputs into probabilities, by logistic regression on unseen words
//! (Platt, 1999). First candidates get their own coefficients, since they are what gets used.

use lexmap_core::error::Result;
use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::logistic::logistic_regression;
use super::network::{NetworkOutput, sigmoid};
use crate::space::rarity;

const INPUTS: usize = 4;
/// Where the coefficients start and are pulled back to: the mean of the network's two opinions.
const PRIOR: [f64; INPUTS] = [0.0, 0.5, 0.5, 0.0];
/// Networks that start from the built-in one are nearly calibrated already.
const PULL: f64 = 20.0;

pub(super) struct MarkedOutput {
    pub output: NetworkOutput,
    pub first: bool,
    pub right: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Calibrator {
    /// The coefficients for later candidates, and for first ones.
    weights: [[f64; INPUTS]; 2],
    /// The row after which confidence falls with rarity, in a saved re-ranker that has no prior.
    common_rows: Option<u32>,
}

impl Calibrator {
    /// Takes the mean of a network's two opinions.
    pub const AVERAGE: Self = Self { weights: [PRIOR; 2], common_rows: None };

    pub(super) fn fit(cases: &[MarkedOutput]) -> Result<Self> {
        let mut calibrator = Self::AVERAGE;
        for first in [false, true] {
            let cases: Vec<&MarkedOutput> =
                cases.iter().filter(|case| case.first == first).collect();
            let rows: Vec<_> =
                cases.iter().map(|case| calibrator.inputs(&case.output, None)).collect();
            let right: Array1<f64> = cases.iter().map(|case| f64::from(case.right)).collect();
            let weights = logistic_regression(&Array2::from(rows), &right, &PRIOR, PULL)?;
            calibrator.weights[usize::from(first)] = std::array::from_fn(|i| weights[i]);
        }
        Ok(calibrator)
    }

    /// The factor that brings the first candidates' confidence down to their precision, if it is
    /// still clearly too high. A few words cannot move the coefficients that far.
    pub(super) fn trust(&self, cases: &[MarkedOutput]) -> Option<f64> {
        let (mut right, mut expected, mut variance) = (0.0, 0.0, 0.0);
        for case in cases.iter().filter(|case| case.first) {
            let confidence = f64::from(self.confidence(&case.output, true, None));
            right += f64::from(case.right);
            expected += confidence;
            variance += confidence * (1.0 - confidence);
        }
        (right == 0.0 || expected - right > variance.sqrt())
            .then(|| (right + 0.05) / (expected + 0.05).max(0.5 + right))
    }

    pub fn confidence(&self, output: &NetworkOutput, first: bool, row: Option<u32>) -> f32 {
        let terms = self.inputs(output, row).into_iter().zip(self.weights[usize::from(first)]);
        sigmoid(terms.map(|(input, weight)| input * weight).sum::<f64>() as f32)
    }

    fn inputs(&self, output: &NetworkOutput, row: Option<u32>) -> [f64; INPUTS] {
        let probability = output.probability.clamp(1e-6, 1.0 - 1e-6);
        let beyond = self
            .common_rows
            .map_or(0.0, |common| rarity(row.unwrap_or(1_000_000)) - rarity(common));
        [1.0, (probability / (1.0 - probability)).ln(), output.logit, beyond.max(0.0)]
            .map(f64::from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overconfident_verdicts_are_brought_down_to_their_precision() {
        let output = |logit: f32| NetworkOutput { probability: sigmoid(logit), logit };
        let case = |i: u32| {
            let (logit, in_ten) = if i < 10_000 { (4.0, 7) } else { (0.0, 2) };
            MarkedOutput { output: output(logit), first: true, right: i % 10 < in_ten }
        };
        let calibrator = Calibrator::fit(&(0..20_000).map(case).collect::<Vec<_>>()).unwrap();
        assert!((calibrator.confidence(&output(4.0), true, None) - 0.7).abs() < 0.01);
        assert!((calibrator.confidence(&output(0.0), true, None) - 0.2).abs() < 0.01);
    }
}

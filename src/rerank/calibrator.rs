//! Turns the networks' outputs into probabilities, by logistic regression on unseen words
//! (Platt, 1999). First candidates get their own coefficients, since they are what gets used.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};

use super::logistic::logistic_regression;
use super::network::{Output, sigmoid};
use super::rarity::rarity;
use crate::error::Result;

const INPUTS: usize = 4;
/// Where the coefficients start and are pulled back to: the mean of the network's two opinions.
const PRIOR: [f64; INPUTS] = [0.0, 0.5, 0.5, 0.0];
const PULL: f64 = 2.0;
/// Networks that start from the built-in one are nearly calibrated already.
const ADJUSTING_PULL: f64 = 20.0;

pub(super) struct Case {
    pub output: Output,
    pub first: bool,
    pub row: u32,
    pub right: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Calibrator {
    /// The coefficients for later candidates, and for first ones.
    weights: [[f64; INPUTS]; 2],
    /// If frequency is used, confidence may fall after this row: rare words have poor vectors.
    common_rows: Option<u32>,
}

impl Calibrator {
    /// Takes an output's probability as it is.
    pub const UNCHANGED: Self = Self { weights: [[0.0, 1.0, 0.0, 0.0]; 2], common_rows: None };

    /// Takes the mean of a network's two opinions.
    pub const AVERAGE: Self = Self { weights: [PRIOR; 2], common_rows: None };

    pub(super) fn fit(cases: &[Case], common_rows: Option<u32>, adjusts: bool) -> Result<Self> {
        let pull = if adjusts { ADJUSTING_PULL } else { PULL };
        let mut calibrator = Self { weights: [PRIOR; 2], common_rows };
        for first in [false, true] {
            let cases: Vec<&Case> = cases.iter().filter(|case| case.first == first).collect();
            let rows: Vec<_> =
                cases.iter().map(|case| calibrator.inputs(&case.output, Some(case.row))).collect();
            let mut inputs = Array2::from(rows);
            let right: Array1<f64> = cases.iter().map(|case| f64::from(case.right)).collect();
            let mut weights = logistic_regression(&inputs, &right, &PRIOR, pull)?;
            // A rise with rarity would be carried far beyond the seeds, where it is never true.
            if weights[INPUTS - 1] > 0.0 {
                inputs.column_mut(INPUTS - 1).fill(0.0);
                weights = logistic_regression(&inputs, &right, &PRIOR, pull)?;
            }
            calibrator.weights[usize::from(first)] = std::array::from_fn(|i| weights[i]);
        }
        Ok(calibrator)
    }

    pub fn confidence(&self, output: &Output, first: bool, row: Option<u32>) -> f32 {
        let terms = self.inputs(output, row).into_iter().zip(self.weights[usize::from(first)]);
        sigmoid(terms.map(|(input, weight)| input * weight).sum::<f64>() as f32)
    }

    fn inputs(&self, output: &Output, row: Option<u32>) -> [f64; INPUTS] {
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
        let output = |logit: f32| Output { probability: sigmoid(logit), logit };
        let case = |i: u32| {
            let (logit, in_ten) = if i < 1000 { (4.0, 7) } else { (0.0, 2) };
            Case { output: output(logit), first: true, row: 0, right: i % 10 < in_ten }
        };
        let calibrator =
            Calibrator::fit(&(0..2000).map(case).collect::<Vec<_>>(), None, false).unwrap();
        assert!((calibrator.confidence(&output(4.0), true, None) - 0.7).abs() < 0.01);
        assert!((calibrator.confidence(&output(0.0), true, None) - 0.2).abs() < 0.01);
    }
}

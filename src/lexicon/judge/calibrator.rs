//! Turns verdicts into probabilities, by logistic regression on verdicts about unseen words
//! (Platt, 1999). First candidates get their own coefficients, since they are what gets used.

use ndarray::{Array1, Array2, Axis};
use serde::{Deserialize, Serialize};

use super::evidence::rarity;
use super::network::{Verdict, sigmoid};
use crate::error::Result;
use crate::linalg;

const INPUTS: usize = 4;
/// Where the coefficients start and are pulled back to: the mean of the network's two opinions.
const PRIOR: [f64; INPUTS] = [0.0, 0.5, 0.5, 0.0];
const PULL: f64 = 2.0;

pub(super) struct Case {
    pub verdict: Verdict,
    pub first: bool,
    pub row: u32,
    pub right: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Calibrator {
    /// For later candidates and for first ones.
    weights: [[f64; INPUTS]; 2],
    /// If frequency is used, confidence may fall after this row: rare words have poor vectors.
    common_rows: Option<u32>,
}

impl Calibrator {
    /// Takes a verdict's share as it is.
    pub const UNCHANGED: Self = Self { weights: [[0.0, 1.0, 0.0, 0.0]; 2], common_rows: None };

    pub fn fit(cases: &[Case], common_rows: Option<u32>) -> Result<Self> {
        let mut calibrator = Self { weights: [PRIOR; 2], common_rows };
        for first in [false, true] {
            let cases: Vec<&Case> = cases.iter().filter(|case| case.first == first).collect();
            let rows: Vec<_> =
                cases.iter().map(|case| calibrator.inputs(&case.verdict, Some(case.row))).collect();
            let mut inputs = Array2::from(rows);
            let right: Array1<f64> = cases.iter().map(|case| f64::from(case.right)).collect();
            let mut weights = regress(&inputs, &right)?;
            // A rise with rarity would be carried far beyond the seeds, where it is never true.
            if weights[INPUTS - 1] > 0.0 {
                inputs.column_mut(INPUTS - 1).fill(0.0);
                weights = regress(&inputs, &right)?;
            }
            calibrator.weights[usize::from(first)] = std::array::from_fn(|i| weights[i]);
        }
        Ok(calibrator)
    }

    pub fn confidence(&self, verdict: &Verdict, first: bool, row: Option<u32>) -> f32 {
        let terms = self.inputs(verdict, row).into_iter().zip(self.weights[usize::from(first)]);
        sigmoid(terms.map(|(input, weight)| input * weight).sum::<f64>() as f32)
    }

    fn inputs(&self, verdict: &Verdict, row: Option<u32>) -> [f64; INPUTS] {
        let share = verdict.share.clamp(1e-6, 1.0 - 1e-6);
        let beyond = self
            .common_rows
            .map_or(0.0, |common| rarity(row.unwrap_or(1_000_000)) - rarity(common));
        [1.0, (share / (1.0 - share)).ln(), verdict.odds, beyond.max(0.0)].map(f64::from)
    }
}

/// Newton's method, with steps kept short so that it cannot overshoot far.
fn regress(inputs: &Array2<f64>, right: &Array1<f64>) -> Result<Array1<f64>> {
    let prior = Array1::from(PRIOR.to_vec());
    let mut weights = prior.clone();
    for _ in 0..50 {
        let predicted = inputs.dot(&weights).mapv(|odds| 1.0 / (1.0 + (-odds).exp()));
        let gradient = inputs.t().dot(&(&predicted - right)) + (&weights - &prior) * PULL;
        let weighted = inputs * &predicted.mapv(|p| p * (1.0 - p)).insert_axis(Axis(1));
        let curvature = linalg::cross(inputs.view(), weighted.view());
        let step =
            linalg::eigen(curvature.view())?.rebuild(|value| (value + PULL).recip()).dot(&gradient);
        let size = step.dot(&step).sqrt();
        weights -= &(step / (2.0 * size).max(1.0));
        if size < 1e-6 {
            break;
        }
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overconfident_verdicts_are_brought_down_to_their_precision() {
        let verdict = |odds: f32| Verdict { share: sigmoid(odds), odds };
        let case = |i: u32| {
            let (odds, in_ten) = if i < 1000 { (4.0, 7) } else { (0.0, 2) };
            Case { verdict: verdict(odds), first: true, row: 0, right: i % 10 < in_ten }
        };
        let calibrator = Calibrator::fit(&(0..2000).map(case).collect::<Vec<_>>(), None).unwrap();
        assert!((calibrator.confidence(&verdict(4.0), true, None) - 0.7).abs() < 0.01);
        assert!((calibrator.confidence(&verdict(0.0), true, None) - 0.2).abs() < 0.01);
    }
}

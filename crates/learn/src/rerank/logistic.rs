//! Logistic regression with a normal prior.

use lexmap_core::error::Result;
use lexmap_linalg as linalg;
use ndarray::{Array1, Array2, Axis};

/// The coefficients are pulled toward `prior` with the precision `pull`. The fit is by Newton's
/// method, with steps kept short so that it cannot overshoot far.
pub(super) fn logistic_regression(
    inputs: &Array2<f64>,
    right: &Array1<f64>,
    prior: &[f64],
    pull: f64,
) -> Result<Array1<f64>> {
    let prior = Array1::from(prior.to_vec());
    let mut weights = prior.clone();
    for _ in 0..50 {
        let predicted = inputs.dot(&weights).mapv(|logit| 1.0 / (1.0 + (-logit).exp()));
        let gradient = inputs.t().dot(&(&predicted - right)) + (&weights - &prior) * pull;
        let weighted = inputs * &predicted.mapv(|p| p * (1.0 - p)).insert_axis(Axis(1));
        let curvature = linalg::cross(inputs.view(), weighted.view());
        let step =
            linalg::eigen(curvature.view())?.rebuild(|value| (value + pull).recip()).dot(&gradient);
        let size = step.dot(&step).sqrt();
        weights -= &(step / (2.0 * size).max(1.0));
        if size < 1e-6 {
            break;
        }
    }
    Ok(weights)
}

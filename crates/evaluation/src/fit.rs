//! How near mapped vectors come to their translations.

use lexmap_linalg as linalg;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct FitScores {
    /// `1 − SSE / SSTO` over all pairs and dimensions; `None` if the targets do not vary.
    pub r2: Option<f64>,
    /// Per component.
    pub rmse: Option<f64>,
}

impl FitScores {
    pub fn of(mapped: ArrayView2<f32>, targets: ArrayView2<f32>) -> Self {
        let squares =
            mapped.iter().zip(targets).map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2));
        let error: f64 = squares.sum();
        let mut centered = linalg::widen(targets);
        linalg::center(&mut centered);
        let total: f64 = centered.iter().map(|value| value * value).sum();
        Self {
            r2: (total > 0.0).then(|| 1.0 - error / total),
            rmse: (!targets.is_empty()).then(|| (error / targets.len() as f64).sqrt()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn pools_all_dimensions() {
        let targets = ndarray::array![[0.0, 0.0], [2.0, 4.0]];
        let fit =
            super::FitScores::of(ndarray::array![[1.0, 0.0], [2.0, 4.0]].view(), targets.view());
        assert_eq!((fit.r2, fit.rmse), (Some(0.9), Some(0.5)));
    }
}

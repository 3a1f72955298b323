//! `lasso`: minimise `‖XW + b − Y‖² + λ‖W‖₁` by coordinate descent on the Gram matrix
//! (Friedman, Hastie and Tibshirani, 2010), each target dimension on its own.

use lexmap_core::error::{BadSetting, Result};
use lexmap_core::parallel;
use lexmap_core::progress::{Progress, Task};
use lexmap_search::vectorized;
use ndarray::{Array2, ArrayView1};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::{self, Basis};
use crate::checks::{at_least_one, not_negative};
use crate::regression::Regression;
use crate::{Diagnostics, Fit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lasso {
    /// The penalty's weight against the plain sum of squared errors.
    pub lambda: f64,
    /// The most passes over the weights.
    pub epochs: usize,
    /// Stop when no weight moves by more than this share of the largest.
    pub tolerance: f64,
    /// Features added to the source vector.
    pub basis: Option<Basis>,
}

impl Default for Lasso {
    fn default() -> Self {
        Self { lambda: 0.1, epochs: 2000, tolerance: 1e-6, basis: None }
    }
}

impl Lasso {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        not_negative("lambda", self.lambda)?;
        not_negative("tolerance", self.tolerance)?;
        at_least_one("epochs", Some(self.epochs))?;
        basis::validate(&self.basis)
    }

    pub(crate) fn fit(&self, data: &Regression, progress: &dyn Progress) -> Result<Fit> {
        let task = Task::start(progress, "fitting the lasso", data.xy.ncols() as u64);
        let solve = |n| task.advance(1).map(|()| self.solve(&data.xx, data.xy.column(n)));
        let columns = parallel::map::<_, Result<Vec<_>>>(data.xy.ncols(), solve)?;
        let weights = Array2::from_shape_fn(data.xy.dim(), |(i, j)| columns[j].0[i]);
        let converged = columns.iter().all(|column| column.1);
        let zeros = weights.iter().filter(|&&weight| weight == 0.0).count();
        if !converged {
            progress
                .warn("the lasso has not converged; raise `mapping.epochs` or `mapping.lambda`");
        }
        if zeros == weights.len() {
            progress.warn("the lasso set every weight to zero; lower `mapping.lambda`");
        }
        let sparsity = Some(zeros as f64 / weights.len() as f64);
        let diagnostics =
            Diagnostics { sparsity, converged: Some(converged), ..Default::default() };
        Ok(data.finish(&weights, diagnostics))
    }

    /// One target dimension's weights, and whether they converged.
    fn solve(&self, xx: &Array2<f64>, xy: ArrayView1<f64>) -> (Vec<f64>, bool) {
        let mut weights = vec![0.0; xy.len()];
        // Xᵀ(y − Xw)
        let mut residual = xy.to_vec();
        for _ in 0..self.epochs {
            let (mut largest, mut largest_change) = (0.0f64, 0.0f64);
            for (j, row) in xx.rows().into_iter().enumerate().filter(|(j, row)| row[*j] > 0.0) {
                let free = residual[j] + row[j] * weights[j];
                let weight = free.signum() * (free.abs() - self.lambda / 2.0).max(0.0) / row[j];
                let change = weight - std::mem::replace(&mut weights[j], weight);
                if change != 0.0 {
                    let row = row.to_slice().unwrap_or_default();
                    vectorized(
                        #[inline(always)]
                        || residual.iter_mut().zip(row).for_each(|(r, x)| *r -= change * x),
                    );
                }
                largest = largest.max(weight.abs());
                largest_change = largest_change.max(change.abs());
            }
            if largest_change <= self.tolerance * largest {
                return (weights, true);
            }
        }
        (weights, false)
    }
}

//! `kernel_ridge`: ridge regression with a Gaussian kernel and an unpenalised intercept.
//!
//! The map is a sum of bumps around landmarks, which bounds its size however many pairs there are
//! (the subset of regressors; Smola and Schölkopf, 2000). With a landmark for every pair it is exact.

use lexmap_core::error::{BadSetting, Error, Result, require};
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::MAX_FEATURES;
use crate::checks::positive;
use crate::trainer::{Regressors, Trainer};
use crate::{Diagnostics, Fit};

/// The kernel is computed in single precision, and landmarks may repeat. This much on its diagonal
/// keeps it positive definite all the same.
const JITTER: f64 = 1e-4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KernelRidge {
    /// The penalty's weight against the plain sum of squared errors.
    pub lambda: f64,
    /// The kernel is `exp(-gamma × squared distance / the landmarks' total variance)`.
    pub gamma: f64,
    /// The most pairs, drawn at random, whose source vectors the map is built from.
    pub landmarks: usize,
}

impl Default for KernelRidge {
    fn default() -> Self {
        Self { lambda: 0.001, gamma: 0.1, landmarks: 4000 }
    }
}

impl KernelRidge {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        positive("lambda", self.lambda)?;
        positive("gamma", self.gamma)?;
        let is_allowed = (1..=MAX_FEATURES).contains(&self.landmarks);
        require!(is_allowed, "mapping.landmarks", "must be 1 to {MAX_FEATURES}");
        Ok(())
    }

    pub(crate) fn fit(&self, seeds: &mut Trainer, progress: &dyn Progress) -> Result<Fit> {
        let Self { lambda, gamma, landmarks } = *self;
        let centers = seeds.landmarks(landmarks);
        let data = seeds.regression(Regressors::Kernel { landmarks, gamma }, progress)?;
        let mut matrix = data.xx.clone();
        matrix.zip_mut_with(&data.expanded(centers), |sum, &kernel| {
            *sum += lambda * f64::from(kernel)
        });
        matrix.diag_mut().map_inplace(|value| *value += lambda * JITTER);
        let weights = linalg::solve(matrix.view(), data.xy.view()).ok_or_else(|| {
            let message = "the kernel's equations cannot be solved; raise `mapping.lambda`, or add \
                           `center` to `source.normalize`";
            Error::Numerical(message.into())
        })?;
        Ok(data.finish(&weights, Diagnostics::default()))
    }
}

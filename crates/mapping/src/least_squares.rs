//! `linear` and `ridge`: minimise `‖XW + b − Y‖² + λ‖W‖²`.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::progress::Progress;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::{self, Basis};
use crate::checks::{at_least_one, not_negative, positive};
use crate::gradient::{self, Descent};
use crate::regression::Regression;
use crate::{Diagnostics, Fit};

/// How the minimum is found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Solver {
    /// In closed form.
    #[default]
    Exact,
    /// By gradient descent.
    Gradient,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Linear {
    pub solver: Solver,
    #[serde(flatten)]
    pub descent: Descent,
    /// Features added to the source vector.
    pub basis: Option<Basis>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ridge {
    /// The penalty's weight against the plain sum of squared errors.
    pub lambda: f64,
    pub solver: Solver,
    #[serde(flatten)]
    pub descent: Descent,
    /// Features added to the source vector.
    pub basis: Option<Basis>,
}

impl Default for Ridge {
    fn default() -> Self {
        Self { lambda: 1.0, ..Linear::default().as_ridge() }
    }
}

impl Linear {
    pub(crate) fn as_ridge(&self) -> Ridge {
        let Self { solver, descent, basis } = self.clone();
        Ridge { lambda: 0.0, solver, descent, basis }
    }
}

impl Ridge {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        let descent = &self.descent;
        not_negative("lambda", self.lambda)?;
        descent.learning_rate.map_or(Ok(()), |rate| positive("learning_rate", rate))?;
        at_least_one("batch_size", descent.batch_size)?;
        at_least_one("epochs", Some(descent.epochs))?;
        require!(descent.epochs <= 1_000_000, "mapping.epochs", "must be at most 1000000");
        not_negative("tolerance", descent.tolerance)?;
        basis::validate(&self.basis)
    }

    pub(crate) fn fit(
        &self,
        data: &mut Regression,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Fit> {
        if self.solver == Solver::Gradient {
            return gradient::descend(data, self.lambda, &self.descent, seed, progress);
        }
        if let Some(weights) = data.penalized(self.lambda) {
            return Ok(data.finish(&weights, Diagnostics::default()));
        }
        let (pairs, features) = (data.pairs(), data.xx.nrows());
        let spectrum = data.spectrum()?;
        let rank = spectrum.eigen.rank();
        let remedy = "add pairs, or use `mapping: auto`, `procrustes` or `ridge`";
        if rank < features && self.lambda == 0.0 {
            progress.warn(&format!(
                "{pairs} pairs span only {rank} of {features} dimensions, which is too few for plain \
                 least squares, so the map is the smallest of many that fit; {remedy}"
            ));
        } else if pairs < 2 * features && self.lambda == 0.0 {
            // With hardly more pairs than dimensions, the fit is nearly exact and amplifies every error.
            progress.warn(&format!(
                "{pairs} pairs are too few for plain least squares in {features} dimensions, so the \
                 map fits their noise; {remedy}"
            ));
        }
        let weights = spectrum.weights(rank, self.lambda);
        Ok(data.finish(&weights, Diagnostics::default()))
    }
}

//! `pcr`: least squares on the source seeds' leading principal components.

use lexmap_core::error::{BadSetting, Result};
use lexmap_core::progress::Progress;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::{self, Basis};
use crate::checks::{at_least_one, available_components};
use crate::regression::Regression;
use crate::{Diagnostics, Fit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pcr {
    /// How many principal components to keep.
    pub components: usize,
    /// Features added to the source vector.
    pub basis: Option<Basis>,
}

impl Default for Pcr {
    fn default() -> Self {
        Self { components: 200, basis: None }
    }
}

impl Pcr {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        at_least_one("components", Some(self.components))?;
        basis::validate(&self.basis)
    }

    pub(crate) fn fit(&self, data: &mut Regression, progress: &dyn Progress) -> Result<Fit> {
        let spectrum = data.spectrum()?;
        let count = available_components(self.components, spectrum.eigen.rank(), progress);
        let weights = spectrum.weights(count, 0.0);
        let diagnostics = Diagnostics {
            components: Some(count),
            explained_variance: spectrum.eigen.shares(count),
            ..Default::default()
        };
        Ok(data.finish(&weights, diagnostics))
    }
}

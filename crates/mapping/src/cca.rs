//! `cca`: both spaces go to their canonical variates (Hotelling, 1936; for word vectors, Faruqui
//! and Dyer, 2014).

use lexmap_core::error::{BadSetting, Result};
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use ndarray::Array1;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::at_least_one;
use crate::whitened::{Canonical, Whitening, validate_shrinkage};
use crate::{Fit, Map, Projection, Trainer};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cca {
    /// How many of the best-correlated directions to keep. By default, all.
    pub components: Option<usize>,
    /// How far each covariance is pulled toward the identity, from 0 to 1. By default it depends
    /// on the number of pairs.
    pub shrinkage: Option<f64>,
}

impl Cca {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        validate_shrinkage(self.shrinkage)?;
        at_least_one("components", self.components)
    }

    pub(crate) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        let (mut x, mut y) = seeds.wide();
        let (x_mean, y_mean) = (linalg::center(&mut x), linalg::center(&mut y));
        let canonical = Canonical::new(&x, &y, self.shrinkage, self.components, progress)?;
        // Scaled so that each variate has a variance of one over the seeds.
        let projection = |side: &Whitening, mean: Array1<f64>| {
            let matrix = side.directions() * (x.nrows() as f64 - 1.0).sqrt();
            Projection::affine(&matrix, &-mean.dot(&matrix), None)
        };
        let [source, target] = &canonical.sides;
        let map = Map { source: projection(source, x_mean), target: projection(target, y_mean) };
        Ok(Fit::new(map, canonical.diagnostics()))
    }
}

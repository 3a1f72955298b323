//! `plsr`: partial least squares by the kernel algorithm of Dayal and MacGregor (1997), which
//! needs only `XᵀX` and `XᵀY`. It matches scikit-learn's `PLSRegression` run to convergence.

use ndarray::{Array1, Array2, ArrayView1, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::basis::{self, Basis};
use super::checks::{at_least_one, available_components};
use super::plsr_path::{Component, Path};
use super::regression::Regression;
use super::{Diagnostics, Fit};
use crate::error::{BadSetting, Result};
use crate::linalg::{self, add_outer, times};
use crate::progress::{Progress, Task};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Plsr {
    /// How many latent components to extract.
    pub components: usize,
    /// Give every dimension of both sides the same variance first.
    pub scale: bool,
    /// Write the weights and loadings into the run's folder.
    pub export: bool,
    /// Features added to the source vector.
    pub basis: Option<Basis>,
}

impl Default for Plsr {
    fn default() -> Self {
        Self { components: 200, scale: true, export: false, basis: None }
    }
}

impl Plsr {
    pub(super) fn validate(&self) -> Result<(), BadSetting> {
        at_least_one("components", Some(self.components))?;
        basis::validate(&self.basis)
    }

    pub(super) fn fit(&self, data: &mut Regression, progress: &dyn Progress) -> Result<Fit> {
        let known = data.path.take().filter(|path| path.scale == self.scale);
        let mut path = known.unwrap_or_else(|| Path::new(data, self.scale));
        let most = self.components.min(data.xx.nrows()).min(data.pairs() - 1);
        let task = Task::start(progress, "fitting PLSR", most as u64);
        while path.components.len() < most && path.extend()? {
            task.advance(1)?;
        }
        let count = available_components(self.components, path.components.len(), progress);
        let found = &path.components[..count];
        let columns = |rows: usize, part: fn(&Component) -> &Array1<f64>| {
            Array2::from_shape_fn((rows, count), |(row, column)| part(&found[column])[row])
        };
        let (p, q) = data.xy.dim();
        let (rotations, y_loadings) = (columns(p, |c| &c.rotation), columns(q, |c| &c.y_loading));
        let weights = linalg::product(rotations.view(), y_loadings.t()) * &path.y_spread
            / path.x_spread.view().insert_axis(Axis(1));

        let shares = |total: f64, part: fn(&Component) -> &Array1<f64>| {
            found.iter().map(|c| c.size * part(c).dot(part(c)) / total).collect()
        };
        let y_total = (&data.yy / &path.y_spread.pow2()).sum();
        let diagnostics = Diagnostics {
            components: Some(count),
            explained_variance: shares(path.xx.diag().sum(), |c| &c.x_loading),
            explained_target_variance: shares(y_total, |c| &c.y_loading),
            ..Default::default()
        };
        let mut fit = data.finish(&weights, diagnostics);
        if self.export {
            fit.exports = vec![
                ("plsr-x-weights", columns(p, |c| &c.weight)),
                ("plsr-x-loadings", columns(p, |c| &c.x_loading)),
                ("plsr-x-rotations", rotations),
                ("plsr-y-loadings", y_loadings),
            ];
        }
        data.path = Some(path);
        Ok(fit)
    }
}

impl Path {
    fn new(data: &Regression, scale: bool) -> Self {
        let freedom = (data.pairs() as f64 - 1.0).max(1.0);
        let spread = |squares: ArrayView1<f64>| {
            squares.mapv(|sum| if scale && sum > 0.0 { (sum / freedom).sqrt() } else { 1.0 })
        };
        let (x_spread, y_spread) = (spread(data.xx.diag()), spread(data.yy.view()));
        let by_row = x_spread.view().insert_axis(Axis(1));
        let (xx, xy) = (&data.xx / &x_spread / by_row, &data.xy / &y_spread / by_row);
        let square = linalg::product(xy.view(), xy.t());
        let trace = square.diag().sum();
        let (first_trace, fresh_trace, components) = (trace, trace, Vec::new());
        Self { scale, x_spread, y_spread, xx, xy, square, first_trace, fresh_trace, components }
    }

    /// Finds the next component. False when only rounding noise is left.
    fn extend(&mut self) -> Result<bool> {
        // Updates carry rounding errors the size of the matrix they began with.
        if self.square.diag().sum() < 1e-3 * self.fresh_trace {
            self.square = linalg::product(self.xy.view(), self.xy.t());
            self.fresh_trace = self.square.diag().sum();
        }
        if self.fresh_trace <= 1e-26 * self.first_trace {
            return Ok(false);
        }
        let (strength, mut weight) = linalg::leading_eigenpair(self.square.view())?;
        weight *= linalg::sign(weight.view());
        let mut rotation = weight.clone();
        for earlier in &self.components {
            rotation.scaled_add(-earlier.x_loading.dot(&weight), &earlier.rotation);
        }
        let covariance = times(self.xx.view(), rotation.view());
        let size = covariance.dot(&rotation);
        if size <= 1e-13 * self.xx.diag().sum() {
            return Ok(false);
        }
        let x_loading = covariance / size;
        let y_loading = times(self.xy.t(), rotation.view()) / size;
        add_outer(&mut self.xy, -size, &x_loading, &y_loading);
        // Deflation multiplies `xy` by `I − p wᵀ`, and `w` is an eigenvector of `square`.
        let difference = &x_loading - &weight;
        add_outer(&mut self.square, -strength, &weight, &weight);
        add_outer(&mut self.square, strength, &difference, &difference);
        self.components.push(Component { weight, rotation, x_loading, y_loading, size });
        Ok(true)
    }
}

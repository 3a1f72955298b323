//! `plsr`: partial least squares by the kernel algorithm of Dayal and MacGregor (1997), which
//! needs only `XᵀX` and `XᵀY`. It matches scikit-learn's `PLSRegression` run to convergence.

use lexmap_core::error::{BadSetting, Result};
use lexmap_core::progress::{Progress, Task};
use lexmap_linalg as linalg;
use ndarray::{Array1, Array2, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::{self, Basis};
use crate::checks::{at_least_one, available_components};
use crate::plsr_path::{Component, Path};
use crate::regression::Regression;
use crate::{Diagnostics, Fit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Plsr {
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
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        at_least_one("components", Some(self.components))?;
        basis::validate(&self.basis)
    }

    pub(crate) fn fit(&self, data: &mut Regression, progress: &dyn Progress) -> Result<Fit> {
        let known = data.path.take().filter(|path| path.scale == self.scale);
        let mut path = known.unwrap_or_else(|| {
            Path::new([&data.xx, &data.xy], data.yy.view(), data.pairs(), self.scale)
        });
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

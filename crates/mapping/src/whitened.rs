//! `whitened` (Artetxe, Labaka and Agirre, AAAI 2018): whiten each side, rotate both, weigh each
//! direction by how well the sides agree on it, and undo the whitening. Both spaces move.

use lexmap_core::error::{BadSetting, Result, ensure, require};
use lexmap_core::parallel;
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use lexmap_linalg::product;
use ndarray::{Array1, Array2, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::{at_least_one, available_components, not_negative};
use crate::{Diagnostics, Fit, Map, Projection, Trainer};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Whitened {
    /// How far each covariance is pulled toward the identity, from 0 to 1. By default it depends
    /// on the number of pairs.
    pub shrinkage: Option<f64>,
    /// Each direction is scaled by its correlation to this power, on both sides.
    pub reweight: f64,
    /// How many of the best-agreeing directions to keep. By default, all.
    pub components: Option<usize>,
}

impl Default for Whitened {
    fn default() -> Self {
        Self { shrinkage: None, reweight: 0.5, components: None }
    }
}

impl Whitened {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        validate_shrinkage(self.shrinkage)?;
        not_negative("reweight", self.reweight)?;
        at_least_one("components", self.components)
    }

    pub(crate) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        let ([source, target], diagnostics) = self.matrices(seeds, progress)?;
        let map = Map { source: Projection::linear(&source), target: Projection::linear(&target) };
        Ok(Fit::new(map, diagnostics))
    }

    /// With `keep_target`, the second matrix is the identity.
    pub(crate) fn matrices(
        &self,
        seeds: &Trainer,
        progress: &dyn Progress,
    ) -> Result<([Array2<f64>; 2], Diagnostics)> {
        let (x, y) = seeds.wide();
        let canonical = Canonical::new(&x, &y, self.shrinkage, self.components, progress)?;
        let weights = canonical.correlations.mapv(|value| value.powf(self.reweight));
        let [source, target] = &canonical.sides;
        let weighted = |side: &Whitening| side.directions() * &weights;
        let restored = |side: &Whitening| {
            let back = product(side.rotation.t(), side.coloring.view());
            product(weighted(side).view(), product(back.view(), side.rotation.view()).view())
        };
        let matrices = if seeds.problem.keep_target {
            let back = product(target.rotation.t(), target.coloring.view());
            [product(weighted(source).view(), back.view()), Array2::eye(y.ncols())]
        } else {
            [restored(source), restored(target)]
        };
        Ok((matrices, canonical.diagnostics()))
    }
}

pub(crate) fn validate_shrinkage(shrinkage: Option<f64>) -> Result<(), BadSetting> {
    let valid = shrinkage.is_none_or(|share| (0.0..=1.0).contains(&share));
    require!(valid, "mapping.shrinkage", "must be between 0 and 1");
    Ok(())
}

/// The directions in which two whitened sides agree best.
pub(crate) struct Canonical {
    pub sides: [Whitening; 2],
    correlations: Array1<f64>,
}

pub(crate) struct Whitening {
    whitening: Array2<f64>,
    /// The inverse of `whitening`.
    coloring: Array2<f64>,
    rotation: Array2<f64>,
}

impl Whitening {
    pub fn directions(&self) -> Array2<f64> {
        product(self.whitening.view(), self.rotation.view())
    }
}

impl Canonical {
    pub fn new(
        x: &Array2<f64>,
        y: &Array2<f64>,
        shrinkage: Option<f64>,
        components: Option<usize>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (left, right) = parallel::join(|| roots(x, shrinkage), || roots(y, shrinkage));
        let (left, right) = (left?, right?);
        let cross = linalg::cross(x.view(), y.view());
        let svd = linalg::svd(
            product(product(left.0.view(), cross.view()).view(), right.0.view()).view(),
        )?;
        let count = available_components(components.unwrap_or(svd.rank()), svd.rank(), progress);
        ensure!(count > 0, "the seed pairs have no direction in common; give a larger dictionary");
        let side = |(whitening, coloring), rotation: Array2<f64>| Whitening {
            whitening,
            coloring,
            rotation: rotation.slice_move(s![.., ..count]),
        };
        let correlations = svd.values.slice_move(s![..count]);
        Ok(Self { sides: [side(left, svd.left), side(right, svd.right)], correlations })
    }

    pub fn diagnostics(&self) -> Diagnostics {
        let correlations = self.correlations.to_vec();
        Diagnostics { components: Some(correlations.len()), correlations, ..Default::default() }
    }
}

/// `XᵀX` to the powers -½ and ½, after shrinking.
fn roots(rows: &Array2<f64>, shrinkage: Option<f64>) -> Result<(Array2<f64>, Array2<f64>)> {
    let shrinkage = shrinkage.unwrap_or_else(|| default_shrinkage(rows.nrows(), rows.ncols()));
    let eigen = linalg::eigen(linalg::cross(rows.view(), rows.view()).view())?;
    let mean = eigen.values.mean().unwrap_or_default();
    let root = |value: f64| ((1.0 - shrinkage) * value + shrinkage * mean).sqrt();
    // A direction in which the seeds do not vary is dropped, not blown up.
    let inverse = |value| if root(value) > 1e-5 * mean.sqrt() { root(value).recip() } else { 0.0 };
    Ok((eigen.rebuild(inverse), eigen.rebuild(root)))
}

/// None from ten pairs a dimension, where the method is the paper's.
fn default_shrinkage(pairs: usize, dimension: usize) -> f64 {
    let enough = 10.0 * dimension as f64;
    0.25 * (1.0 - pairs as f64 / enough).max(0.0).powi(2)
}

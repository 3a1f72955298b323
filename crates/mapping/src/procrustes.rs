//! `procrustes`: the rotation that brings the seeds closest (Schönemann, 1966; for word vectors,
//! Xing et al., 2015). Between spaces of different dimension, its rows or columns are orthonormal.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::trainer::Regressors;
use crate::{Diagnostics, Fit, Map, Projection, Trainer};

/// Pairs that are copied at a time.
const BLOCK: usize = 1 << 15;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Procrustes {
    /// Also give the source the target's mean and spread. By default, under `dictionary.shared`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub center: Option<bool>,
}

impl Procrustes {
    pub(crate) fn fit(&self, seeds: &mut Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        if self.center == Some(true) {
            let data = seeds.regression(Regressors::Basis(None), progress)?;
            let scale = (data.yy.sum() / data.xx.diag().sum().max(f64::MIN_POSITIVE)).sqrt();
            return Ok(data.finish(&(nearest_rotation(&data.xy)? * scale), Diagnostics::default()));
        }
        Ok(Fit::new(Map::one_sided(Projection::linear(&rotation(seeds)?)), Diagnostics::default()))
    }
}

pub(crate) fn rotation(seeds: &Trainer) -> Result<Array2<f64>> {
    let problem = seeds.problem;
    let mut cross = Array2::zeros((problem.source.ncols(), problem.target.ncols()));
    for [x, y] in seeds.pairs.chunks(BLOCK).map(|pairs| problem.gather(pairs)) {
        cross += &linalg::wide_cross(x.view(), y.view());
    }
    nearest_rotation(&cross)
}

/// Directions that the seeds leave open are dropped: any rotation of them would be a guess, and
/// a different one under each back end.
fn nearest_rotation(cross: &Array2<f64>) -> Result<Array2<f64>> {
    let svd = linalg::svd(cross.view())?;
    let known = ndarray::s![.., ..svd.rank()];
    Ok(linalg::product(svd.left.slice(known), svd.right.slice(known).t()))
}

//! What the regression methods share: the centred pairs' cross-products, in double precision.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::basis::Expansion;
use super::plsr_path::Path;
use super::{Diagnostics, Fit, Map, Projection};
use crate::error::Result;
use crate::linalg::{self, Eigen};

/// Pairs widened to f64 at a time.
const BLOCK: usize = 8192;

pub(super) struct Regression {
    expansion: Option<Expansion>,
    /// The source vectors after any expansion, not centred.
    pub features: Array2<f32>,
    pub x_mean: Array1<f64>,
    y_mean: Array1<f64>,
    pub xx: Array2<f64>,
    pub xy: Array2<f64>,
    /// The diagonal of `YᵀY`.
    pub yy: Array1<f64>,
    spectrum: Option<Spectrum>,
    /// The PLSR components found so far.
    pub path: Option<Path>,
}

/// The eigenvectors of `XᵀX`, and `XᵀY` in their basis. One serves every λ and component count.
pub(super) struct Spectrum {
    pub eigen: Eigen,
    rotated: Array2<f64>,
}

impl Regression {
    pub fn new(x: ArrayView2<f32>, y: ArrayView2<f32>, expansion: Option<Expansion>) -> Self {
        let features = expansion.as_ref().map_or_else(|| x.to_owned(), |basis| basis.expand(x));
        let mean = |m: ArrayView2<f32>| {
            m.fold_axis(Axis(0), 0.0, |sum, &value| sum + f64::from(value)) / m.nrows() as f64
        };
        let (x_mean, y_mean) = (mean(features.view()), mean(y));
        let (p, q) = (x_mean.len(), y_mean.len());
        let (mut xx, mut xy, mut yy) =
            (Array2::zeros((p, p)), Array2::zeros((p, q)), Array1::zeros(q));
        let blocks =
            features.axis_chunks_iter(Axis(0), BLOCK).zip(y.axis_chunks_iter(Axis(0), BLOCK));
        for (x, y) in blocks {
            let (x, y) = (linalg::widen(x) - &x_mean, linalg::widen(y) - &y_mean);
            xx += &linalg::cross(x.view(), x.view());
            xy += &linalg::cross(x.view(), y.view());
            yy += &y.pow2().sum_axis(Axis(0));
        }
        Self { expansion, features, x_mean, y_mean, xx, xy, yy, spectrum: None, path: None }
    }

    pub fn pairs(&self) -> usize {
        self.features.nrows()
    }

    pub fn spectrum(&mut self) -> Result<&Spectrum> {
        let spectrum = match self.spectrum.take() {
            Some(known) => known,
            None => {
                let eigen = linalg::eigen(self.xx.view())?;
                Spectrum { rotated: linalg::product(eigen.vectors.t(), self.xy.view()), eigen }
            }
        };
        Ok(self.spectrum.insert(spectrum))
    }

    /// Adds the intercept, which is never penalised.
    pub fn finish(&self, weights: &Array2<f64>, diagnostics: Diagnostics) -> Fit {
        let bias = &self.y_mean - &linalg::times(weights.t(), self.x_mean.view());
        let projection = Projection::affine(weights, &bias, self.expansion.clone());
        Fit::new(Map::one_sided(projection), diagnostics)
    }
}

impl Spectrum {
    /// Ridge weights within the span of the leading `components` eigenvectors.
    pub fn weights(&self, components: usize, lambda: f64) -> Array2<f64> {
        let variances = &self.eigen.values.slice(s![..components]) + lambda;
        let scaled = &self.eigen.vectors.slice(s![.., ..components]) / &variances;
        linalg::product(scaled.view(), self.rotated.slice(s![..components, ..]))
    }
}

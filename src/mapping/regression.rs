//! What the regression methods share: the centred pairs' cross-products, in double precision.

use ndarray::{Array1, Array2, ArrayView2, Axis, s};

use super::basis::Expansion;
use super::plsr_path::Path;
use super::{Diagnostics, Fit, Map, Projection};
use crate::error::Result;
use crate::linalg::{self, Eigen};

/// Pairs that are widened to f64 at a time, few enough to stay in the cache.
const BLOCK: usize = 512;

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
            let mut sum = Array1::zeros(m.ncols());
            m.rows().into_iter().for_each(|row| sum.zip_mut_with(&row, |s, &v| *s += f64::from(v)));
            sum / m.nrows() as f64
        };
        let (x_mean, y_mean) = rayon::join(|| mean(features.view()), || mean(y));
        let (xx, xy, yy) = centered_products(features.view(), y, [&x_mean, &y_mean]);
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

    /// Ridge weights without the spectrum, which takes ten times as long. There are none unless
    /// `lambda` is large enough to keep the equations well conditioned.
    pub fn penalized(&self, lambda: f64) -> Option<Array2<f64>> {
        let mut matrix = (lambda > 1e-7 * self.xx.diag().sum()).then(|| self.xx.clone())?;
        matrix.diag_mut().map_inplace(|value| *value += lambda);
        linalg::solve(matrix.view(), self.xy.view())
    }

    /// Adds the intercept, which is never penalised.
    pub fn finish(&self, weights: &Array2<f64>, diagnostics: Diagnostics) -> Fit {
        let bias = &self.y_mean - &linalg::times(weights.t(), self.x_mean.view());
        let projection = Projection::affine(weights, &bias, self.expansion.clone());
        Fit::new(Map::one_sided(projection), diagnostics)
    }
}

/// `XᵀX`, `XᵀY` and the diagonal of `YᵀY`, around these means.
fn centered_products(
    x: ArrayView2<f32>,
    y: ArrayView2<f32>,
    means: [&Array1<f64>; 2],
) -> (Array2<f64>, Array2<f64>, Array1<f64>) {
    if x.nrows() > BLOCK.max(2 * x.ncols()) {
        let half = |rows| centered_products(x.slice(rows), y.slice(rows), means);
        let middle = x.nrows() / 2;
        let (top, bottom) = rayon::join(|| half(s![..middle, ..]), || half(s![middle.., ..]));
        return (top.0 + bottom.0, top.1 + bottom.1, top.2 + bottom.2);
    }
    let (x, y) = (linalg::widen(x) - means[0], linalg::widen(y) - means[1]);
    let mut xy = Array2::zeros((x.ncols(), y.ncols()));
    linalg::product_into(xy.as_slice_mut().unwrap_or_default(), x.t(), y.view());
    (linalg::gram(x.view()), xy, y.mapv_into(|value| value * value).sum_axis(Axis(0)))
}

impl Spectrum {
    /// Ridge weights within the span of the leading `components` eigenvectors.
    pub fn weights(&self, components: usize, lambda: f64) -> Array2<f64> {
        let variances = &self.eigen.values.slice(s![..components]) + lambda;
        let scaled = &self.eigen.vectors.slice(s![.., ..components]) / &variances;
        linalg::product(scaled.view(), self.rotated.slice(s![..components, ..]))
    }
}

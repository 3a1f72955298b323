//! Singular value and symmetric eigenvalue decompositions, with the same order and signs under
//! either back end.

use faer::linalg::solvers::Solve;
use lexmap_core::error::{Error, Result};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use crate::backend;
use crate::product::{clear_registers, contiguous, product, view};

/// Vectors are stored in f32, so a direction this much weaker than the strongest is rounding
/// noise. The figure applies to variances, which are squares.
const NEGLIGIBLE_VARIANCE: f64 = 1e-12;

/// A thin decomposition `left · diag(values) · rightᵀ`, largest value first.
pub struct Svd {
    pub left: Array2<f64>,
    pub values: Array1<f64>,
    pub right: Array2<f64>,
}

/// `vectors · diag(values) · vectorsᵀ`, largest value first.
pub struct Eigen {
    pub values: Array1<f64>,
    pub vectors: Array2<f64>,
}

pub fn svd(matrix: ArrayView2<f64>) -> Result<Svd> {
    let mut svd = checked(matrix, backend::svd)?;
    let signs = signs(&svd.left);
    svd.left *= &signs;
    svd.right *= &signs;
    Ok(svd)
}

/// Decomposes a symmetric matrix.
pub fn eigen(matrix: ArrayView2<f64>) -> Result<Eigen> {
    let ascending = checked(matrix, backend::eigen)?;
    let vectors = ascending.vectors.slice(s![.., ..;-1]).as_standard_layout().into_owned();
    let values = ascending.values.iter().rev().copied().collect();
    Ok(Eigen { values, vectors: &vectors * &signs(&vectors) })
}

/// `matrix⁻¹ · right` by Cholesky's method, if the symmetric `matrix` is positive definite.
pub fn solve(matrix: ArrayView2<f64>, right: ArrayView2<f64>) -> Option<Array2<f64>> {
    let factor = view(&contiguous(matrix)).llt(faer::Side::Lower).ok()?;
    let solution = factor.solve(view(&contiguous(right)));
    clear_registers();
    Some(Array2::from_shape_fn(right.dim(), |index| solution[index]))
}

fn checked<T>(matrix: ArrayView2<f64>, run: fn(ArrayView2<f64>) -> Option<T>) -> Result<T> {
    let usable = !matrix.is_empty() && matrix.iter().all(|value| value.is_finite());
    usable.then(|| run(matrix)).flatten().ok_or_else(|| {
        Error::Numerical("a matrix could not be decomposed; add `unit` to `normalize`".into())
    })
}

/// The sign of the largest element. Multiplying by it settles a direction's arbitrary sign.
pub fn sign(vector: ArrayView1<f64>) -> f64 {
    vector.fold(0.0f64, |best, &x| if x.abs() > best.abs() { x } else { best }).signum()
}

fn signs(columns: &Array2<f64>) -> Array1<f64> {
    columns.columns().into_iter().map(sign).collect()
}

impl Svd {
    /// How many leading values stand above rounding noise.
    pub fn rank(&self) -> usize {
        rank(self.values.view(), 1e-11)
    }
}

impl Eigen {
    /// How many leading values stand above rounding noise.
    pub fn rank(&self) -> usize {
        rank(self.values.view(), NEGLIGIBLE_VARIANCE)
    }

    /// The matrix with `function` applied to each of its eigenvalues.
    pub fn rebuild(&self, function: impl Fn(f64) -> f64) -> Array2<f64> {
        let scaled = &self.vectors * &self.values.mapv(|value| function(value.max(0.0)));
        product(scaled.view(), self.vectors.t())
    }

    /// The first `count` values as shares of the sum of all.
    pub fn shares(&self, count: usize) -> Vec<f64> {
        let total = self.values.sum().max(f64::MIN_POSITIVE);
        self.values.iter().take(count).map(|value| value.max(0.0) / total).collect()
    }
}

fn rank(values: ArrayView1<f64>, tolerance: f64) -> usize {
    let floor = (values[0] * tolerance).max(0.0);
    values.iter().take_while(|&&value| value > floor).count()
}

#[cfg(test)]
mod tests {
    use lexmap_testing::{assert_close, random};

    use super::*;

    #[test]
    fn decompositions_rebuild_their_matrix() {
        for (rows, columns) in [(9, 5), (5, 9), (1, 1)] {
            let matrix = random::<f64>(rows, columns, 3);
            let Svd { left, values, right } = svd(matrix.view()).unwrap();
            assert_close(&(left * &values).dot(&right.t()), &matrix, 1e-12);

            let gram = matrix.t().dot(&matrix);
            let eigen = eigen(gram.view()).unwrap();
            assert_close(&eigen.rebuild(|value| value), &gram, 1e-12);
            assert_eq!(eigen.rank(), rows.min(columns));
            assert!((eigen.values[0].sqrt() - values[0]).abs() < 1e-12);
        }
    }

    #[test]
    fn an_infinite_matrix_is_an_error() {
        assert!(svd(ndarray::array![[f64::INFINITY]].view()).is_err());
    }
}

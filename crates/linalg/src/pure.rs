//! Decompositions by `faer`, which needs no system library.

use faer::{MatRef, Side};
use ndarray::{Array1, Array2, ArrayView2};

use crate::product::{clear_registers, contiguous, view};
use crate::{Eigen, Svd};

pub(crate) fn svd(matrix: ArrayView2<f64>) -> Option<Svd> {
    let svd = view(&contiguous(matrix)).thin_svd().ok()?;
    let values = svd.S().column_vector().iter().copied().collect();
    Some(Svd { left: owned(svd.U()), values, right: owned(svd.V()) })
}

/// Eigenvalues in ascending order.
pub(crate) fn eigen(matrix: ArrayView2<f64>) -> Option<Eigen> {
    let eigen = view(&contiguous(matrix)).self_adjoint_eigen(Side::Lower).ok()?;
    let values: Array1<f64> = eigen.S().column_vector().iter().copied().collect();
    Some(Eigen { values, vectors: owned(eigen.U()) })
}

fn owned(matrix: MatRef<f64>) -> Array2<f64> {
    clear_registers();
    Array2::from_shape_fn(matrix.shape(), |index| matrix[index])
}

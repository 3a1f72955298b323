//! Decompositions by the system's LAPACK, through `ndarray-linalg`.

use ndarray::ArrayView2;
use ndarray_linalg::{Eigh, JobSvd, SVDDC, UPLO};

use crate::{Eigen, Svd};

// Linked here because `ndarray-linalg`'s own feature for it builds a downloader and a TLS library.
#[link(name = "openblas")]
unsafe extern "C" {}

pub(crate) fn svd(matrix: ArrayView2<f64>) -> Option<Svd> {
    let (left, values, right) = matrix.as_standard_layout().svddc(JobSvd::Some).ok()?;
    Some(Svd { left: left?, values, right: right?.reversed_axes() })
}

/// Eigenvalues in ascending order.
pub(crate) fn eigen(matrix: ArrayView2<f64>) -> Option<Eigen> {
    let (values, vectors) = matrix.as_standard_layout().eigh(UPLO::Lower).ok()?;
    Some(Eigen { values, vectors })
}

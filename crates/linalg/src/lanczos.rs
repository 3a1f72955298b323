//! The leading eigenvector of a symmetric matrix, for a fraction of a full decomposition's cost.

use lexmap_core::error::Result;
use ndarray::{Array1, Array2, ArrayView2, s};

use crate::{eigen, times};

/// The largest residual, relative to the eigenvalue, that counts as converged.
const TOLERANCE: f64 = 1e-10;
/// Steps between tests of convergence, each of which decomposes a small matrix.
const TEST_EVERY: usize = 16;

/// The largest eigenvalue and its unit vector, by Lanczos iteration with full reorthogonalisation.
pub fn leading_eigenpair(matrix: ArrayView2<f64>) -> Result<(f64, Array1<f64>)> {
    let size = matrix.nrows();
    let mut basis = Array2::zeros((0, size));
    let (mut diagonal, mut beside) = (Vec::new(), Vec::new());
    // A start with no structure, so that real data is not orthogonal to it.
    let mut next = Array1::from_shape_fn(size, |i| ((i + 1) as f64 * 12.9898).sin() + 0.1);
    let mut length = next.dot(&next).sqrt();
    loop {
        let vector = next / length;
        next = times(matrix, vector.view());
        diagonal.push(next.dot(&vector));
        basis.push_row(vector.view()).expect("every vector has the matrix's size");
        // One pass leaves rounding errors that grow from step to step.
        for _ in 0..2 {
            next -= &times(basis.t(), times(basis.view(), next.view()).view());
        }
        length = next.dot(&next).sqrt();
        let steps = diagonal.len();
        let scale = diagonal.iter().fold(0.0f64, |most, value| most.max(value.abs()));
        let exhausted = steps == size || length <= TOLERANCE * scale;
        if exhausted || steps % TEST_EVERY == 0 {
            let small = eigen(tridiagonal(&diagonal, &beside).view())?;
            let (value, weights) = (small.values[0], small.vectors.slice(s![.., 0]));
            if exhausted || length * weights[steps - 1].abs() <= TOLERANCE * value {
                return Ok((value, times(basis.t(), weights)));
            }
        }
        beside.push(length);
    }
}

fn tridiagonal(diagonal: &[f64], beside: &[f64]) -> Array2<f64> {
    Array2::from_shape_fn((diagonal.len(), diagonal.len()), |(i, j)| match i.abs_diff(j) {
        0 => diagonal[i],
        1 => beside[i.min(j)],
        _ => 0.0,
    })
}

#[cfg(test)]
mod tests {
    use lexmap_testing::{assert_close, random};

    use super::*;

    #[test]
    fn agrees_with_the_full_decomposition() {
        for (rows, columns) in [(200, 120), (3, 50), (4, 1)] {
            let data = random::<f64>(rows, columns, 5);
            let gram = data.t().dot(&data);
            let (value, vector) = leading_eigenpair(gram.view()).unwrap();
            let full = eigen(gram.view()).unwrap();
            let expected = full.vectors.column(0).to_owned();
            assert!((value / full.values[0] - 1.0).abs() < 1e-12);
            assert_close(&(&vector * vector.dot(&expected).signum()), &expected, 1e-8);
        }
    }
}

//! Fits with so many features that all threads share one set of sums.

use lexmap_linalg as linalg;
use lexmap_testing::{assert_close, random, with_threads};
use ndarray::{Array2, Axis, s};

use super::*;

/// The dual form: `(K + λI) α + b = y` with `Σα = 0`, solved by way of the centred kernel.
fn dual(kernel: &Array2<f64>, y: &Array2<f32>, lambda: f64) -> Array2<f32> {
    let (count, mut y) = (y.nrows(), linalg::widen(y.view()));
    let mean = linalg::center(&mut y);
    let mut known = kernel.slice(s![..count, ..]).to_owned();
    let column_means = linalg::center(&mut known);
    let both_ways = &known - &known.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
    let weights = linalg::solve((both_ways + Array2::<f64>::eye(count) * lambda).view(), y.view());
    linalg::narrow(((kernel - &column_means).dot(&weights.unwrap()) + mean).view())
}

#[test]
fn kernel_ridge_with_every_landmark_is_the_exact_solution() {
    let (all, y) = (random::<f32>(560, 6, 1), random::<f32>(540, 3, 2));
    let x = all.slice(s![..540, ..]).to_owned();
    let gamma = 2.0 / linalg::total_variance(x.view());
    let kernel = Array2::from_shape_fn((560, 540), |(row, landmark)| {
        (-gamma * f64::from((&all.row(row) - &x.row(landmark)).pow2().sum())).exp()
    });
    let found = mapped(&fit("kernel_ridge, gamma: 2, lambda: 0.5", &x, &y).0, &all);
    assert_close(&found, &dual(&kernel, &y, 0.5), 5e-3);
}

#[test]
fn sums_over_blocks_solve_the_normal_equations_at_any_thread_count() {
    let (x, y) = (random::<f32>(2100, 520, 1), random::<f32>(2100, 3, 2));
    let [one, three] =
        [1, 3].map(|threads| with_threads(threads, || mapped(&fit("ridge", &x, &y).0, &x)));
    assert_eq!(one, three);
    let mut centered = linalg::widen(x.view());
    linalg::center(&mut centered);
    let matrix = centered.t().dot(&centered) + Array2::<f64>::eye(520);
    let y = linalg::widen(y.view());
    let weights = linalg::solve(matrix.view(), centered.t().dot(&y).view()).unwrap();
    let expected = centered.dot(&weights) + y.mean_axis(Axis(0)).unwrap();
    assert_close(&one, &linalg::narrow(expected.view()), 1e-4);
}

//! A rotation that moves most of every vector's length into its first dimensions, so that the
//! kernels can rule most targets out early. Only bounds see it; scores never do.

use std::f64::consts::PI;

use lexmap_linalg as linalg;
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::Metric;
use crate::layout::rounding;
use crate::metric::make_comparable;

/// How many rows of each side the principal axes are estimated from.
const SAMPLE: usize = 2048;

pub(crate) struct Rotation(Array2<f32>);

impl Rotation {
    /// It saves about a third of each comparison. Rotating a vector costs as much as that saves on
    /// a dozen comparisons per dimension, and finding the axes as much as rotating many vectors.
    pub fn pays(queries: usize, targets: usize, dimension: usize) -> bool {
        let rotated = queries.saturating_add(targets).saturating_add(80 * dimension);
        (32..=1024).contains(&dimension)
            && queries.saturating_mul(targets) >= rotated.saturating_mul(12 * dimension)
    }

    /// Whether one made after `then` queries should be made anew for these, which bring the number
    /// to `now`. Down a vocabulary words change in kind, and axes that follow them save a few
    /// percent, which repays another pass over the targets only in a long series of searches.
    pub fn is_stale(then: usize, now: usize, (queries, dimension): (usize, usize)) -> bool {
        queries >= SAMPLE / 2 && now >= (48 * dimension).max(then.saturating_mul(3))
    }

    /// To the principal axes of both sides together, since a bound multiplies their tails.
    pub fn new(metric: Metric, targets: ArrayView2<f32>, queries: ArrayView2<f32>) -> Option<Self> {
        let scatter = |vectors: ArrayView2<f32>| {
            let rows = linalg::spread(vectors.nrows(), SAMPLE);
            let mut sample = linalg::gather(vectors, &rows);
            for mut vector in sample.axis_iter_mut(Axis(0)) {
                make_comparable(metric, vector.as_slice_mut().unwrap_or_default());
            }
            linalg::widen(linalg::cross(sample.view(), sample.view()).view())
        };
        let scatter = scatter(targets.view()) + scatter(queries.view());
        let mut axes = linalg::eigen(scatter.view()).ok()?.vectors;
        // The few strongest axes would dictate a coarse grid. A cosine transform evens them out.
        let mixed = queries.ncols().div_ceil(4);
        let transform = Array2::from_shape_fn((mixed, mixed), |(i, j)| {
            let size = mixed as f64;
            (2.0 / size).sqrt() * (PI / size * (i as f64 + 0.5) * (j as f64 + 0.5)).cos()
        });
        let leading = linalg::product(axes.slice(s![.., ..mixed]), transform.view());
        axes.slice_mut(s![.., ..mixed]).assign(&leading);
        Some(Self(linalg::narrow(axes.view())))
    }

    /// On this thread.
    pub fn apply(&self, vectors: ArrayView2<f32>) -> Vec<f32> {
        let mut rotated = vec![0.0; vectors.len()];
        linalg::product_into(&mut rotated, vectors, self.0.view());
        rotated
    }

    /// Bounds the distance from the exactly rotated vector, relative to its length. Each
    /// coordinate is an inner product with a unit vector that was itself rounded.
    pub fn error(&self) -> f32 {
        rounding(self.0.nrows()) * (self.0.nrows() as f32).sqrt()
    }
}

//! Finds PLSR's components one at a time, so that a fit with more can go on from one with fewer.

use lexmap_core::error::Result;
use lexmap_linalg as linalg;
use lexmap_linalg::{add_outer, times};
use ndarray::{Array1, Array2, ArrayView1, Axis};

/// The components found so far, and the state to find more. A fit with fewer is a prefix.
pub(crate) struct Path {
    pub scale: bool,
    pub x_spread: Array1<f64>,
    pub y_spread: Array1<f64>,
    pub xx: Array2<f64>,
    /// `XᵀY`, deflated.
    xy: Array2<f64>,
    /// `xy · xyᵀ`, whose leading eigenvector is the next weight.
    square: Array2<f64>,
    /// The trace of `square` at the start, and when it was last computed afresh.
    first_trace: f64,
    fresh_trace: f64,
    pub components: Vec<Component>,
}

pub(crate) struct Component {
    pub weight: Array1<f64>,
    /// Gives the score from the source vector as it was before deflation.
    pub rotation: Array1<f64>,
    pub x_loading: Array1<f64>,
    pub y_loading: Array1<f64>,
    /// The scores' sum of squares.
    pub size: f64,
}

impl Path {
    /// Begins from the centred cross-products of so many pairs. `yy` is only the diagonal.
    pub fn new(
        [xx, xy]: [&Array2<f64>; 2],
        yy: ArrayView1<f64>,
        pairs: usize,
        scale: bool,
    ) -> Self {
        let freedom = (pairs as f64 - 1.0).max(1.0);
        let spread = |squares: ArrayView1<f64>| {
            squares.mapv(|sum| if scale && sum > 0.0 { (sum / freedom).sqrt() } else { 1.0 })
        };
        let (x_spread, y_spread) = (spread(xx.diag()), spread(yy));
        let by_row = x_spread.view().insert_axis(Axis(1));
        let (xx, xy) = (xx / &x_spread / by_row, xy / &y_spread / by_row);
        let square = linalg::product(xy.view(), xy.t());
        let trace = square.diag().sum();
        let (first_trace, fresh_trace, components) = (trace, trace, Vec::new());
        Self { scale, x_spread, y_spread, xx, xy, square, first_trace, fresh_trace, components }
    }

    /// Finds the next component. False when only rounding noise is left.
    pub fn extend(&mut self) -> Result<bool> {
        // Updates carry rounding errors the size of the matrix they began with.
        if self.square.diag().sum() < 1e-3 * self.fresh_trace {
            self.square = linalg::product(self.xy.view(), self.xy.t());
            self.fresh_trace = self.square.diag().sum();
        }
        if self.fresh_trace <= 1e-26 * self.first_trace {
            return Ok(false);
        }
        let (strength, mut weight) = linalg::leading_eigenpair(self.square.view())?;
        weight *= linalg::sign(weight.view());
        let mut rotation = weight.clone();
        for earlier in &self.components {
            rotation.scaled_add(-earlier.x_loading.dot(&weight), &earlier.rotation);
        }
        let covariance = times(self.xx.view(), rotation.view());
        let size = covariance.dot(&rotation);
        if size <= 1e-13 * self.xx.diag().sum() {
            return Ok(false);
        }
        let x_loading = covariance / size;
        let y_loading = times(self.xy.t(), rotation.view()) / size;
        add_outer(&mut self.xy, -size, &x_loading, &y_loading);
        // Deflation multiplies `xy` by `I − p wᵀ`, and `w` is an eigenvector of `square`.
        let difference = &x_loading - &weight;
        add_outer(&mut self.square, -strength, &weight, &weight);
        add_outer(&mut self.square, strength, &difference, &difference);
        self.components.push(Component { weight, rotation, x_loading, y_loading, size });
        Ok(true)
    }
}

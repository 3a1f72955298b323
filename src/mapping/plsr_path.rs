//! The state of a PLSR fit, kept so that a fit with more components can go on from it.

use ndarray::{Array1, Array2};

/// The components found so far, and the state to find more. A fit with fewer is a prefix.
pub(super) struct Path {
    pub(super) scale: bool,
    pub(super) x_spread: Array1<f64>,
    pub(super) y_spread: Array1<f64>,
    pub(super) xx: Array2<f64>,
    /// `XᵀY`, deflated.
    pub(super) xy: Array2<f64>,
    /// `xy · xyᵀ`, whose leading eigenvector is the next weight.
    pub(super) square: Array2<f64>,
    /// The trace of `square` at the start, and when it was last computed afresh.
    pub(super) first_trace: f64,
    pub(super) fresh_trace: f64,
    pub(super) components: Vec<Component>,
}

pub(super) struct Component {
    pub(super) weight: Array1<f64>,
    /// Gives the score from the source vector as it was before deflation.
    pub(super) rotation: Array1<f64>,
    pub(super) x_loading: Array1<f64>,
    pub(super) y_loading: Array1<f64>,
    /// The scores' sum of squares.
    pub(super) size: f64,
}

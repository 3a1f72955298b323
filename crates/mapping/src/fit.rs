//! What a method gives back.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::map::Map;

/// What a fit has to say about itself. Absent figures do not apply to the method.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Diagnostics {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<usize>,
    /// Each component's share of the source seeds' variance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explained_variance: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explained_target_variance: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub correlations: Vec<f64>,
    /// The share of weights that are exactly zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sparsity: Option<f64>,
    /// After each epoch or step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loss: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converged: Option<bool>,
}

#[derive(Clone)]
pub struct Fit {
    pub map: Map,
    pub diagnostics: Diagnostics,
    /// Named matrices that the user asked to have written out.
    pub exports: Vec<(&'static str, Array2<f64>)>,
}

impl Fit {
    pub(crate) fn new(map: Map, diagnostics: Diagnostics) -> Self {
        Self { map, diagnostics, exports: Vec::new() }
    }
}

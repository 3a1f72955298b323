//! The measures of nearness.

use crate::simd;

/// A vector this short has no direction that f32 can represent.
const NO_LENGTH: f64 = 1e-30;

/// How nearness is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The score is the cosine. A zero vector has no neighbours and is nobody's neighbour.
    Cosine,
    /// The score is minus the Euclidean distance.
    Euclidean,
}

/// What the inner products with a vector of this length are multiplied by.
pub(crate) fn weight(metric: Metric, length: f64) -> f32 {
    match metric {
        Metric::Euclidean => 1.0,
        Metric::Cosine if length > NO_LENGTH => length.recip() as f32,
        Metric::Cosine => 0.0,
    }
}

/// Brings a query into the form that an index scores.
pub(crate) fn make_comparable(metric: Metric, query: &mut [f32]) {
    let weight = weight(metric, simd::length(query));
    query.iter_mut().for_each(|value| *value *= weight);
}

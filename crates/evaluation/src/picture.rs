//! Pairs of words in two dimensions, before and after the map.

use lexmap_linalg as linalg;
use ndarray::{Array2, Axis};

/// For each pair, the source point and the target point.
type Points = Vec<[[f32; 2]; 2]>;

#[derive(Debug, Clone)]
pub struct Picture {
    pub pairs: Vec<(String, String)>,
    /// Empty when the two spaces differ in dimension.
    pub before: Points,
    pub after: Points,
}

impl Picture {
    /// How many pairs a picture shows at most.
    pub const PAIRS: usize = 120;

    /// Takes the pairs' source and target vectors. `None` if they do not span a plane.
    pub fn new(
        pairs: Vec<(String, String)>,
        before: (Array2<f32>, Array2<f32>),
        after: (Array2<f32>, Array2<f32>),
    ) -> Option<Self> {
        Some(Self { pairs, before: flatten(before).unwrap_or_default(), after: flatten(after)? })
    }
}

/// The two leading principal components of both sides' directions together.
fn flatten((source, target): (Array2<f32>, Array2<f32>)) -> Option<Points> {
    let mut both = ndarray::concatenate(Axis(0), &[source.view(), target.view()]).ok()?;
    linalg::unit_rows(&mut both);
    let mut both = linalg::widen(both.view());
    linalg::center(&mut both);
    let eigen = linalg::eigen(linalg::product(both.view(), both.t()).view()).ok()?;
    let point =
        |row| [0, 1].map(|axis| (eigen.vectors[[row, axis]] * eigen.values[axis].sqrt()) as f32);
    let pairs = source.nrows();
    (eigen.rank() >= 2).then(|| (0..pairs).map(|row| [point(row), point(pairs + row)]).collect())
}

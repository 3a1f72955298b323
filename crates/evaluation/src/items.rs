//! The figures for two spaces over the same items.

use lexmap_learn::space::head;
use lexmap_learn::training::Overlap;
use lexmap_linalg as linalg;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::intervals::Z;
use crate::outcome::ByCutoff;

/// Cosines are compared on all the pairs of at most this many items.
const COMPARED_ITEMS: usize = 2000;

/// A map from fewer of the training pairs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    pub pairs: usize,
    pub neighbor_overlap_at: ByCutoff<f64>,
    /// 95% intervals.
    #[serde(default)]
    pub neighbor_overlap_interval_at: ByCutoff<[f64; 2]>,
    /// Over the point before, which had half the pairs.
    #[serde(default)]
    pub gain_at: ByCutoff<Gain>,
}

/// By how much one overlap exceeds another on the same items.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gain {
    pub mean: f64,
    /// A 95% interval.
    pub interval: [f64; 2],
}

impl Gain {
    pub fn between(before: &Overlap, after: &Overlap) -> Self {
        let gains = before.shares().zip(after.shares()).map(|(before, after)| after - before);
        let mean = after.mean() - before.mean();
        Self { mean, interval: over_items(mean, gains).map(|end| end.clamp(-1.0, 1.0)) }
    }
}

pub fn overlap_interval(overlap: &Overlap) -> [f64; 2] {
    over_items(overlap.mean(), overlap.shares()).map(|end| end.clamp(0.0, 1.0))
}

/// The normal interval of a mean. Neighbours are often mutual, so that one found or missed counts
/// for two items, and the variance is up to twice that of independent ones.
fn over_items(mean: f64, values: impl Iterator<Item = f64>) -> [f64; 2] {
    let add = |(sum, count): (f64, f64), value: f64| (sum + (value - mean).powi(2), count + 1.0);
    let (squares, count) = values.fold((0.0, 0.0), add);
    let half = Z * (2.0 * squares / (count * (count - 1.0))).sqrt();
    [mean - half, mean + half]
}

/// What a threshold on cosines in the source space becomes. The new cosines let as many pairs of
/// items pass as the old one did, and have no value if that is all or none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CosineThreshold {
    pub threshold: f64,
    /// The share of pairs of different items whose source vectors have a cosine above it.
    pub share: f64,
    /// Between one item's true target vector and another's mapped one.
    pub cosine: Option<f64>,
    /// Between two mapped vectors.
    pub mapped_cosine: Option<f64>,
    /// Between two true target vectors.
    pub target_cosine: Option<f64>,
    /// The share of the pairs that passed before which pass `cosine` too.
    pub agreement: Option<f64>,
}

pub fn cosine_thresholds(
    [source, mapped, target]: [ArrayView2<f32>; 3],
    thresholds: &[f64],
) -> Vec<CosineThreshold> {
    let [source, mapped, target] = [source, mapped, target].map(|vectors| {
        let mut vectors = head(vectors, COMPARED_ITEMS).to_owned();
        linalg::unit_rows(&mut vectors);
        vectors
    });
    let sides = [(&source, &source), (&target, &mapped), (&mapped, &mapped), (&target, &target)];
    let [old, new @ ..] = sides.map(|(a, b)| {
        let cosines = linalg::product(a.view(), b.t());
        Vec::from_iter(
            cosines.indexed_iter().filter(|((i, j), _)| i != j).map(|(_, &cosine)| cosine),
        )
    });
    let row = |&threshold: &f64| {
        let passes = |cosine: &f32| f64::from(*cosine) > threshold;
        let passed = old.iter().filter(|cosine| passes(cosine)).count();
        let [cosine, mapped_cosine, target_cosine] = new.each_ref().map(|cosines| {
            let place = cosines.len().checked_sub(passed + 1).filter(|_| passed > 0)?;
            Some(f64::from(*cosines.clone().select_nth_unstable_by(place, f32::total_cmp).1))
        });
        let agreement = cosine.map(|cut| {
            let both =
                old.iter().zip(&new[0]).filter(|(old, new)| passes(old) && f64::from(**new) > cut);
            both.count() as f64 / passed as f64
        });
        let share = passed as f64 / old.len().max(1) as f64;
        CosineThreshold { threshold, share, cosine, mapped_cosine, target_cosine, agreement }
    };
    thresholds.iter().map(row).collect()
}

//! What confidence rests on, and what it can be used for.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Words that were translated by a map that had not seen them.
    pub words: usize,
    pub folds: usize,
    /// `seed pairs`, or `built-in weights` when there were too few of those.
    pub basis: String,
    pub spelling: bool,
    pub frequency: bool,
    /// The row that 99% of those words come before.
    pub rarest_row: u32,
    /// Their P@1 as retrieved, and as the re-ranker would order them.
    pub precision_before: Option<f64>,
    pub precision_after: Option<f64>,
}

impl Calibration {
    pub fn describe(&self) -> String {
        match self.words {
            0 => format!("{}, for want of seed pairs", self.basis),
            words => {
                format!("{words} held-out words of the {}, in {} folds", self.basis, self.folds)
            }
        }
    }
}

/// The lowest confidence to keep so that the mean of those kept, which is their expected
/// precision, reaches `precision`. There is none if not even the best reaches it.
pub fn cut_for_precision(confidences: &[f32], precision: f64) -> Option<f32> {
    let mut sorted = confidences.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let mut surplus = 0.0;
    let enough = |equal: &&[f32]| {
        surplus += (f64::from(equal[0]) - precision) * equal.len() as f64;
        surplus >= 0.0
    };
    sorted.chunk_by(|a, b| a == b).take_while(enough).last().map(|equal| equal[0])
}

//! What confidence rests on, and what it can be used for.

use lexmap_core::sorting::Arrange;
use serde::{Deserialize, Serialize};

/// A higher trust is an ordinary correction, and not worth a word.
const POOR: f64 = 0.75;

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
    /// The factor by which a poor alignment lowers every confidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trust: Option<f64>,
    /// A frequent word's confidence allows for the synonyms that the seeds leave out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub synonyms: bool,
    /// For each source of evidence that the seeds could not weigh, the chance that it is right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reliabilities: Vec<f32>,
}

impl Calibration {
    /// The held-out words' P@1 in the order that the run gives them.
    pub fn precision(&self, reorders: bool) -> Option<f64> {
        if reorders { self.precision_after } else { self.precision_before }
    }

    pub fn describe(&self) -> String {
        let basis = match self.words {
            0 => format!("{}, for want of seed pairs", self.basis),
            words => {
                format!("{words} held-out words of the {}, in {} folds", self.basis, self.folds)
            }
        };
        match self.trust.filter(|&trust| trust < POOR) {
            Some(trust) => {
                format!("{basis}, and lowered to {:.0}% for a poor alignment", 100.0 * trust)
            }
            None => basis,
        }
    }
}

/// The lowest confidence to keep so that the mean of those kept, which is their expected
/// precision, reaches `precision`. There is none if not even the best reaches it.
pub fn cut_for_precision(confidences: &[f32], precision: f64) -> Option<f32> {
    let mut sorted = confidences.to_vec();
    sorted.arrange_by(|a, b| b.total_cmp(a));
    let mut surplus = 0.0;
    let enough = |equal: &&[f32]| {
        surplus += (f64::from(equal[0]) - precision) * equal.len() as f64;
        surplus >= 0.0
    };
    sorted.chunk_by(|a, b| a == b).take_while(enough).last().map(|equal| equal[0])
}

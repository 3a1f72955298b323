//! One pair of an exported dictionary.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct ExportRow<'a> {
    pub source: &'a str,
    /// Counted from 1.
    pub rank: usize,
    pub target: &'a str,
    /// A known pair whose words have no vectors has no cosine and no score.
    pub cosine: Option<f32>,
    pub score: Option<f32>,
    pub confidence: Option<f32>,
    /// `seed`, `review` or `induced`.
    pub origin: &'a str,
}

impl ExportRow<'_> {
    /// The cosine, the score and the confidence, in the order of their columns.
    pub(super) fn figures(&self) -> [Option<f32>; 3] {
        [self.cosine, self.score, self.confidence]
    }
}

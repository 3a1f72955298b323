//! A translation on its way into an entry.

use lexmap_learn::glossary::PairOrigin;
use lexmap_learn::space::WordId;

#[derive(Clone)]
pub(crate) struct Proposal {
    pub word: String,
    pub id: WordId,
    /// The rows of the two forms that the model found it by.
    pub rows: [Option<u32>; 2],
    pub cosine: f32,
    pub score: f32,
    pub confidence: Option<f32>,
    pub origin: PairOrigin,
    /// What its grammar takes from its score, where candidates are ordered by that.
    pub handicap: f32,
}

impl Proposal {
    pub fn is_known(&self) -> bool {
        self.origin != PairOrigin::Induced
    }
}

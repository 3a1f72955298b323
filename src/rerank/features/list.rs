//! One word's shortlist, with what several groups of features need to know about it.

use hashbrown::HashMap;

use crate::linalg;
use crate::rerank::known::KnownPairs;
use crate::search::Hit;
use crate::space::{Mapped, Query};

/// The scale of the soft maxima over cosines.
pub(super) const SHARPNESS: f32 = 20.0;

/// What stays the same from one word to the next.
pub(super) struct Context {
    pub source: Mapped,
    pub target: Mapped,
    pub known: KnownPairs,
    /// The known translations of each source row.
    pub targets_of: HashMap<u32, Vec<u32>>,
    /// Whether a word's place in its file may stand for its frequency.
    pub frequency: bool,
}

pub(super) struct List<'a> {
    pub context: &'a Context,
    /// The word's place in its batch.
    pub number: usize,
    pub query: &'a Query,
    /// The word's vector, at unit length.
    pub vector: Vec<f32>,
    pub candidates: Vec<Listed>,
}

/// A candidate on a shortlist.
pub(super) struct Listed {
    /// Its place in the retrieval's order, from 0.
    pub place: usize,
    pub row: u32,
    pub cosine: f32,
    /// Its vector, at unit length.
    pub vector: Vec<f32>,
    /// Its mean cosine to its nearest source words.
    pub hubness: f32,
    /// Those source words, nearest first, without the word that is being translated.
    pub rivals: Vec<Hit>,
}

pub(super) fn unit(vector: &[f32]) -> Vec<f32> {
    let mut vector = vector.to_vec();
    linalg::make_unit(&mut vector);
    vector
}

/// The logarithm of a frequency rank, damped among the first few words.
pub(crate) fn rarity(row: u32) -> f32 {
    (row as f32 + 200.0).ln()
}

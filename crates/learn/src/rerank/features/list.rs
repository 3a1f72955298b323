//! One word's shortlist, with what several groups of features need to know about it.

use hashbrown::HashMap;
use lexmap_linalg as linalg;
use lexmap_search::Hit;
use ndarray::{Array2, ArrayView2};

use crate::rerank::evidence::Evidence;
use crate::rerank::known::KnownPairs;
use crate::space::rarity;
use crate::space::{Mapped, Query};

/// The scale of the soft maxima over cosines.
pub(super) const SHARPNESS: f32 = 20.0;
/// How many of a candidate's nearest sources are looked at.
pub(super) const RIVALS: usize = 10;
/// Where evidence is withheld, it is from one word in this many.
const WITHHELD: u32 = 7;

pub(super) fn is_withheld(row: u32) -> bool {
    row.is_multiple_of(WITHHELD)
}

/// What stays the same from one word to the next.
pub(super) struct FeatureContext {
    pub source: Mapped,
    pub target: Mapped,
    pub known: KnownPairs,
    /// The known translations of each source row.
    pub targets_of: HashMap<u32, Vec<u32>>,
    /// Whether a word's place in its file may stand for its frequency.
    pub frequency: bool,
    pub evidence: Vec<Evidence>,
    pub withholds: bool,
}

impl FeatureContext {
    /// The row that outside evidence is asked about for this word.
    pub fn evidence_row(&self, query: &Query) -> Option<u32> {
        query.row.filter(|row| !(self.withholds && is_withheld(*row)))
    }
}

pub(super) struct List<'a> {
    pub context: &'a FeatureContext,
    /// The word's place in its batch.
    pub number: usize,
    pub query: &'a Query,
    /// The word's vector, at unit length.
    pub vector: Vec<f32>,
    pub candidates: Vec<Listed<'a>>,
    /// The candidates' vectors, at unit length.
    pub vectors: &'a Array2<f32>,
}

impl List<'_> {
    /// For each candidate in turn, its inner products with the rows of `others`.
    pub fn products(&self, others: ArrayView2<f32>) -> Vec<f32> {
        let mut products = vec![0.0; self.vectors.nrows() * others.nrows()];
        linalg::product_into(&mut products, self.vectors.view(), others.t());
        products
    }

    /// The word's known translations.
    pub fn own_targets(&self) -> &[u32] {
        self.query.row.and_then(|row| self.context.targets_of.get(&row)).map_or(&[], |rows| rows)
    }

    /// The word's [`rarity`]. One without a row is rarer than any that has one.
    pub fn rarity(&self) -> f32 {
        rarity(self.query.row.unwrap_or(self.context.source.vocabulary.len() as u32))
    }
}

/// A candidate on a shortlist.
pub(super) struct Listed<'a> {
    /// Its place in the retrieval's order, from 0.
    pub place: usize,
    pub row: u32,
    /// The [`rarity`] of that row.
    pub rarity: f32,
    pub cosine: f32,
    /// Its vector, at unit length.
    pub vector: &'a [f32],
    /// Its mean cosine to its nearest source words.
    pub hubness: f32,
    /// Its share of a softmax over the list's CSLS scores.
    pub share: f32,
    /// Those source words, nearest first.
    pub nearest: &'a [Hit],
    /// The row of the word that is being translated.
    pub word: Option<u32>,
}

impl Listed<'_> {
    /// Its nearest source words other than the one that is being translated.
    pub fn rivals(&self) -> impl Iterator<Item = &Hit> {
        self.nearest.iter().filter(|hit| Some(hit.row) != self.word)
    }
}

//! A word and one of its translations, as programs get them.

use lexmap_core::details::Details;
use lexmap_learn::glossary::PairOrigin;
use serde::Serialize;

use crate::proposal::Proposal;

/// A word and one candidate for its translation.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The word that was translated.
    pub source: String,
    /// The candidate's place among that word's, from 1, before any fell below a threshold or a cut.
    pub rank: usize,
    /// The candidate. In a book, it is empty for a headword that has none.
    pub target: String,
    /// The cosine between the two in the shared space. It is NaN, and so is `score`, for a
    /// seed or a correction that lacks a vector.
    pub cosine: f32,
    /// What the run's retrieval gave it; higher is better.
    pub score: f32,
    /// The estimated probability that it is right, which is 1 where a person has said so.
    pub confidence: Option<f32>,
    /// Who vouches for it.
    pub origin: PairOrigin,
    /// Its grammar, what people have noted, and its examples.
    #[serde(flatten)]
    pub details: Details,
    #[serde(skip)]
    pub(crate) is_noted: bool,
}

impl Pair {
    pub(crate) fn new(source: &str, rank: usize, proposal: Proposal) -> Self {
        let Proposal { word, cosine, score, confidence, origin, .. } = proposal;
        Self { rank, target: word, cosine, score, confidence, origin, ..Self::bare(source, "") }
    }

    pub(crate) fn words(&self) -> [String; 2] {
        [self.source.clone(), self.target.clone()]
    }

    /// A pair that the model has not ranked.
    pub(crate) fn bare(source: &str, target: &str) -> Self {
        let (source, target, origin) = (source.to_owned(), target.to_owned(), PairOrigin::Induced);
        Self {
            source,
            rank: 1,
            target,
            cosine: f32::NAN,
            score: f32::NAN,
            confidence: None,
            origin,
            details: Details::default(),
            is_noted: false,
        }
    }
}

//! What a user knows about word pairs from outside the two spaces.

mod pairs;
mod vectors;

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_mapping::RowPair;
use ndarray::Array2;

use self::pairs::ScoredPairs;
use self::vectors::AlignedVectors;
use crate::text::TextLinks;

/// How many of a source's best translations of a word join its shortlist.
const SUGGESTIONS: usize = 5;

/// One source of evidence, by rows of the run's vocabularies. Cloning shares the memory.
#[derive(Clone)]
pub enum Evidence {
    Pairs(Arc<ScoredPairs>),
    Vectors(Arc<AlignedVectors>),
    /// It has features of its own, and is the first source where there is one.
    Text(Arc<TextLinks>),
}

/// What a source says of one pair.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Opinion {
    /// At most 1, and higher is better.
    pub score: f32,
    /// The pair's share of the source word's translations, and of the target word's.
    pub shares: [f32; 2],
}

impl Evidence {
    /// Scores may be on any scale, as long as higher is better. Of a repeated pair the best holds.
    pub fn of_pairs(pairs: Vec<(RowPair, f32)>) -> Self {
        Self::Pairs(Arc::new(ScoredPairs::new(pairs)))
    }

    /// Takes each side's rows in rising order, with their vectors in one shared space.
    pub fn of_vectors(sides: [(Vec<u32>, Array2<f32>); 2]) -> Result<Self> {
        Ok(Self::Vectors(Arc::new(AlignedVectors::reduced(sides)?)))
    }

    pub fn text_among(sources: &[Self]) -> Option<&Arc<TextLinks>> {
        if let Some(Self::Text(text)) = sources.first() { Some(text) } else { None }
    }

    /// The same evidence, for translating the other way.
    pub fn reversed(&self) -> Self {
        match self {
            Self::Pairs(pairs) => {
                Self::of_pairs(pairs.scored().map(|((x, y), score)| ((y, x), score)).collect())
            }
            Self::Vectors(vectors) => Self::Vectors(Arc::new(vectors.reversed())),
            Self::Text(text) => Self::Text(Arc::new(text.reversed())),
        }
    }

    /// Whether the source says anything about this word.
    pub fn covers(&self, source: u32) -> bool {
        match self {
            Self::Pairs(pairs) => !pairs.best(source).is_empty(),
            Self::Vectors(vectors) => vectors.covers(source),
            Self::Text(text) => text.count(0, source) > 0.0,
        }
    }

    /// The share that the `answers` get beside the source's own `best` translations of the word.
    pub(super) fn share_of(&self, source: u32, answers: &[u32], best: &[u32]) -> f32 {
        let rows: Vec<u32> = answers
            .iter()
            .chain(best.iter().filter(|row| !answers.contains(row)))
            .copied()
            .collect();
        self.opinions(source, &rows)[..answers.len()]
            .iter()
            .flatten()
            .map(|opinion| opinion.shares[0])
            .sum()
    }

    pub(super) fn opinions(&self, source: u32, targets: &[u32]) -> Vec<Option<Opinion>> {
        match self {
            Self::Pairs(pairs) => targets.iter().map(|&row| pairs.opinion((source, row))).collect(),
            Self::Vectors(vectors) => vectors.opinions(source, targets),
            Self::Text(_) => vec![None; targets.len()],
        }
    }

    /// The score of a candidate that the source says nothing about, beside the others' `scores`. A
    /// table leaves out the pairs that it thinks poor, but a missing vector says nothing.
    pub(super) fn neutral(&self, scores: &[f32]) -> f32 {
        match self {
            Self::Pairs(_) | Self::Text(_) => 0.0,
            Self::Vectors(_) => scores.iter().sum::<f32>() / scores.len().max(1) as f32,
        }
    }

    /// The source's own best translations of each word.
    pub(crate) fn suggestions(
        &self,
        sources: &[Option<u32>],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<u32>>> {
        match self {
            Self::Pairs(pairs) => Ok(sources
                .iter()
                .map(|row| row.map_or(Vec::new(), |row| pairs.best(row)))
                .collect()),
            Self::Vectors(vectors) => vectors.nearest(sources, progress),
            Self::Text(text) => {
                let best = |row| {
                    text.supports(row).into_iter().take(2 * SUGGESTIONS).map(|support| support.row)
                };
                Ok(parallel::map(sources.len(), |n| {
                    sources[n].iter().copied().flat_map(best).collect()
                }))
            }
        }
    }

    pub fn save(&self, store: &mut Store, name: &str) {
        match self {
            Self::Pairs(pairs) => pairs.save(store, name),
            Self::Vectors(vectors) => vectors.save(store, name),
            Self::Text(text) => text.save(store, name),
        }
    }

    pub fn load(store: &Store, name: &str) -> Result<Self> {
        if let Some(text) = TextLinks::load(store, name)? {
            return Ok(Self::Text(Arc::new(text)));
        }
        Ok(match ScoredPairs::load(store, name)? {
            Some(pairs) => Self::Pairs(Arc::new(pairs)),
            None => Self::Vectors(Arc::new(AlignedVectors::load(store, name)?)),
        })
    }
}

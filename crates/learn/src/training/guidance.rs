//! Rounds of self-learning in which the built-in re-ranker chooses the pairs, after Karan, Vulić,
//! Korhonen and Glavaš (ACL 2020). A map's own matches drift to the inflected forms around a
//! translation, and each round then confirms them.

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_mapping::{Map, RowPair};
use lexmap_search::Retrieval;

use super::recipe::Recipe;
use super::seeds::Seeds;
use super::translator::Translator;
use crate::rerank::{Features, KnownPairs, Reranker, Shortlist, follow_frequency};
use crate::space::{Mapped, Space};

/// At most this many of the first source words are translated, among six times as many targets.
const MOST_WORDS: usize = 15_000;
const TARGETS_PER_WORD: usize = 6;
const SHORTLIST: Shortlist = Shortlist { retrieved: 20, frequent: 0, suggested: true };
/// The confidence from which a pair helps to fit the map, and from which a re-ranker hears of it.
pub(super) const SURE: f32 = 0.3;
pub(super) const LIKELY: f32 = 0.2;

/// A source row's best translation, with its confidence.
pub(super) type Rated = (RowPair, f32);

/// Translates the first source words among the first target words, more cheaply than a run does.
pub(super) struct Guide<'a> {
    recipe: &'a Recipe,
    spaces: [&'a Space; 2],
    /// How many source words are translated.
    pub words: usize,
}

impl<'a> Guide<'a> {
    pub fn new(recipe: &'a Recipe, spaces: [&'a Space; 2]) -> Self {
        let asked = recipe.self_learning.clone().unwrap_or_default().vocabulary;
        Self { recipe, spaces, words: asked.min(MOST_WORDS).min(spaces[0].vectors.nrows()) }
    }

    /// The features, and as much of each space as they look at.
    pub fn prepare(&self, map: &Map, mut known: KnownPairs) -> Result<(Features, [Mapped; 2])> {
        let targets = self.words * TARGETS_PER_WORD;
        let mapped = [
            Mapped::head_of(self.spaces[0], &map.source, self.words)?,
            Mapped::head_of(self.spaces[1], &map.target, targets)?,
        ];
        known.retain(|&(x, y)| (x as usize) < self.words && (y as usize) < targets);
        let mut switches = self.recipe.switches();
        switches.frequency &= follow_frequency(&known.all());
        Ok((Features::new(switches.groups(), known, SHORTLIST), mapped))
    }

    /// Rates the best translation of each of the `rows` that no reviewer has rejected.
    pub fn rate(
        &self,
        rows: &[u32],
        map: &Map,
        known: KnownPairs,
        seeds: &Seeds,
        progress: &dyn Progress,
    ) -> Result<Vec<Rated>> {
        let pairs = known.all();
        let (features, mapped) = self.prepare(map, known)?;
        let vocabularies = self.spaces.map(|space| &*space.vocabulary);
        let reranker = Reranker::built_in(features, true, vocabularies, &pairs)?;
        let mut translator = Translator::new(Retrieval::COSINE, mapped, Some(Arc::new(reranker)))?;
        let rankings = translator.translate_rows(rows, 1, progress)?;
        let best = rows.iter().zip(rankings).filter_map(|(&row, ranking)| {
            let first = ranking.candidates.first()?;
            Some(((row, first.row), first.confidence?))
        });
        Ok(best.filter(|(pair, _)| !seeds.is_rejected(pair)).collect())
    }
}

/// The pairs that are at least so sure.
pub(super) fn at_least(least: f32, rated: &[Rated]) -> Vec<Rated> {
    rated.iter().filter(|(_, confidence)| *confidence >= least).copied().collect()
}

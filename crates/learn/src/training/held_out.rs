//! Words that a map has not seen, taken through it to learn how well it does.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_mapping::Map;
use lexmap_search::Ranking;

use super::seeds::Word;
use super::translator::Translator;
use crate::space::{Queries, Space};

pub struct HeldOut<'a> {
    words: &'a [Word],
    pub queries: Queries,
}

impl<'a> HeldOut<'a> {
    pub fn new(words: &'a [Word], source: &Space, map: &Map) -> Result<Self> {
        let rows: Vec<u32> = words.iter().map(|word| word.row).collect();
        Ok(Self { words, queries: Queries::mapping(source, &map.source, &rows)? })
    }

    /// The place, from 0, of each word's first right candidate, if it is among the `k` best.
    pub fn places(
        &self,
        translator: &mut Translator,
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<usize>>> {
        let rankings = translator.translate(&self.queries, k, progress)?;
        Ok(self.marks(&rankings).map(|right| right.iter().position(|&right| right)).collect())
    }

    /// Whether each of each word's candidates is right.
    pub fn marks(&self, rankings: &[Ranking]) -> impl Iterator<Item = Vec<bool>> {
        self.words.iter().zip(rankings).map(|(word, ranking)| {
            ranking.candidates.iter().map(|found| word.answers.contains(&found.row)).collect()
        })
    }
}

//! Ranking typed words in either direction, with hubness measured when first needed.

use std::sync::Arc;

use ndarray::{Array2, Ix1, aview1};

use super::confidence::MaybeJudge;
use super::vectors::Stage;
use super::{Run, Side, cache};
use crate::error::Result;
use crate::lexicon::{Judge, Query, Shared, Translator};
use crate::progress::Progress;
use crate::search::Ranking;
use crate::store::Store;

/// What is kept for translating from one side.
pub(super) struct Direction {
    /// The model's own judge.
    pub trained: Option<Arc<Judge>>,
    /// One made when first needed.
    pub late: Option<MaybeJudge>,
    /// One that only reorders, for when none can be trained.
    pub built_in: Option<Arc<Judge>>,
    /// Without a judge, and with one.
    translators: [Option<Translator>; 2],
    /// The user has been told that there can be no judge.
    pub warned: bool,
}

impl Direction {
    pub fn new(trained: Option<Arc<Judge>>) -> Self {
        Self { trained, late: None, built_in: None, translators: [None, None], warned: false }
    }

    /// Drops whatever was made from the vectors.
    pub fn forget(&mut self) {
        *self = Self::new(self.trained.take());
    }
}

/// Words in the shared space.
pub(super) struct Located {
    /// The place of each among the words that were asked for, and its row unless it was built
    /// from n-grams.
    pub found: Vec<(usize, Option<u32>)>,
    pub vectors: Array2<f32>,
}

pub(super) struct Ranked {
    /// `None` for a word built from n-grams.
    pub row: Option<u32>,
    pub ranking: Ranking,
}

impl Run {
    pub(super) fn vectors(
        &mut self,
        side: Side,
        stage: Stage,
        progress: &dyn Progress,
    ) -> Result<Shared> {
        self.languages[side as usize].vectors(stage, side, &self.cache, progress)
    }

    /// The mapped vectors of the side that is translated from, and of the other.
    pub(super) fn mapped(&mut self, from: Side, progress: &dyn Progress) -> Result<[Shared; 2]> {
        let first = self.vectors(from, Stage::Mapped, progress)?;
        Ok([first, self.vectors(from.other(), Stage::Mapped, progress)?])
    }

    /// Those of the words that have a vector, in order.
    pub(super) fn locate(
        &mut self,
        side: Side,
        words: &[&str],
        progress: &dyn Progress,
    ) -> Result<Located> {
        let space = self.vectors(side, Stage::Mapped, progress)?;
        let mut vectors = Array2::zeros((words.len(), space.vectors.dimension()));
        let mut found = Vec::new();
        let language = &mut self.languages[side as usize];
        for (place, word) in words.iter().enumerate() {
            let row = space.vocabulary.find(word, self.matching);
            let mut slot = vectors.row_mut(found.len());
            if let Some(row) = row {
                slot.assign(&aview1(space.vectors.row(row)));
            } else {
                let subwords = language.subwords(side, &self.cache, progress)?;
                let Some(raw) = subwords.and_then(|ngrams| ngrams.vector(word)) else { continue };
                let raw = aview1(&raw).insert_axis(ndarray::Axis(0)).to_owned();
                slot.assign(&language.saved.transform.apply(raw)?.row(0));
            }
            found.push((place, row));
        }
        vectors.slice_collapse(ndarray::s![..found.len(), ..]);
        Ok(Located { found, vectors })
    }

    /// Each word's `k` best candidates, or `None` if it has no vector.
    pub(super) fn rank(
        &mut self,
        from: Side,
        words: &[&str],
        k: usize,
        judge: Option<Arc<Judge>>,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Ranked>>> {
        let Located { found, vectors } = self.locate(from, words, progress)?;
        let mut ranked: Vec<Option<Ranked>> = words.iter().map(|_| None).collect();
        if found.is_empty() {
            return Ok(ranked);
        }
        let translator = self.translator(from, judge, progress)?;
        let vocabulary = translator.source.vocabulary.clone();
        let query = |&(place, row): &(usize, Option<u32>)| Query {
            word: row.map_or(words[place], |row| vocabulary.word(row)),
            row,
        };
        let queries: Vec<Query> = found.iter().map(query).collect();
        let k = k.min(translator.target.vocabulary.len());
        let rankings = translator.translate(&queries, vectors.view(), k, progress)?;
        for (&(place, row), ranking) in found.iter().zip(rankings) {
            ranked[place] = Some(Ranked { row, ranking });
        }
        Ok(ranked)
    }

    pub(super) fn translator(
        &mut self,
        from: Side,
        judge: Option<Arc<Judge>>,
        progress: &dyn Progress,
    ) -> Result<&mut Translator> {
        let slot = usize::from(judge.is_some());
        let translator = match self.directions[from as usize].translators[slot].take() {
            Some(translator) => translator,
            None => self.new_translator(from, judge, progress)?,
        };
        Ok(self.directions[from as usize].translators[slot].insert(translator))
    }

    fn new_translator(
        &mut self,
        from: Side,
        judge: Option<Arc<Judge>>,
        progress: &dyn Progress,
    ) -> Result<Translator> {
        let [source, target] = self.mapped(from, progress)?;
        let retrieval = self.recipe.retrieval();
        if let Some(warning) = judge.as_ref().and_then(|judge| judge.calibration.failure()) {
            progress.warn(&warning);
        }
        let mut translator = Translator::new(retrieval, source, target, judge);
        if retrieval.needs_sources() {
            let key = cache::key(&("hubness", self.identities(from), retrieval));
            match self.cache.store(&key).and_then(|store| store.get::<Ix1>("hubness").ok()) {
                Some(hubness) => translator.retriever.restore_hubness(hubness.to_vec()),
                None => {
                    let mut store = Store::default();
                    store.put("hubness", aview1(translator.retriever.hubness(progress)?));
                    self.cache.put_store(&key, &store, progress);
                }
            }
        }
        Ok(translator)
    }

    pub(super) fn identities(&self, from: Side) -> [String; 2] {
        [from, from.other()].map(|side| self.language(side).identity(Stage::Mapped))
    }
}

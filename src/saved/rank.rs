//! Ranking typed words in either direction, with hubness measured when first needed.

use std::sync::Arc;

use ndarray::{Ix1, aview1};

use super::editor::Ranked;
use super::vectors::Stage;
use super::{Run, cache};
use crate::error::Result;
use crate::io::store::Store;
use crate::lexicon::{Translator, calibration_failure};
use crate::progress::Progress;
use crate::rerank::Reranker;
use crate::space::{Mapped, Queries, Query, Side};

/// Longer lists of candidates would crowd the vectors out of the cache.
const MOST_CACHED: usize = 48;

impl Run {
    pub(super) fn vectors(
        &mut self,
        side: Side,
        stage: Stage,
        progress: &dyn Progress,
    ) -> Result<Mapped> {
        self.languages[side as usize].vectors(stage, side, &self.cache, progress)
    }

    /// The mapped vectors of the side that is translated from, and of the other.
    pub(super) fn mapped(&mut self, from: Side, progress: &dyn Progress) -> Result<[Mapped; 2]> {
        let first = self.vectors(from, Stage::Mapped, progress)?;
        Ok([first, self.vectors(from.other(), Stage::Mapped, progress)?])
    }

    /// Those of the words that have a vector, in order.
    pub(super) fn locate(
        &mut self,
        side: Side,
        words: &[&str],
        progress: &dyn Progress,
    ) -> Result<Queries> {
        let space = self.vectors(side, Stage::Mapped, progress)?;
        let language = &mut self.languages[side as usize];
        let from_ngrams = |word: &str| {
            let ngrams = language.subwords(side, &self.cache, progress)?;
            language.saved.transform.of_ngrams(ngrams.as_deref(), word)
        };
        let of_rows = |rows: &[u32]| Ok(Queries::of_mapped(&space, rows));
        Queries::find(words, &space.vocabulary, self.matching, of_rows, from_ngrams)
    }

    /// Each word's `k` best candidates, or `None` if it has no vector.
    pub(super) fn rank(
        &mut self,
        from: Side,
        words: &[&str],
        k: usize,
        reranker: Option<Arc<Reranker>>,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Ranked>>> {
        let queries = self.locate(from, words, progress)?;
        let mut ranked: Vec<Option<Ranked>> = words.iter().map(|_| None).collect();
        if queries.words.is_empty() {
            return Ok(ranked);
        }
        let translator = self.translator(from, reranker, progress)?;
        let k = k.min(translator.target.vocabulary.len());
        let rankings = translator.translate(&queries, k, progress)?;
        for (&Query { place, row, .. }, ranking) in queries.words.iter().zip(rankings) {
            ranked[place] = Some(Ranked { row, ranking });
        }
        Ok(ranked)
    }

    /// As [`Self::rank`], but a re-ranker's work is kept for the next command.
    pub(super) fn rank_cached(
        &mut self,
        from: Side,
        words: &[&str],
        k: usize,
        reranker: Option<Arc<Reranker>>,
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Ranked>>> {
        if words.is_empty() || reranker.is_none() || k > MOST_CACHED {
            return self.rank(from, words, k, reranker, progress);
        }
        let model = (&self.checksum, self.identities(from));
        let key = cache::key(&("rankings", model, words, k));
        if let Some(ranked) =
            self.cache.blob(&key).and_then(|blob| serde_json::from_slice(blob.bytes()).ok())
        {
            return Ok(ranked);
        }
        let ranked = self.rank(from, words, k, reranker, progress)?;
        self.cache.put_blob(&key, &serde_json::to_vec(&ranked).unwrap_or_default(), progress);
        Ok(ranked)
    }

    pub(super) fn translator(
        &mut self,
        from: Side,
        reranker: Option<Arc<Reranker>>,
        progress: &dyn Progress,
    ) -> Result<&mut Translator> {
        let slot = usize::from(reranker.is_some());
        let translator = match self.directions[from as usize].translators[slot].take() {
            Some(translator) => translator,
            None => self.new_translator(from, reranker, progress)?,
        };
        Ok(self.directions[from as usize].translators[slot].insert(translator))
    }

    fn new_translator(
        &mut self,
        from: Side,
        reranker: Option<Arc<Reranker>>,
        progress: &dyn Progress,
    ) -> Result<Translator> {
        let spaces = self.mapped(from, progress)?;
        let retrieval = self.recipe.retrieval();
        if let Some(warning) =
            reranker.as_ref().and_then(|reranker| calibration_failure(&reranker.calibration))
        {
            progress.warn(&warning);
        }
        let mut translator = Translator::new(retrieval, spaces, reranker)?;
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

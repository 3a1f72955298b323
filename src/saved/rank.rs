//! Ranking typed words in either direction, with hubness measured when first needed.

use std::sync::Arc;

use ndarray::{Ix1, aview1};

use super::editor::Ranked;
use super::rankings::{MOST_KEPT, Rankings};
use super::vectors::Stage;
use super::{Run, cache};
use crate::error::Result;
use crate::io::store::Store;
use crate::lexicon::Translator;
use crate::progress::Progress;
use crate::rerank::Reranker;
use crate::space::{Mapped, Queries, Query, Side};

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
        let [own, other] = self.mapped(from, progress)?.map(|space| space.vocabulary);
        let (k, slot) = (k.min(other.len()), usize::from(reranker.is_some()));
        let kept =
            self.directions[from as usize].rankings[slot].as_ref().filter(|_| k <= MOST_KEPT);
        let recall = |word: &&str| {
            let (kept, row) = (kept?, own.find(word, self.matching)?);
            Some(Ranked { row: Some(row), ranking: kept.get(row, k)? })
        };
        let (mut ranked, keeps): (Vec<_>, _) = (words.iter().map(recall).collect(), kept.is_some());
        let new: Vec<usize> = (0..words.len()).filter(|&place| ranked[place].is_none()).collect();
        let asked: Vec<&str> = new.iter().map(|&place| words[place]).collect();
        let queries = self.locate(from, &asked, progress)?;
        if queries.words.is_empty() {
            return Ok(ranked);
        }
        // A re-ranker scores this many anyway, and filters or verdicts may come to need them.
        let scored = reranker.as_ref().filter(|_| keeps).map(|r| r.features.shortlist.retrieved);
        let depth = k.max(scored.unwrap_or(0));
        let rankings =
            self.translator(from, reranker, progress)?.translate(&queries, depth, progress)?;
        let mut kept = self.directions[from as usize].rankings[slot].as_mut().filter(|_| keeps);
        for (&Query { place, row, .. }, mut ranking) in queries.words.iter().zip(rankings) {
            if let (Some(kept), Some(row)) = (&mut kept, row) {
                kept.put(row, depth, &ranking);
            }
            ranking.candidates.truncate(k);
            ranked[new[place]] = Some(Ranked { row, ranking });
        }
        Ok(ranked)
    }

    /// From now on, [`Self::rank`] reuses what earlier commands have found, and adds to it.
    pub(super) fn keep_rankings(
        &mut self,
        from: Side,
        reranked: bool,
        progress: &dyn Progress,
    ) -> Result<()> {
        let rows = self.mapped(from, progress)?[0].vocabulary.len();
        let key = cache::key(&("rankings by row", &self.checksum, self.identities(from), reranked));
        self.directions[from as usize].rankings[usize::from(reranked)]
            .get_or_insert_with(|| Rankings::open(&self.cache, key, rows));
        Ok(())
    }

    pub(super) fn save_rankings(&mut self, progress: &dyn Progress) {
        let all = self.directions.iter_mut().flat_map(|direction| &mut direction.rankings);
        all.flatten().for_each(|rankings| rankings.save(&self.cache, progress));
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

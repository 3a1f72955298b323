//! Ranks target words for source words, with a re-ranker's order and confidence if there is one.

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_mapping::Projection;
use lexmap_search::{Ranking, Retrieval, Retriever};
use ndarray::Array2;

use crate::rerank::{Extractor, Reranker};
use crate::space::{Mapped, Queries, Query, Space};

pub struct Translator {
    pub source: Mapped,
    pub target: Mapped,
    pub retriever: Retriever<'static>,
    reranker: Option<(Arc<Reranker>, Extractor)>,
}

impl Translator {
    pub fn new(
        retrieval: Retrieval,
        [source, target]: [Mapped; 2],
        reranker: Option<Arc<Reranker>>,
    ) -> Result<Self> {
        let retriever = Retriever::new(retrieval, source.vectors.clone(), target.vectors.clone());
        let extractor = reranker.as_ref().map(|r| Extractor::new(&r.features, &source, &target));
        Ok(Self { reranker: reranker.zip(extractor.transpose()?), source, target, retriever })
    }

    /// Maps the spaces, in place where nothing else holds them. The source is mapped only if
    /// ranking looks beyond the queries.
    pub fn mapping(
        retrieval: Retrieval,
        [source, target]: [Space; 2],
        projections: [&Projection; 2],
        reranker: Option<Arc<Reranker>>,
    ) -> Result<Self> {
        let source = match retrieval.needs_sources() || reranker.is_some() {
            true => Mapped::of(source, projections[0])?,
            false => Mapped::head_of(&source, projections[0], 0)?,
        };
        Self::new(retrieval, [source, Mapped::of(target, projections[1])?], reranker)
    }

    pub fn translate_rows(
        &mut self,
        rows: &[u32],
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        self.translate(&Queries::of_mapped(&self.source, rows), k, progress)
    }

    pub fn translate(
        &mut self,
        queries: &Queries,
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        let Some((reranker, extractor)) = &mut self.reranker else {
            return self.retriever.rank(queries.vectors.view(), k, progress);
        };
        let rerank = |query: &Query, ranking: &mut Ranking, features: Array2<f32>| {
            reranker.apply(ranking, features.view(), query.row);
            ranking.candidates.truncate(k);
        };
        Ok(extractor.extract_with(queries, &mut self.retriever, k, &rerank, progress)?.0)
    }
}

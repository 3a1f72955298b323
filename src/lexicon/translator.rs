//! Ranks target words for source words, with a judge's order and confidence if there is one.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::Shared;
use super::judge::{Evidence, Judge};
use crate::error::Result;
use crate::progress::Progress;
use crate::search::{Ranking, Retrieval, Retriever};

/// A source word to translate. It has no row if its vector was built from subwords.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Query<'a> {
    pub word: &'a str,
    pub row: Option<u32>,
}

pub(crate) struct Translator {
    pub source: Shared,
    pub target: Shared,
    pub retriever: Retriever<'static>,
    judge: Option<(Arc<Judge>, Evidence)>,
}

impl Translator {
    pub fn new(
        retrieval: Retrieval,
        source: Shared,
        target: Shared,
        judge: Option<Arc<Judge>>,
    ) -> Self {
        let retriever = Retriever::new(retrieval, source.vectors.clone(), target.vectors.clone());
        let judge = judge.map(|judge| {
            let evidence = judge.evidence(&source, &target);
            (judge, evidence)
        });
        Self { source, target, retriever, judge }
    }

    pub fn translate_rows(
        &mut self,
        rows: &[u32],
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        let vocabulary = self.source.vocabulary.clone();
        let query = |&row: &u32| Query { word: vocabulary.word(row), row: Some(row) };
        let queries: Vec<Query> = rows.iter().map(query).collect();
        self.translate(&queries, self.source.vectors.gather(rows).view(), k, progress)
    }

    /// `vectors` are the queries' vectors in the shared space.
    pub fn translate(
        &mut self,
        queries: &[Query],
        vectors: ArrayView2<f32>,
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        let Some((judge, evidence)) = &mut self.judge else {
            return self.retriever.rank(vectors, k, progress);
        };
        let mut rankings = self.retriever.rank(vectors, k.max(judge.depth()), progress)?;
        judge.review(evidence, queries, vectors, &mut rankings, progress)?;
        rankings.iter_mut().for_each(|ranking| ranking.candidates.truncate(k));
        Ok(rankings)
    }
}

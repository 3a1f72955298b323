//! A whole model, and the reader of each format version.

use std::path::Path;
use std::sync::Arc;

use super::recipe::StoredRecipe;
use super::reranker::{load_reranker, save_reranker};
use super::side::ModelSide;
use crate::embeddings::Match;
use crate::error::Result;
use crate::io::store::Store;
use crate::lexicon::{Glossary, Recipe, Seeds};
use crate::rerank::Reranker;

/// Format 2 adds probes, lemmas, the glossary and the re-ranker's groups with their tables. All else
/// is as in format 1, so one reader serves both: each part says what holds where it is missing.
const FORMAT: u32 = 2;

#[derive(Clone)]
pub(crate) struct Model {
    pub source: ModelSide,
    pub target: ModelSide,
    pub recipe: Recipe,
    pub matching: Match,
    pub seeds: Seeds,
    /// Format 1 has none, and knows its seeds only by their rows.
    pub glossary: Option<Glossary>,
    pub reranker: Option<Arc<Reranker>>,
}

impl Model {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut store = Store::default();
        self.source.save(&mut store, "source");
        self.target.save(&mut store, "target");
        store.put_value("recipe", &StoredRecipe::from(self.recipe.clone()));
        store.put_value("match", &self.matching);
        store.put_value("seeds", &self.seeds);
        store.put_value("glossary", &self.glossary);
        self.reranker.iter().for_each(|reranker| save_reranker(reranker, &mut store));
        store.to_bytes(FORMAT)
    }

    /// Also returns a checksum, which identifies the model.
    pub fn read(path: &Path) -> Result<(Self, String)> {
        let store = Store::read(path, FORMAT)?;
        let model = Self {
            source: ModelSide::load(&store, "source")?,
            target: ModelSide::load(&store, "target")?,
            recipe: store.get_value::<StoredRecipe>("recipe")?.into(),
            matching: store.get_value("match")?,
            seeds: store.get_value("seeds")?,
            glossary: store.get_value("glossary")?,
            reranker: load_reranker(&store)?.map(Arc::new),
        };
        Ok((model, store.checksum()))
    }
}

//! A whole model.

use std::path::Path;
use std::sync::Arc;

use lexmap_align::Sentences;
use lexmap_core::error::Result;
use lexmap_core::store::Store;
use lexmap_core::vocabulary::Match;
use lexmap_learn::glossary::Glossary;
use lexmap_learn::rerank::Reranker;
use lexmap_learn::training::{Recipe, Seeds};

use crate::migration::{FORMAT, migrate};
use crate::recipe::StoredRecipe;
use crate::reranker::{load_reranker, save_reranker};
use crate::side::ModelSide;

#[derive(Clone)]
pub struct Model {
    pub source: ModelSide,
    pub target: ModelSide,
    pub recipe: Recipe,
    pub matching: Match,
    pub seeds: Seeds,
    pub glossary: Glossary,
    pub reranker: Option<Arc<Reranker>>,
    /// The examples from a translated text.
    pub sentences: Option<Arc<Sentences>>,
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
        if let Some(reranker) = &self.reranker {
            save_reranker(reranker, &mut store);
        }
        if let Some(sentences) = self.sentences.as_deref() {
            store.put_value("sentences", sentences);
        }
        store.to_bytes(FORMAT)
    }

    /// Also returns a checksum, which identifies the model.
    pub fn read(path: &Path) -> Result<(Self, String)> {
        let mut store = Store::read(path, FORMAT)?;
        let checksum = store.checksum();
        migrate(&mut store);
        let model = Self {
            source: ModelSide::load(&store, "source")?,
            target: ModelSide::load(&store, "target")?,
            recipe: store.get_value::<StoredRecipe>("recipe")?.into(),
            matching: store.get_value("match")?,
            seeds: store.get_value("seeds")?,
            glossary: store.get_value("glossary")?,
            reranker: load_reranker(&store)?.map(Arc::new),
            sentences: store.get_value::<Option<_>>("sentences")?.map(Arc::new),
        };
        Ok((model, checksum))
    }
}

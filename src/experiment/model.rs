//! model.safetensors: all that is needed to map a new vector and to judge its translations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::config::SpacePlan;
use crate::embeddings::Match;
use crate::error::Result;
use crate::lexicon::{Judge, Recipe, Seeds};
use crate::space::{Probes, Transform};
use crate::store::Store;

#[derive(Clone)]
pub(crate) struct Model {
    pub source: Side,
    pub target: Side,
    pub recipe: Recipe,
    pub matching: Match,
    pub seeds: Seeds,
    pub judge: Option<Arc<Judge>>,
}

/// One language: which vectors the model was trained on, and how they reach the shared space.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Side {
    pub plan: SpacePlan,
    /// From the run's folder, for when the two have moved together.
    pub relative_path: Option<PathBuf>,
    pub hash: Option<String>,
    pub words: usize,
    /// Tells a converted copy of the file from other vectors of the same shape.
    pub words_hash: String,
    pub dimension: usize,
    #[serde(skip)]
    pub transform: Transform,
    /// Models of version 0.1.0 have none.
    #[serde(skip)]
    pub probes: Option<Probes>,
}

impl Side {
    fn save(&self, store: &mut Store, name: &str) {
        store.put_value(name, self);
        self.transform.save(store, name);
        self.probes.iter().for_each(|probes| probes.save(store, &format!("{name}.probes")));
    }

    fn load(store: &Store, name: &str) -> Result<Self> {
        let (side, probes): (Self, _) = (store.get_value(name)?, format!("{name}.probes"));
        Ok(Self {
            transform: Transform::load(store, name, side.dimension)?,
            probes: store.has(&probes).then(|| Probes::load(store, &probes)).transpose()?,
            ..side
        })
    }
}

impl Model {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut store = Store::default();
        self.source.save(&mut store, "source");
        self.target.save(&mut store, "target");
        store.put_value("recipe", &self.recipe);
        store.put_value("match", &self.matching);
        store.put_value("seeds", &self.seeds);
        if let Some(judge) = &self.judge {
            judge.save(&mut store, "judge");
        }
        store.to_bytes()
    }

    /// Also returns a checksum, which identifies the model.
    pub fn read(path: &Path) -> Result<(Self, String)> {
        let store = Store::read(path)?;
        let judge = store.has("judge").then(|| Judge::load(&store, "judge")).transpose()?;
        let model = Self {
            source: Side::load(&store, "source")?,
            target: Side::load(&store, "target")?,
            recipe: store.get_value("recipe")?,
            matching: store.get_value("match")?,
            seeds: store.get_value("seeds")?,
            judge: judge.map(Arc::new),
        };
        Ok((model, store.checksum()))
    }
}

//! The recipe as it is stored. A saved run follows it again when it learns confidence later.
//!
//! The conversions name every field, so a new setting does not compile until it is decided what
//! old models get. A test of the migration does the same for the settings of the methods.

use lexmap_learn::training::{BuiltIn, Recipe, Rerank, SelfLearning};
use lexmap_mapping::Method;
use lexmap_search::Retrieval;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredRecipe {
    mapping: Method,
    keep_target: bool,
    self_learning: Option<StoredSelfLearning>,
    retrieval: Option<Retrieval>,
    rerank: Option<StoredSwitches>,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredSelfLearning {
    enabled: bool,
    rounds: usize,
    vocabulary: usize,
    stochastic: Option<bool>,
    keep_seeds: Option<bool>,
    spelling: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    guided_rounds: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredSwitches {
    /// Whether candidates are reordered.
    pub enabled: bool,
    pub spelling: bool,
    pub frequency: bool,
}

impl From<Recipe> for StoredRecipe {
    fn from(recipe: Recipe) -> Self {
        let Recipe { mapping, keep_target, self_learning, retrieval, rerank, seed, built_in: _ } =
            recipe;
        let self_learning = self_learning.map(|settings| {
            let SelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            } = settings;
            StoredSelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            }
        });
        let rerank = rerank.map(|Rerank { enabled, spelling, frequency }| StoredSwitches {
            enabled,
            spelling,
            frequency,
        });
        Self { mapping, keep_target, self_learning, retrieval, rerank, seed }
    }
}

impl From<StoredRecipe> for Recipe {
    fn from(stored: StoredRecipe) -> Self {
        let StoredRecipe { mapping, keep_target, self_learning, retrieval, rerank, seed } = stored;
        let self_learning = self_learning.map(|stored| {
            let StoredSelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            } = stored;
            SelfLearning {
                enabled,
                rounds,
                vocabulary,
                stochastic,
                keep_seeds,
                spelling,
                guided_rounds,
            }
        });
        let rerank = rerank.map(|StoredSwitches { enabled, spelling, frequency }| Rerank {
            enabled,
            spelling,
            frequency,
        });
        Self {
            mapping,
            keep_target,
            self_learning,
            retrieval,
            rerank,
            seed,
            built_in: BuiltIn::General,
        }
    }
}

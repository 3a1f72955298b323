//! model.safetensors: all that is needed to map a new vector and to rank its translations.
//!
//! What is stored has types of its own, apart from the config's. They have no defaults that can
//! change, so a setting that is added later never turns itself on for an old model.

mod file;
mod migration;
mod recipe;
mod reranker;
mod side;

pub use file::Model;
pub use reranker::{load_reranker, save_reranker};
pub use side::{ModelSide, VectorFile};

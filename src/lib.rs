//! Map one word-embedding space onto another.

pub mod cli;
mod config;
mod dictionary;
mod embeddings;
mod error;
mod evaluation;
mod experiment;
#[cfg(fuzzing)]
pub mod fuzzing;
mod input;
mod lexicon;
mod limits;
mod linalg;
mod mapping;
mod normalize;
mod output;
mod progress;
mod random;
mod report;
mod saved;
mod search;
mod store;
#[cfg(test)]
mod testing;

pub use config::Config;
pub use embeddings::{Embeddings, Format, ReadOptions};
pub use error::{Error, Result};
pub use ndarray;
pub use progress::{Progress, Silent};
pub use saved::{
    InduceOptions, Induced, Pair, Run, Side, Status, TranslateOptions, Translation, Vectors,
};
pub use search::{Hit, Metric, top_k};

//! Map one word-embedding space onto another.
//!
//! [`run`] carries out a [`Config`] and saves a folder, which [`Run`] opens to translate words,
//! induce a dictionary or map more vectors. [`Mapper`] fits the same methods to plain matrices,
//! [`Embeddings`] reads and writes vector files, and [`top_k`] is the exact search.
//!
//! Nothing outside [`cli`] prints. Long calls take a [`Progress`], which receives warnings and can
//! stop the work; [`Silent`] does neither.

mod api;
pub mod cli;
mod config;
mod dictionary;
mod download;
mod embeddings;
mod error;
mod evaluation;
mod experiment;
#[cfg(fuzzing)]
pub mod fuzzing;
mod io;
mod lexicon;
mod limits;
mod linalg;
mod mapping;
mod memory;
mod model;
mod normalize;
mod progress;
mod random;
mod report;
mod rerank;
mod saved;
mod search;
mod space;
#[cfg(test)]
mod testing;

pub use api::{Mapper, Results, run, run_with, sweep};
pub use config::Config;
pub use embeddings::{Embeddings, Format, ReadOptions};
pub use error::{Error, Result};
pub use evaluation::MeasuredPrecision;
pub use lexicon::PairOrigin;
pub use ndarray;
pub use progress::{Progress, Silent};
pub use saved::{
    Aim, InduceOptions, Induced, Pair, ReviewOptions, Run, Status, TranslateOptions, Translation,
    Vectors,
};
pub use search::{Hit, Metric, top_k};
pub use space::Side;

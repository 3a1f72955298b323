//! Map one word-embedding space onto another.
//!
//! [`run`] carries out a [`Config`] and saves a folder, which [`Run`] opens to translate words,
//! induce a dictionary or map more vectors. [`Mapper`] fits the same methods to plain matrices,
//! [`Embeddings`] reads and writes vector files, and [`top_k`] is the exact search.
//!
//! Nothing outside [`cli`] prints. Long calls take a [`Progress`], which receives warnings and can
//! stop the work; [`Silent`] does neither.

#![warn(missing_docs)]

mod api;
pub mod cli;
mod config;
mod experiment;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod report;

pub use api::{Mapper, Results, Run, convert, run, run_with, sweep};
pub use config::Config;
pub use lexmap_core::details::{Details, SentencePair};
pub use lexmap_core::error::{Error, Result};
pub use lexmap_core::progress::{Progress, Silent};
pub use lexmap_evaluation::{MeasuredPart, MeasuredPrecision};
pub use lexmap_learn::glossary::PairOrigin;
pub use lexmap_learn::space::Side;
pub use lexmap_saved::{
    Aim, InduceOptions, Induced, Pair, ReviewOptions, Status, TranslateOptions, Translation,
    Vectors,
};
/// ```
/// use lexmap::{Metric, Silent, ndarray::array, top_k};
///
/// let targets = array![[1.0, 0.0], [0.6, 0.8], [0.0, 1.0]];
/// let hits = top_k(array![[0.0, 2.0]].view(), targets.view(), 2, Metric::Cosine, &Silent)?;
/// assert_eq!([hits[0][0].row, hits[0][1].row], [2, 1]);
/// # Ok::<(), lexmap::Error>(())
/// ```
pub use lexmap_search::top_k;
pub use lexmap_search::{Hit, Metric};
pub use lexmap_vectors::{Embeddings, Format, ReadOptions};
pub use ndarray;

//! Map one word-embedding space onto another.

mod dictionary;
mod embeddings;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod input;
mod limits;
mod linalg;
mod mapping;
mod normalize;
mod output;
mod progress;
mod random;
mod search;
mod store;
#[cfg(test)]
mod testing;

pub use embeddings::{Embeddings, Format, ReadOptions};
pub use error::{Error, Result};
pub use ndarray;
pub use progress::{Progress, Silent};
pub use search::{Hit, Metric, top_k};

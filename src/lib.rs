//! Map one word-embedding space onto another.

mod error;
mod linalg;
mod mapping;
mod normalize;
mod progress;
mod random;
mod search;
mod store;
#[cfg(test)]
mod testing;

pub use error::{Error, Result};
pub use ndarray;
pub use progress::{Progress, Silent};
pub use search::{Hit, Metric, top_k};

//! Map one word-embedding space onto another.

mod error;
mod progress;

pub use error::{Error, Result};
pub use progress::{Progress, Silent};

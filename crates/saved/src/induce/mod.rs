//! Inducing a dictionary: many words, filtered down to the pairs worth keeping.

mod book;
mod export;
mod filters;
mod options;
mod stream;

pub use options::{InduceOptions, Induced};
pub use stream::{induce, induction};

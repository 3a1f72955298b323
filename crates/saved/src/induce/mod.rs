//! Inducing a dictionary: many words, filtered down to the pairs worth keeping.

mod export;
mod filters;
mod options;
mod stream;

pub use export::{export_format, write_pairs};
pub use options::{InduceOptions, Induced};
pub use stream::{induce, induction};

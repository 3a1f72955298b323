//! What the links of a translated text give to learning: evidence on pairs, and vectors.

mod forms;
mod links;
mod projection;
mod rows;

pub(crate) use links::Support;
pub use links::{RowLink, TextLinks};
pub use projection::fill_in;
pub use rows::TextRows;

//! The words of a space: their rows, their spellings and their order.

mod annotations;
mod folding;
mod lookup;
mod order;
mod suggestions;
mod variants;

pub use annotations::{bare, gender_of_article, is_annotation, without_brackets};
pub use folding::fold;
pub use lookup::{Match, Vocabulary};
pub use order::{is_alphabetical, warn_if_alphabetical};

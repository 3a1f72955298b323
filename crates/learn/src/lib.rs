//! From two spaces and some seeds to a map, a re-ranker and their confidence.

pub mod glossary;
pub mod rerank;
pub mod space;
pub mod text;
pub mod training;

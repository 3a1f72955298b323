//! The sheets on which a speaker judges translations.

pub(crate) mod answer;
mod edits;
pub(crate) mod neighbors;
mod pasted;
pub(crate) mod read;
pub(crate) mod row;
pub(crate) mod write;

//! The sheets on which a speaker judges translations.

pub(crate) mod answer;
pub(crate) mod read;
pub(crate) mod write;

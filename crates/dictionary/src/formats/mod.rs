//! A reader for each format of dictionary.

mod book;
pub(crate) mod dix;
pub(crate) mod entries;
pub(crate) mod glosses;
pub(crate) mod lift;
pub(crate) mod read;
pub(crate) mod sniff;
pub(crate) mod tabular;
pub(crate) mod tbx;
pub(crate) mod tei;
pub(crate) mod toolbox;
pub(crate) mod wiktionary;

//! Tables that say something about words other than their translations.

pub(crate) mod frequencies;
pub(crate) mod scored;
pub(crate) mod segments;
pub(crate) mod words;

//! Tables that say something about words other than their translations.

pub(crate) mod frequencies;
pub(crate) mod lemmas;
pub(crate) mod scored;

//! Finding a dictionary's words among those that have vectors.

pub(crate) mod checks;
pub(crate) mod direction;
mod habits;
pub(crate) mod resolve;

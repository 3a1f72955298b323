//! What people have said about words: the seeds and the verdicts.

mod known;
mod notes;
mod typed;

pub use known::{Known, KnownPair, PairOrigin};
pub use notes::{Noted, Notes};
pub use typed::{Glossary, SheetRow, Verdict};

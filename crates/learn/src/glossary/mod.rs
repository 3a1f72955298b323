//! What people have said about words: the seeds and the verdicts.

mod known;
mod typed;

pub use known::{Known, KnownPair, PairOrigin};
pub use typed::{Glossary, SheetRow, Verdict};

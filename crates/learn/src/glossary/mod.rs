//! What people have said about words: the seeds and the verdicts.

mod known;
mod notes;
mod origin;
mod spellings;
mod typed;

pub use known::{Known, KnownPair};
pub use notes::{Noted, Notes};
pub use origin::PairOrigin;
pub use spellings::are_typed_alike;
pub use typed::{Glossary, SheetRow, Verdict};

//! A finished run, opened from its folder and put to work.

mod annotate;
mod apply;
mod cache;
mod drift;
mod editor;
mod entries;
mod grammar;
mod induce;
mod language;
mod languages;
mod neighbors;
mod pair;
#[cfg(test)]
mod pinned;
mod pool;
mod proposal;
mod rank;
mod rankings;
mod recognition;
mod rerankers;
mod review;
mod run;
mod sample;
mod transfer;
mod translate;
mod verdicts;
mod word_filter;

pub use apply::{ApplyOptions, apply, apply_to_shards, transform};
pub use drift::drift;
pub use induce::{InduceOptions, Induced, induce, induction};
pub use language::Vectors;
pub use neighbors::{NeighborComparison, Neighborhood, neighbors};
pub use pair::Pair;
pub use review::{Aim, ReviewOptions, review};
pub use run::SavedRun;
pub use transfer::{Agreement, Transfer, TransferOptions, Value, ValueKind, transfer};
pub use translate::{Status, TranslateOptions, Translation, translate};
pub use verdicts::said_in;

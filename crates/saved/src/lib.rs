//! A finished run, opened from its folder and put to work.

mod apply;
mod cache;
mod drift;
mod editor;
mod entries;
mod induce;
mod language;
mod languages;
mod neighbors;
#[cfg(test)]
mod pinned;
mod pool;
mod rank;
mod rankings;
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
pub use induce::{InduceOptions, Induced, export_format, induce, induction, write_pairs};
pub use language::Vectors;
pub use neighbors::{NeighborComparison, Neighborhood, neighbors};
pub use review::{Aim, ReviewOptions, review};
pub use run::SavedRun;
pub use transfer::{Agreement, Transfer, TransferOptions, Value, ValueKind, transfer};
pub use translate::{Pair, Status, TranslateOptions, Translation, translate};
pub use verdicts::verdicts_in;

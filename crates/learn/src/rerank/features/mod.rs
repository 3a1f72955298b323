//! What the re-ranker knows about a candidate, in groups of features.
//!
//! Saved networks were trained on exactly these columns. A group that has been released therefore
//! never changes: a better one is added under a new name.

mod affixes;
mod evidence;
mod extractor;
mod families;
mod form;
mod frequency;
mod geometry;
mod group;
mod headword;
mod known_pairs;
mod list;
mod memo;
mod reach;
mod registry;
mod relatives;
mod spelling;
mod spelling_tables;
mod standing;
mod text;

pub use extractor::Extractor;
pub use registry::{Features, Group, Switches};

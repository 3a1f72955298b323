//! From a plan to a run's folder; tuning, sweeps and comparisons.

pub(crate) mod aligned;
mod clock;
pub(crate) mod compare;
mod corpus;
mod digest;
mod evidence;
pub(crate) mod examples;
mod files;
pub(crate) mod folder;
mod groups;
mod held_out;
mod inputs;
pub(crate) mod languages;
mod mapped;
pub(crate) mod outside;
mod pairs;
pub(crate) mod predictions;
mod provenance;
mod reach;
mod run;
pub(crate) mod score;
mod seeds;
mod shared;
mod signature;
pub(crate) mod spaces;
pub(crate) mod sweep;
pub(crate) mod table;
mod tested;
mod training_data;
mod tune;

pub(crate) use run::{Outcome, run_plan};
pub(crate) use spaces::Loader;

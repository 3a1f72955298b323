//! The re-ranker: a small model that looks at a word's top candidates, orders them, and says how
//! likely each is to be right.

mod built_in;
mod calibration;
mod calibrator;
mod ensemble;
mod evidence;
mod features;
mod format_1;
mod known;
mod letters;
mod logistic;
mod network;
mod rarity;
mod recalibration;
mod reranker;
mod resemblance;
mod shortlist;
mod stems;
mod strictness;
mod suggestions;
mod training;

pub(crate) use built_in::BuiltIn;
pub(crate) use calibration::{Calibration, cut_for_precision};
pub(crate) use calibrator::Calibrator;
pub(crate) use ensemble::{Ensemble, Example};
pub(crate) use evidence::Evidence;
pub(crate) use features::{Extractor, Features, Group, Switches};
pub(crate) use known::KnownPairs;
pub(crate) use letters::{Pattern, Roman, edit_similarity, romanize};
pub(crate) use rarity::rarity;
pub(crate) use recalibration::{Recalibration, Signs};
pub(crate) use reranker::Reranker;
pub(crate) use resemblance::{follow_frequency, identical_share};
pub(crate) use shortlist::Shortlist;

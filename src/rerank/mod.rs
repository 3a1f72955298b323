//! The re-ranker: a small model that looks at a word's top candidates, orders them, and says how
//! likely each is to be right.

mod built_in;
mod calibration;
mod calibrator;
mod features;
mod known;
mod letters;
mod logistic;
mod network;
mod recalibration;
mod reranker;
mod shortlist;
mod training;

pub(crate) use calibration::{Calibration, cut_for_precision};
pub(crate) use calibrator::Calibrator;
pub(crate) use features::{Extractor, Features, Group, Switches};
pub(crate) use known::KnownPairs;
pub(crate) use letters::{edit_similarity, romanize};
pub(crate) use network::{Ensemble, Example};
pub(crate) use recalibration::{Recalibration, Signs};
pub(crate) use reranker::Reranker;
pub(crate) use shortlist::Shortlist;

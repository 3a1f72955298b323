//! The re-ranker: a small model that looks at a word's top candidates, orders them, and says how
//! likely each is to be right.

mod blend;
mod built_in;
mod calibration;
mod calibrator;
mod ensemble;
mod evidence;
mod features;
mod known;
mod letters;
mod logistic;
mod network;

mod recalibration;
mod reranker;
mod resemblance;
mod shortlist;
mod stems;
mod strictness;
mod suggestions;
mod synonyms;
mod text_prior;
mod training;

pub use blend::{Blended, Testimony};
pub use calibration::{Calibration, cut_for_precision};
pub use calibrator::Calibrator;
pub use ensemble::{Ensemble, Example};
pub use evidence::Evidence;
pub use features::{Extractor, Features, Group, Switches};
pub use known::KnownPairs;
pub use letters::{Pattern, Roman, edit_similarity, romanize};

pub use recalibration::{Predictors, Recalibration};
pub use reranker::Reranker;
pub use resemblance::{follow_frequency, identical_share};
pub use shortlist::Shortlist;

//! From a map to a lexicon: self-learning, held-out ranking, the translator and the `auto` recipe.

mod alignment;
mod auto;
mod auto_for_items;
mod bootstrap;
mod cross_fitting;
mod examples;
mod failure;
mod folds;
mod guidance;
mod held_out;
mod learned;
mod learning;
mod look_alikes;
mod matching;
mod overlap;
mod recipe;
mod rotations;
mod seeds;
mod self_learning;
mod translator;
mod unsupervised;
mod weighing;

pub use alignment::Spaces;
pub use auto_for_items::choose_for_items;
pub use bootstrap::{Start, bootstrap};
pub use cross_fitting::unseeded_reranker;
pub use examples::Examples;
pub use failure::{FAILED, calibration_failure, failure};
pub use held_out::HeldOut;
pub use learned::{Choice, Learned};
pub use learning::{calibrate, learn};
pub use overlap::{Items, Overlap};
pub use recipe::{Bootstrap, BuiltIn, Recipe, Rerank, SelfLearning};
pub use seeds::{Seeds, Word};
pub use self_learning::SelfLearningLog;
pub use translator::Translator;

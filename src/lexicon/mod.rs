//! From a map to a lexicon: self-learning, held-out ranking, the translator and the `auto` recipe.

mod alignment;
mod auto;
mod bootstrap;
mod cross_fitting;
mod examples;
mod failure;
mod glossary;
mod guidance;
mod held_out;
mod known;
mod learned;
mod learning;
mod look_alikes;
mod matching;
mod recipe;
mod seeds;
mod self_learning;
mod translator;

pub(crate) use alignment::Spaces;
pub(crate) use bootstrap::{Start, bootstrap};
pub(crate) use cross_fitting::unseeded_reranker;
pub(crate) use examples::Examples;
pub(crate) use failure::{calibration_failure, failure};
pub(crate) use glossary::SheetRow;
pub(crate) use glossary::{Glossary, Verdict};
pub(crate) use held_out::HeldOut;
pub use known::PairOrigin;
pub(crate) use known::{Known, KnownPair};
pub(crate) use learned::Choice;
pub(crate) use learning::{calibrate, learn};
pub(crate) use recipe::{Bootstrap, Recipe, Rerank, SelfLearning};
pub(crate) use seeds::{Seeds, Word};
pub(crate) use self_learning::SelfLearningLog;
pub(crate) use translator::Translator;

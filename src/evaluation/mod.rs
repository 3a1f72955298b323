//! From what happened to each word to the figures that are reported.

mod confidence;
mod fit;
mod items;
mod measured;
mod outcome;
mod picture;
mod resample;
mod results;
mod scores;
mod settings;
pub(crate) mod significance;
mod subsets;

pub(crate) use confidence::ConfidenceScores;
pub(crate) use fit::FitScores;
pub(crate) use items::{CurvePoint, cosine_thresholds};
pub use measured::MeasuredPrecision;
pub(crate) use outcome::{Guess, Status, WordOutcome};
pub(crate) use picture::Picture;
pub(crate) use resample::interval;
pub(crate) use results::{Record, SpaceSummary, Training, Trial, Tuning};
pub(crate) use scores::{Scores, scores};
pub(crate) use settings::Evaluation;
pub(crate) use subsets::{Band, by_group, precision_by_lemma};

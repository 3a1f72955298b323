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
pub mod significance;
mod subsets;

pub use confidence::ConfidenceScores;
pub use fit::FitScores;
pub use items::{CurvePoint, cosine_thresholds};
pub use measured::MeasuredPrecision;
pub use outcome::{Guess, WordOutcome, WordStatus};
pub use picture::Picture;
pub use resample::interval;
pub use results::{ResultsFile, SpaceSummary, Training, Trial, Tuning};
pub use scores::{Scores, scores};
pub use settings::Evaluation;
pub use subsets::{Band, by_group, precision_by_lemma};

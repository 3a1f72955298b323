//! From what happened to each word to the figures that are reported.

mod confidence;
mod fit;
mod intervals;
mod items;
mod measured;
mod outcome;
mod picture;
mod results;
mod scores;
mod settings;
pub mod significance;
mod subsets;

pub use confidence::{ConfidenceScores, Cut};
pub use fit::FitScores;
pub use intervals::{interval, paired_interval};
pub use items::{CurvePoint, Gain, cosine_thresholds, overlap_interval};
pub use measured::{MeasuredPart, MeasuredPrecision};
pub use outcome::{ByCutoff, Guess, WordOutcome, WordStatus};
pub use picture::Picture;
pub use results::{ResultsFile, SpaceSummary, TextSummary, Training, Trial, Tuning};
pub use scores::{Scores, scores};
pub use settings::Evaluation;
pub use subsets::{Band, by_group, precision_by_lemma};

//! What an induction is asked for, and what it gives.

use lexmap_core::error::{Result, ensure};
use lexmap_evaluation::{MeasuredPart, MeasuredPrecision};
use serde::Serialize;

use super::export::ExportPlan;
use crate::pair::Pair;
use crate::translate::check_limits;

/// How `Run::induce` works. Start from the default and set what differs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct InduceOptions {
    /// Translate only the first this many words. By default, all.
    pub words: Option<usize>,
    /// The words to translate. By default, those outside the seed, in their file's order.
    pub list: Option<Vec<String>>,
    /// The most candidates for each word. By default 1.
    pub k: usize,
    /// Keep only pairs whose cosine is above this.
    pub threshold: Option<f64>,
    /// Keep the most confident pairs, as many as are expected to have this share of right ones.
    pub precision: Option<f64>,
    /// Keep a pair only if the source word is among the `k` best for the target word too.
    pub mutual: bool,
    /// Use each source and each target word once, giving the best pairs their choice first.
    pub one_to_one: bool,
    /// Calibrate confidence if the run has none, which costs about five fits. `precision` does too.
    pub confidence: bool,
    /// Translate target words into the source language.
    pub reverse: bool,
    /// Keep only this many of the most confident induced pairs.
    pub best: Option<usize>,
    /// Keep only induced pairs that have at least this confidence.
    pub min_confidence: Option<f64>,
    /// The only translations that the model may propose.
    pub targets: Option<Vec<String>>,
    /// Words to leave out, on either side.
    pub exclude: Vec<String>,
    /// Propose no word that has a digit or a symbol.
    pub letters_only: bool,
    /// Give the whole dictionary: the seeds and the accepted pairs, and then the induced ones.
    pub with_known: bool,
    /// Give the book: known and induced pairs together, in alphabetical order, and a pair with an
    /// empty `target` for each listed word that has no other.
    pub entries: bool,
    /// The most sentences for each pair, from the run's translated text. By default a book has one
    /// if there is a text, and other dictionaries have none.
    pub examples: Option<usize>,
}

impl Default for InduceOptions {
    fn default() -> Self {
        Self {
            words: None,
            list: None,
            k: 1,
            threshold: None,
            precision: None,
            mutual: false,
            one_to_one: false,
            confidence: false,
            reverse: false,
            best: None,
            min_confidence: None,
            targets: None,
            exclude: Vec::new(),
            letters_only: false,
            with_known: false,
            entries: false,
            examples: None,
        }
    }
}

/// An induced dictionary.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Induced {
    /// How many words were looked up.
    pub words: usize,
    /// The listed words that have no vector.
    pub unknown: Vec<String>,
    /// The words that the filters leave without any translation, in the order they were looked up.
    pub left_out: Vec<String>,
    /// How many of those are among the first 100 words that were looked up.
    pub common_left_out: usize,
    /// How many pairs were kept.
    pub kept: usize,
    /// The mean confidence of the induced pairs kept: the share of them that is expected to be right.
    pub estimated_precision: Option<f64>,
    /// What that estimate rests on, in words.
    pub basis: Option<String>,
    /// By source word, then by rank.
    pub pairs: Vec<Pair>,
    /// How many of the pairs kept are seeds or were accepted by a reviewer.
    pub known: usize,
    /// The precision of the induced pairs kept, from the verdicts on a random sample of them.
    pub measured_precision: Option<MeasuredPrecision>,
    /// What stands in its place if the sample was drawn from only a part of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_part: Option<MeasuredPart>,
    #[serde(skip)]
    #[doc(hidden)]
    pub layout: ExportPlan,
}

impl InduceOptions {
    pub(super) fn check(&self) -> Result<()> {
        check_limits(self.k, self.threshold)?;
        let is_share = self.precision.is_none_or(|share| share > 0.0 && share <= 1.0);
        ensure!(is_share, "`precision` is a share, so it must be above 0 and at most 1, as in 0.9");
        let is_probability = self.min_confidence.is_none_or(|floor| (0.0..=1.0).contains(&floor));
        ensure!(is_probability, "`min_confidence` is a probability, so it must be from 0 to 1");
        ensure!(self.best != Some(0), "`best` must be at least 1");
        Ok(())
    }

    /// Whether a filter cannot work without confidence.
    #[doc(hidden)]
    pub fn needs_confidence(&self) -> bool {
        self.precision.is_some() || self.best.is_some() || self.min_confidence.is_some()
    }
}

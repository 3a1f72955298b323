//! Translating given words.

use rayon::prelude::*;
use serde::Serialize;

use super::rank::Ranked;
use super::{Run, Side};
use crate::embeddings::Vocabulary;
use crate::error::{Result, ensure};
use crate::progress::Progress;
use crate::search::Candidate;

const SUGGESTIONS: usize = 3;

/// How [`Run::translate`] works. Start from the default and set what differs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TranslateOptions {
    /// The most candidates for each word. By default 5.
    pub k: usize,
    /// Keep only candidates whose cosine is above this.
    pub threshold: Option<f64>,
    /// Translate target words into the source language.
    pub reverse: bool,
    /// Give each candidate a confidence, as by default. If the run has none for this direction,
    /// the first call calibrates it, which costs about five fits.
    pub confidence: bool,
}

impl Default for TranslateOptions {
    fn default() -> Self {
        Self { k: 5, threshold: None, reverse: false, confidence: true }
    }
}

/// What became of one word.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Translation {
    /// The word as it was given.
    pub source: String,
    /// Whether it was translated, and if not, why.
    pub status: Status,
    /// Best first. Empty for a word that is unknown or below the threshold.
    pub candidates: Vec<Pair>,
    /// For an unknown word, known words that are spelled nearly the same.
    pub suggestions: Vec<String>,
}

/// Whether a word was translated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Status {
    /// It has a vector and candidates.
    Ok,
    /// It has candidates, for a vector that was built from its n-grams.
    Subwords,
    /// None of its candidates has a cosine above the threshold.
    BelowThreshold,
    /// It has no vector.
    Unknown,
}

impl From<Status> for &'static str {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => "ok",
            Status::Subwords => "subwords",
            Status::BelowThreshold => "below_threshold",
            Status::Unknown => "unknown",
        }
    }
}

/// A word and one candidate for its translation.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The word that was translated.
    pub source: String,
    /// The candidate's place among that word's, from 1, before any were filtered out.
    pub rank: usize,
    /// The candidate.
    pub target: String,
    /// The cosine between the two in the shared space.
    pub cosine: f32,
    /// What the run's retrieval gave it; higher is better.
    pub score: f32,
    /// The estimated probability that it is right.
    pub confidence: Option<f32>,
}

impl Pair {
    pub(super) fn new(source: &str, rank: usize, found: &Candidate, targets: &Vocabulary) -> Self {
        let Candidate { row, cosine, score, confidence } = *found;
        let (source, target) = (source.to_owned(), targets.word(row).to_owned());
        Self { source, rank, target, cosine, score, confidence }
    }
}

pub(super) fn check_limits(k: usize, threshold: Option<f64>) -> Result<()> {
    ensure!(k > 0, "`k` must be at least 1");
    let is_cosine = threshold.is_none_or(|threshold| (-1.0..=1.0).contains(&threshold));
    ensure!(is_cosine, "`threshold` is a cosine, so it must be from -1 to 1");
    Ok(())
}

/// The candidates whose cosine is above the threshold, each with its rank.
pub(super) fn above(
    ranked: &Ranked,
    threshold: Option<f64>,
) -> impl Iterator<Item = (usize, &Candidate)> {
    let passes = move |cosine: f32| threshold.is_none_or(|lowest| f64::from(cosine) > lowest);
    (1..).zip(&ranked.ranking.candidates).filter(move |(_, found)| passes(found.cosine))
}

impl Run {
    /// Whether there are words, and all belong to the language that is translated into.
    pub(crate) fn are_translations(
        &mut self,
        words: &[String],
        reverse: bool,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let [_, target] = self.mapped(Side::translating(reverse), progress)?;
        let known = |word: &String| target.vocabulary.find(word, self.matching).is_some();
        Ok(!words.is_empty() && words.iter().all(known))
    }

    /// Translates each word as the run translated its test words. There is one result for each
    /// word, in order, whether or not it is known.
    pub fn translate(
        &mut self,
        words: &[impl AsRef<str>],
        options: &TranslateOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Translation>> {
        check_limits(options.k, options.threshold)?;
        let from = Side::translating(options.reverse);
        let [source, target] = self.mapped(from, progress)?;
        let judge = self.judge_for(from, options.confidence, progress)?;
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        let ranked = self.rank(from, &words, options.k, judge, progress)?;

        let translation = |(word, ranked): (&str, Option<Ranked>)| {
            let (mut candidates, mut suggestions) = (Vec::new(), Vec::new());
            for (rank, found) in ranked.iter().flat_map(|ranked| above(ranked, options.threshold)) {
                let confidence = found.confidence.filter(|_| options.confidence);
                let pair = Pair::new(word, rank, found, &target.vocabulary);
                candidates.push(Pair { confidence, ..pair });
            }
            let status = match ranked {
                Some(_) if candidates.is_empty() => Status::BelowThreshold,
                Some(Ranked { row: Some(_), .. }) => Status::Ok,
                Some(_) => Status::Subwords,
                None => {
                    let near = source.vocabulary.near(word, SUGGESTIONS);
                    suggestions.extend(near.into_iter().map(str::to_owned));
                    Status::Unknown
                }
            };
            Translation { source: word.to_owned(), status, candidates, suggestions }
        };
        Ok(words.into_par_iter().zip(ranked).map(translation).collect())
    }
}

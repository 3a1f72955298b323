//! Translating given words.

use std::sync::Arc;

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_learn::rerank::Reranker;
use lexmap_learn::space::Side;
use rayon::prelude::*;
use serde::Serialize;

use crate::annotate::Annotator;
use crate::editor::{Editor, WordEntry};
use crate::entries::{entries, plain_editor, reviewed};
use crate::pair::Pair;
use crate::proposal::Proposal;
use crate::rank::translator;
use crate::run::SavedRun;

const SUGGESTIONS: usize = 3;

/// How `Run::translate` works. Start from the default and set what differs.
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
    /// Ignore the seeds and the verdicts, to see what the model alone says.
    pub map_only: bool,
    /// The most sentences for each candidate, from the run's translated text. By default none.
    pub examples: usize,
}

impl Default for TranslateOptions {
    fn default() -> Self {
        Self {
            k: 5,
            threshold: None,
            reverse: false,
            confidence: true,
            map_only: false,
            examples: 0,
        }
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
    /// It has candidates.
    Ok,
    /// It has candidates, for a vector that was built from its n-grams.
    Subwords,
    /// None of its candidates has a cosine above the threshold.
    BelowThreshold,
    /// It has no vector, and nobody has given its translation.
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

pub(crate) fn check_limits(k: usize, threshold: Option<f64>) -> Result<()> {
    ensure!(k > 0, "`k` must be at least 1");
    let is_cosine = threshold.is_none_or(|threshold| (-1.0..=1.0).contains(&threshold));
    ensure!(is_cosine, "`threshold` is a cosine, so it must be from -1 to 1");
    Ok(())
}

/// The proposals that are known or have a cosine above the threshold, each with its rank.
pub(crate) fn above(
    proposals: Vec<Proposal>,
    threshold: Option<f64>,
) -> impl Iterator<Item = (usize, Proposal)> {
    let passes = move |cosine: f32| threshold.is_none_or(|lowest| f64::from(cosine) > lowest);
    (1..).zip(proposals).filter(move |(_, proposal)| proposal.is_known() || passes(proposal.cosine))
}

/// One result for each word, in order.
pub fn translate(
    run: &mut SavedRun,
    words: &[&str],
    options: &TranslateOptions,
    progress: &dyn Progress,
) -> Result<Vec<Translation>> {
    check_limits(options.k, options.threshold)?;
    run.check_examples(options.examples)?;
    let from = Side::translating(options.reverse);
    let reranker =
        run.rerankers.for_translating(&mut run.languages, from, options.confidence, progress)?;
    let editor = kept_editor(run, from, options.map_only, reranker, progress)?;
    let entries = entries(run, &editor, words, options.k, progress)?;

    let annotator = Annotator {
        editor: &editor,
        text: run.text.clone(),
        examples: options.examples,
        spells_source: false,
    };
    let translation = |(word, entry): (&str, WordEntry)| {
        let pair = |(rank, proposal)| {
            let pair = annotator.pair(Pair::new(word, rank, proposal));
            Pair { confidence: pair.confidence.filter(|_| options.confidence), ..pair }
        };
        let candidates: Vec<Pair> = above(entry.proposals, options.threshold).map(pair).collect();
        let status = match (entry.has_vector, candidates.is_empty()) {
            (false, true) => Status::Unknown,
            (true, true) => Status::BelowThreshold,
            (true, false) if entry.row.is_none() => Status::Subwords,
            (_, false) => Status::Ok,
        };
        let vocabulary = &editor.sides[0].vocabulary;
        let near = (status == Status::Unknown).then(|| vocabulary.near(word, SUGGESTIONS));
        let suggestions = near.into_iter().flatten().map(str::to_owned).collect();
        Translation { source: word.to_owned(), status, candidates, suggestions }
    };
    Ok(words.par_iter().copied().zip(entries).map(translation).collect())
}

/// Kept from call to call, so that a prompt recalibrates and warns only once.
fn kept_editor(
    run: &mut SavedRun,
    from: Side,
    map_only: bool,
    reranker: Option<Arc<Reranker>>,
    progress: &dyn Progress,
) -> Result<Arc<Editor>> {
    let kind = [map_only, reranker.is_some()];
    if let Some((_, editor)) =
        run.directions[from as usize].editor.as_ref().filter(|kept| kept.0 == kind)
    {
        return Ok(editor.clone());
    }
    translator(run, from, reranker.clone(), progress)?;
    let mut editor = plain_editor(run, from, reranker, progress)?;
    if !map_only {
        editor = reviewed(run, editor, false, progress)?.editor;
    }
    Ok(run.directions[from as usize].editor.insert((kind, editor.into())).1.clone())
}

//! Where a run goes wrong: by frequency, by hub and word by word.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lexmap_core::error::Result;
use lexmap_evaluation::{Band, WordOutcome, WordStatus};
use serde::Serialize;

use super::axis::ChartAxis;
use super::numbers::percent;
use super::panel::Panel;
use super::plot::{Ink, Mark, Plot};
use crate::report::text;

const HUBS: usize = 8;
/// The most candidates that are listed for a word. translations.tsv has them all.
const RIVALS: usize = 10;

/// Plots the precision at the smallest cut-off, if there are any bands.
pub(super) fn by_frequency(bands: &[Band]) -> Result<Option<Panel>> {
    let Some(k) = bands.first().and_then(|band| band.precision_at.keys().next()) else {
        return Ok(None);
    };
    let names = bands.iter().map(|band| format!("to {}", text::count(band.ranks[1])));
    let ranks = ChartAxis::named("place in the source file, frequent to rare", names.collect());
    let mut plot = Plot::new(ranks, ChartAxis::percent(&format!("P@{k}"), [0.0, 1.0]));
    for (x, band) in (0..).map(f64::from).zip(bands) {
        let precision = band.precision_at[k].unwrap_or_default();
        plot.add(Ink::Blue, Mark::Bar((x - 0.32, precision), (x + 0.32, 0.0)));
        let (across, down) = plot.place((x, precision));
        plot.add(Ink::Text, Mark::Label((across, down - 9.0), percent(Some(precision))));
    }
    let note = format!("About {} covered words in each band.", text::count(bands[0].words));
    Panel::new("precision-by-frequency", "Precision by frequency", &note, &plot).map(Some)
}

/// A target word that was wrongly ranked first for several source words.
#[derive(Serialize)]
pub(super) struct Hub<'a> {
    word: &'a str,
    sources: Vec<&'a str>,
}

pub(super) fn hubs(words: &[WordOutcome]) -> Vec<Hub<'_>> {
    let mut drawn: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for word in words {
        if let Some(guess) = word.candidates.first().filter(|guess| !guess.correct) {
            drawn.entry(&guess.word).or_default().push(&word.word);
        }
    }
    drawn.retain(|_, sources| sources.len() > 1);
    let mut hubs: Vec<Hub> =
        drawn.into_iter().map(|(word, sources)| Hub { word, sources }).collect();
    hubs.sort_by_key(|hub| Reverse(hub.sources.len()));
    hubs.truncate(HUBS);
    hubs
}

#[derive(Serialize)]
pub(super) struct Errors<'a> {
    wrong: usize,
    uncovered: usize,
    has_confidence: bool,
    rows: Vec<Miss<'a>>,
}

#[derive(Serialize)]
struct Miss<'a> {
    word: &'a str,
    status: WordStatus,
    expected: &'a [String],
    /// The candidates that beat the right one, best first.
    proposed: Vec<&'a str>,
    cosine: Option<f32>,
    confidence: Option<f32>,
    /// Of the first right candidate.
    rank: Option<usize>,
    candidates: usize,
}

/// The words whose first candidate is wrong, the surest first, and then those not covered.
pub(super) fn errors(words: &[WordOutcome]) -> Errors<'_> {
    let mut rows: Vec<Miss> = words.iter().filter(|word| !word.hit(1)).map(Miss::new).collect();
    let sureness = |miss: &Miss| miss.confidence.or(miss.cosine).unwrap_or(f32::NEG_INFINITY);
    rows.sort_by(|a, b| sureness(b).total_cmp(&sureness(a)));
    let uncovered = words.iter().filter(|word| !word.is_covered()).count();
    let wrong = rows.len().saturating_sub(uncovered);
    let has_confidence = rows.iter().any(|miss| miss.confidence.is_some());
    Errors { wrong, uncovered, has_confidence, rows }
}

impl<'a> Miss<'a> {
    fn new(word: &'a WordOutcome) -> Self {
        let first = word.candidates.first();
        let wrong = word.candidates.iter().take_while(|guess| !guess.correct);
        Self {
            word: &word.word,
            status: word.status,
            expected: &word.expected,
            proposed: wrong.take(RIVALS).map(|guess| guess.word.as_str()).collect(),
            cosine: first.map(|guess| guess.cosine),
            confidence: first.and_then(|guess| guess.confidence),
            rank: word.rank(),
            candidates: word.candidates.len(),
        }
    }
}

//! What every export takes, and does with it.

use std::io;

use lexmap_core::details::Details;
use serde::Serialize;

use crate::memory::EarlierVerdict;

/// Each column's name, and its width in a workbook.
pub(super) const COLUMNS: [(&str, f64); 7] = [
    ("source", 28.0),
    ("rank", 7.0),
    ("target", 28.0),
    ("cosine", 10.0),
    ("score", 10.0),
    ("confidence", 12.0),
    ("origin", 10.0),
];

/// What a file must know before its first row.
#[derive(Clone, Copy)]
pub struct Preamble<'a> {
    /// The names of the two languages.
    pub languages: [&'a str; 2],
    /// Whether a table of pairs gets columns for their details.
    pub has_details: bool,
    /// For a book, whose rows come in alphabetical order: what it must remember of earlier rounds.
    pub book: Option<&'a [EarlierVerdict]>,
}

/// A dictionary file that is being written.
pub trait Exporter {
    /// The rows of one source word must come one after another.
    fn write(&mut self, row: &ExportRow) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// One pair of an exported dictionary.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ExportRow<'a> {
    pub source: &'a str,
    /// Counted from 1.
    pub rank: usize,
    /// It is empty for a headword that has no translation yet.
    pub target: &'a str,
    /// A known pair whose words have no vectors has no cosine and no score.
    pub cosine: Option<f32>,
    pub score: Option<f32>,
    pub confidence: Option<f32>,
    /// `seed`, `review` or `induced`.
    pub origin: &'a str,
    #[serde(skip)]
    pub details: &'a Details,
    /// Whether a person has written any of the details.
    #[serde(skip)]
    pub is_noted: bool,
}

impl ExportRow<'_> {
    /// The cosine, the score and the confidence, in the order of their columns.
    pub(super) fn figures(&self) -> [Option<f32>; 3] {
        [self.cosine, self.score, self.confidence]
    }
}

//! One row of a sheet or a book, as its reviewer has left it.

use lexmap_core::details::Details;
use lexmap_core::limits::MAX_WORD_BYTES;

use super::answer::{Answer, corrections_in};
use crate::memory::as_cell;

/// The columns that a reviewer answers in. The first three must be there.
pub const SHEET_COLUMNS: [&str; 6] =
    ["source", "target", "verdict", "correction", "aim", "comment"];

#[derive(Default)]
pub struct ReviewedRow {
    /// It is 0 for a row that is gone from its book.
    pub line: u64,
    pub source: String,
    /// Empty in a row that only gives a headword, or asks for a translation.
    pub target: String,
    pub answer: Answer,
    pub corrections: Vec<String>,
    /// Whether the row was drawn at random, as its `aim` says.
    pub is_random: bool,
    pub provenance: Provenance,
    pub details: Details,
    /// Whether a person has written any of the details.
    pub is_noted: bool,
    pub(crate) origin: &'static str,
    pub(crate) confidence: Option<f32>,
}

/// How a row came by its answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Provenance {
    #[default]
    Answered,
    /// An editor has written or removed its words.
    Edited,
    /// A book has only brought it along from an earlier round.
    Carried,
}

impl ReviewedRow {
    pub(super) fn of(line: u64, cells: [&str; 5]) -> Result<Self, String> {
        let [source, target, verdict, correction, aim] = cells;
        let answer = Answer::in_row(verdict, [target, correction], line)?;
        let corrections: Vec<String> =
            corrections_in(correction).into_iter().map(str::to_owned).collect();
        let is_answered = answer != Answer::Unreviewed || !corrections.is_empty();
        if is_answered
            && (source.is_empty()
                || (answer == Answer::Yes && target.is_empty() && corrections.is_empty()))
        {
            let column = if source.is_empty() { "source" } else { "target" };
            return Err(format!(
                "row {line} has an answer but no `{column}`; fill it in, or remove the row"
            ));
        }
        if is_answered && cells.iter().any(|cell| cell.len() > MAX_WORD_BYTES) {
            return Err(format!(
                "row {line} has a cell of over {MAX_WORD_BYTES} bytes; shorten it"
            ));
        }
        let is_random = aim.eq_ignore_ascii_case("measure");
        let (source, target) = (source.to_owned(), target.to_owned());
        Ok(Self {
            line,
            source,
            target,
            answer,
            corrections,
            is_random,
            origin: "induced",
            ..Self::default()
        })
    }

    pub(super) fn says_anything(&self) -> bool {
        !self.source.is_empty()
            && (self.answer != Answer::Unreviewed || !self.corrections.is_empty() || self.is_noted)
    }

    /// Its words as a book remembers them.
    pub(crate) fn cells(&self) -> [String; 2] {
        [&self.source, &self.target].map(|word| as_cell(word))
    }

    /// Those of its details that hold for another translation too.
    pub fn details_of_headword(&self) -> Details {
        let mut details = self.details.clone();
        if !self.target.is_empty() {
            details.target_gender.clear();
            details.examples.clear();
            details.emptied.retain(|column| column == "pos" || column == "gender");
        }
        details
    }
}

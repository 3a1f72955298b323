//! A row of cells, as every table format hands it over.

use std::borrow::Cow;

use lexmap_core::error::Result;
use lexmap_core::origin::quoted;

/// Rows that are enough to judge a column by.
pub(crate) const SAMPLE_ROWS: usize = 1000;

/// Takes a row, and says whether it wants the next.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Row<'_>) -> Result<bool>;

/// A table format. It holds one row at a time, so columns that nobody keeps cost no memory.
pub(crate) trait Rows {
    /// Goes through the rows that are not blank, from the top each time.
    fn scan(&mut self, visit: Visit) -> Result<()>;
}

#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub line: u64,
    pub cells: Vec<Cow<'a, str>>,
    pub kind: CellKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CellKind {
    Data,
    Comment,
    /// A space, a word, a space and a word. This is how the MUSE export protects a pair that would
    /// look like a comment, a quotation or a header.
    Literal,
    /// Split into more fields than the table has, so no field can be trusted.
    Ambiguous,
}

impl Row<'_> {
    /// Hands the row over unless it is blank, and says whether to go on.
    pub fn offer(self, visit: Visit) -> Result<bool> {
        let blank = (0..self.cells.len()).all(|column| self.cell(column).is_empty());
        if blank { Ok(true) } else { visit(self) }
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim_matches([' ', '\t', '\n']))
    }

    pub fn filled(&self) -> usize {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty()).count()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let name = name.trim().to_lowercase();
        (0..self.cells.len()).find(|&column| self.cell(column).to_lowercase() == name)
    }

    /// A copy with at most so many characters in each cell.
    pub fn clipped(&self, length: usize) -> Row<'static> {
        let clip = |column| self.cell(column).chars().take(length).collect::<String>().into();
        Row { line: self.line, cells: (0..self.cells.len()).map(clip).collect(), kind: self.kind }
    }

    pub fn quoted(&self) -> String {
        quoted(self.cells.join(" ").trim())
    }

    pub fn shown(&self) -> String {
        format!("line {} {}", self.line, self.quoted())
    }
}

pub(crate) fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

/// A number with a decimal point or a decimal comma.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let has_digit = cell.contains(|character: char| character.is_ascii_digit());
    has_digit.then(|| cell.replacen(',', ".", 1).parse().ok()).flatten()
}

pub(crate) fn is_integer(cell: &str) -> bool {
    cell.parse::<u64>().is_ok()
}

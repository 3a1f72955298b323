//! A few columns of a table, row by row, whatever the format was.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_WORD_BYTES;
use lexmap_core::origin::{Repairs, quoted};

use super::guard::Guards;
use super::header;
use super::layout::Layout;
use super::numbers::is_numeric;
use super::row::{CellKind, Row, Rows, is_number};
use crate::{Column, TableOptions};

pub(crate) struct TableFormat<'a> {
    pub name: &'static str,
    pub rows: Box<dyn Rows + 'a>,
    /// The first row is known to name the columns.
    pub has_header: bool,
    /// If this is an export, its words may carry the mark that keeps a spreadsheet off them.
    pub guarded: bool,
}

/// A table whose header has been found. Columns are counted from 0.
pub struct Table<'a> {
    format: TableFormat<'a>,
    path: &'a Path,
    pub(crate) layout: Layout,
}

/// The cells that were asked for, from one row.
pub struct Record<'a, const N: usize> {
    /// The line of a text file or the row of a sheet, counted from 1.
    pub line: u64,
    /// Trimmed, and empty where the row or the table lacks the column.
    pub cells: [&'a str; N],
    /// The row begins with `#`, yet it has the shape of the others, as `#tag Marke` does.
    pub commented: bool,
    row: &'a Row<'a>,
    guards: Guards,
}

impl<const N: usize> Record<'_, N> {
    /// Any cell of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.guards.remove(self.row.cell(column))
    }

    /// The line's number and its beginning, as an example in a message.
    pub fn shown(&self) -> String {
        format!("line {} {}", self.line, self.row.quoted())
    }
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        mut format: TableFormat<'a>,
        options: &TableOptions,
        path: &'a Path,
    ) -> Result<Self> {
        let layout = Layout::find(&mut *format.rows, format.has_header, options)?;
        if layout.is_of_vectors() {
            let message = "this looks like a vector file, not a dictionary; check which is which";
            return Err(Error::in_file(path, message));
        }
        Ok(Self { format, path, layout })
    }

    /// The format's name, for [`crate::TableFile::finish`].
    pub fn format(&self) -> &'static str {
        self.format.name
    }

    /// The column that the header calls so, in any case.
    pub fn named(&self, name: &str) -> Option<usize> {
        self.layout.header.as_ref()?.position(name)
    }

    /// A column that must be there. The error names the `setting` that chose it.
    pub fn column(&self, column: &Column, setting: &str) -> Result<usize> {
        let (width, top) =
            (self.layout.width(), self.layout.header.as_ref().or(self.layout.top.first()));
        let fault = match column {
            Column::Number(number) if (1..=width).contains(number) => return Ok(number - 1),
            Column::Number(number) => {
                format!("there is no column {number}; set `{setting}` to numbers from 1 to {width}")
            }
            Column::Name(name) => {
                if let Some(column) = self.named(name) {
                    return Ok(column);
                }
                let names = top.iter().flat_map(|row| &row.cells).take(20).map(|name| quoted(name));
                format!(
                    "no column is called {}; set `{setting}` to numbers, or to some of {}",
                    quoted(name),
                    names.collect::<Vec<_>>().join(", ")
                )
            }
        };
        Err(Error::at_line(self.path, top.map_or(1, |row| row.line.max(1)), fault))
    }

    /// The columns of the words and their translations.
    pub(crate) fn word_columns(&self) -> Result<[usize; 2]> {
        self.layout.word_columns().ok_or_else(|| {
            let header = self.layout.header.as_ref();
            let names = header.iter().flat_map(|row| &row.cells).take(20).map(|name| quoted(name));
            let message = format!(
                "the header does not show which columns hold the words; set `dictionary.columns` to \
                 two of {}",
                names.collect::<Vec<_>>().join(", ")
            );
            Error::at_line(self.path, header.map(|row| row.line.max(1)), message)
        })
    }

    /// The column that the header calls a score.
    pub(crate) fn named_score(&self) -> Option<usize> {
        let names = ["score", "probability", "prob", "confidence", "weight", "count", "cosine"];
        names.iter().filter_map(|name| self.named(name)).find(|&column| self.has_numbers(column))
    }

    /// That column, or else the first other one that holds numbers.
    pub(crate) fn score_column(&self, words: [usize; 2]) -> Option<usize> {
        let may_be_scores = |&column: &usize| {
            let is_rank = ["rank", "id"].iter().any(|name| self.named(name) == Some(column));
            !words.contains(&column) && !is_rank && self.has_numbers(column)
        };
        // A number before the words is more often a line's number than a score.
        let others = (words[1]..self.layout.width()).chain(0..words[1]);
        self.named_score().into_iter().chain(others).find(may_be_scores)
    }

    fn has_numbers(&self, column: usize) -> bool {
        let numbers = self.layout.body().filter(|row| is_numeric(row.cell(column))).count();
        2 * numbers > self.layout.body().count()
    }

    /// Whether this is a workbook of lexmap's own, whose cells need no guard and have none.
    pub(crate) fn has_plain_words(&self) -> bool {
        self.format.name == "spreadsheet" && !self.format.guarded
    }

    /// Gives `visit` the line and the cells of every row, headers and comments included.
    pub fn every_row(&mut self, visit: &mut dyn FnMut(u64, &[&str]) -> Result<()>) -> Result<()> {
        self.format.rows.scan(&mut |row| {
            let cells: Vec<&str> = (0..row.cells.len()).map(|column| row.cell(column)).collect();
            visit(row.line, &cells).map(|()| true)
        })
    }

    /// Gives `visit` these columns of each row below the header. Comments are passed over, and
    /// titles and rows that cannot be divided are noted in `repairs`.
    pub fn read<const N: usize>(
        &mut self,
        columns: [Option<usize>; N],
        repairs: &mut Repairs,
        mut visit: impl FnMut(Record<N>, &mut Repairs) -> Result<()>,
    ) -> Result<()> {
        let header = self.layout.header.as_ref();
        let header_line = header.map(|row| row.line);
        let rank = header.and_then(|row| header::export_rank(&row.cells));
        let guards = match header.and_then(|row| header::source_and_target(&row.cells)) {
            Some(words) if self.format.guarded && rank.is_some() => {
                Guards::of(&mut *self.format.rows, words)?
            }
            _ => Guards::None,
        };
        let usual_cells = self.layout.body().next().map_or(2, Row::filled);
        self.format.rows.scan(&mut |row| {
            // In an export, `#tag` is a word like any other.
            let ranked = || rank.is_some_and(|rank| is_number(row.cell(rank)));
            let commented = row.kind == CellKind::Comment && !ranked();
            let above = header_line.is_some_and(|line| row.line < line);
            if header_line == Some(row.line) || (commented && (above || !is_tag(&row, usual_cells))) {
                return Ok(true);
            }
            if above {
                repairs.note("lines above the header, skipped", || row.shown());
            } else if row.kind == CellKind::Ambiguous {
                let kind = "lines with more than two words and no tab to part them, skipped";
                repairs.note(kind, || row.shown());
            } else {
                let cells = columns.map(|column| guards.remove(column.map_or("", |c| row.cell(c))));
                if cells.iter().any(|cell| cell.len() > MAX_WORD_BYTES) {
                    let message = format!(
                        "a word is longer than the limit of {MAX_WORD_BYTES} bytes; correct the line"
                    );
                    return Err(Error::at_line(self.path, row.line, message));
                }
                visit(Record { line: row.line, cells, commented, row: &row, guards }, repairs)?;
            }
            Ok(true)
        })
    }
}

/// Whether a row that begins with `#` may be data all the same.
fn is_tag(row: &Row, usual_cells: usize) -> bool {
    let first = row.cell(0);
    !first.trim_start_matches('#').is_empty()
        && !first.contains(' ')
        && [2, usual_cells].contains(&row.filled())
        && !header::names_columns(first, row.cell(1))
}

//! From rows of cells to pairs: finding the header and the two columns, whatever the format was.

use std::borrow::Cow;
use std::path::Path;

use super::{Column, Pair, TableOptions, export, header};
use crate::error::{Error, Result};
use crate::input::{Repairs, quoted};
use crate::limits::MAX_WORD_BYTES;

/// How far down a header may stand.
const TITLE_ROWS: usize = 10;
/// Rows that are enough to judge a column by.
pub(super) const SAMPLE_ROWS: usize = 1000;

pub(super) struct Table<'a> {
    pub format: &'static str,
    /// None is blank.
    pub rows: Vec<Row<'a>>,
    /// The first row is known to name the columns.
    pub has_header: bool,
    /// If this is an export, its words may carry the mark that keeps a spreadsheet off them.
    pub guarded: bool,
}

pub(super) struct Row<'a> {
    pub line: u64,
    pub cells: Vec<Cow<'a, str>>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Data,
    Comment,
    /// A space, a word, a space and a word. This is how the MUSE export protects a pair that would
    /// look like a comment, a quotation or a header.
    Literal,
    /// Split at spaces into more fields than the table has, so no field can be trusted.
    Ambiguous,
}

impl<'a> Row<'a> {
    /// `None` for a blank row.
    pub fn new(line: u64, cells: Vec<Cow<'a, str>>, kind: Kind) -> Option<Self> {
        let row = Self { line, cells, kind };
        (row.filled() > 0).then_some(row)
    }

    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim_matches([' ', '\t', '\n']))
    }

    fn filled(&self) -> usize {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty()).count()
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = name.trim().to_lowercase();
        (0..self.cells.len()).find(|&column| self.cell(column).to_lowercase() == name)
    }

    fn shown(&self) -> String {
        format!("line {} {}", self.line, quoted(self.cells.join(" ").trim()))
    }
}

impl Table<'_> {
    /// The pairs, and the columns that they came from.
    pub fn pairs(
        &self,
        options: &TableOptions,
        path: &Path,
        repairs: &mut Repairs,
    ) -> Result<(Vec<Pair>, Option<[usize; 2]>)> {
        let top: Vec<&Row> =
            self.rows.iter().filter(|row| row.kind != Kind::Comment).take(SAMPLE_ROWS).collect();
        let Some(first) = top.first() else { return Ok((Vec::new(), None)) };
        if top.iter().all(|row| is_vector(row) || row.line == first.line)
            && is_vector(top[top.len() - 1])
        {
            let message = "this looks like a vector file, not a dictionary; check which is which";
            return Err(Error::in_file(path, message));
        }
        let usual = usual_columns(&top);
        let header = self.numbered_header(first).or_else(|| self.find_header(&top, usual, options));
        let columns = match (&options.columns, header) {
            (Some([source, target]), _) => {
                let locate = |column| locate(column, header.unwrap_or(first), &top, path);
                [locate(source)?, locate(target)?]
            }
            (None, Some(row)) => header::word_columns(&row.cells).unwrap_or(usual),
            (None, None) => usual,
        };
        if columns[0] == columns[1] {
            return Err(Error::invalid("`dictionary.columns` must name two different columns"));
        }
        let rank = header.and_then(|row| header::export_rank(&row.cells));

        let mut pairs = Vec::new();
        for row in &self.rows {
            // In an export, `#tag` is a word like any other.
            let ranked = || rank.is_some_and(|rank| is_number(row.cell(rank)));
            let words = columns.map(|column| row.cell(column));
            if row.kind == Kind::Comment && !ranked() {
                let is_tag =
                    words[0].len() > 1 && words[0].starts_with('#') && !words[0].contains(' ');
                if is_tag && row.filled() == 2 && !header::names_columns(words[0], words[1]) {
                    repairs.note("pairs that begin with #, skipped as comments", || row.shown());
                }
                continue;
            }
            match header {
                Some(header) if std::ptr::eq(row, header) => {}
                Some(header) if row.line < header.line => {
                    repairs.note("lines above the header, skipped", || row.shown());
                }
                _ if row.kind == Kind::Ambiguous => repairs.note(
                    "lines with more than two words and no tab to part them, skipped",
                    || row.shown(),
                ),
                _ if words.contains(&"") => {
                    repairs.note("lines without both words, skipped", || row.shown());
                }
                _ if words.iter().any(|word| word.len() > MAX_WORD_BYTES) => {
                    let message = format!(
                        "a word is longer than the limit of {MAX_WORD_BYTES} bytes; correct the line"
                    );
                    return Err(Error::at_line(path, row.line, message));
                }
                _ => {
                    let guarded = self.guarded && rank.is_some();
                    let words =
                        words.map(|word| if guarded { export::unguard(word) } else { word });
                    pairs.push(words.map(str::to_owned).into());
                }
            }
        }
        Ok((pairs, Some(columns)))
    }

    /// A header such as `#,english,german`, above numbered rows.
    fn numbered_header(&self, first: &Row) -> Option<&Row<'_>> {
        let above = self.rows.iter().take_while(|row| row.line < first.line).last()?;
        let fits = above.cell(0) == "#" && above.filled() > 2 && above.filled() == first.filled();
        (fits && is_number(first.cell(0))).then_some(above)
    }

    fn find_header<'r>(
        &self,
        top: &[&'r Row<'r>],
        usual: [usize; 2],
        options: &TableOptions,
    ) -> Option<&'r Row<'r>> {
        if self.has_header {
            return top.first().copied();
        }
        if options.header == Some(false) {
            return None;
        }
        let candidates = || top.iter().copied().take(TITLE_ROWS);
        let name = options.columns.iter().flatten().find_map(|column| match column {
            Column::Name(name) => Some(name),
            Column::Number(_) => None,
        });
        if let Some(name) = name {
            return candidates().find(|row| row.position(name).is_some());
        }

        let is_full = |row: &&Row| row.kind != Kind::Ambiguous && row.filled() >= 2;
        let names = |row: &Row| {
            header::word_columns(&row.cells).is_some()
                || header::names_columns(row.cell(usual[0]), row.cell(usual[1]))
        };
        // A title may happen to split in two, so one full row may stand above the header: if it
        // is narrower, or set off by a blank line, or written as a sentence, or if the header is
        // unmistakable.
        let mut full = candidates().filter(is_full);
        let first = full.next().filter(|row| row.kind == Kind::Data || options.header.is_some())?;
        let second = full.next().filter(|second| {
            let apart = second.line > first.line + 1 || first.filled() < second.filled();
            let is_title = apart || first.cells.iter().any(|cell| cell.contains([' ', ':']));
            (is_title && names(second)) || header::word_columns(&second.cells).is_some()
        });
        let heads_numbers = |column: usize| {
            let mut below = top.iter().copied().filter(|row| row.line > first.line && is_full(row));
            !is_number(first.cell(column))
                && first.cell(column).chars().filter(|c| c.is_alphabetic()).count() > 2
                && below.clone().count() >= 2
                && below.all(|row| is_number(row.cell(column)))
        };
        let first_is_header =
            options.header == Some(true) || (1..first.cells.len()).any(heads_numbers);
        if names(first) { Some(first) } else { second.or(first_is_header.then_some(first)) }
    }
}

/// The first two columns in use, passing over one of numbers that stands before the words.
fn usual_columns(top: &[&Row]) -> [usize; 2] {
    let width = top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let full: Vec<&Row> = top.iter().copied().filter(|row| row.filled() >= 2).collect();
    let in_use = |&column: &usize| full.iter().any(|row| !row.cell(column).is_empty());
    let numeric = |column: usize| {
        full.len() > 2 && full.iter().skip(1).all(|row| is_number(row.cell(column)))
    };
    match (0..width).filter(in_use).collect::<Vec<_>>()[..] {
        [index, source, target, ..] if numeric(index) && !numeric(source) => [source, target],
        [source, target, ..] => [source, target],
        _ => [0, 1],
    }
}

fn locate(column: &Column, header: &Row, top: &[&Row], path: &Path) -> Result<usize> {
    let width = top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let fault = match column {
        Column::Number(number) if (1..=width).contains(number) => return Ok(number - 1),
        Column::Number(number) => {
            format!(
                "there is no column {number}; set `dictionary.columns` to numbers from 1 to {width}"
            )
        }
        Column::Name(name) => match header.position(name) {
            Some(column) => return Ok(column),
            None => {
                let names: Vec<String> = header.cells.iter().take(20).map(|c| quoted(c)).collect();
                format!(
                    "no column is called {}; set `dictionary.columns` to numbers, or to two of {}",
                    quoted(name),
                    names.join(", ")
                )
            }
        },
    };
    Err(Error::at_line(path, header.line, fault))
}

pub(super) fn is_number(cell: &str) -> bool {
    cell.contains(|character: char| character.is_ascii_digit())
        && cell.replacen(',', ".", 1).parse::<f64>().is_ok()
}

/// Lists of word norms have a handful of scores. Vectors have many more.
fn is_vector(row: &Row) -> bool {
    row.cells.len() >= 25 && (1..row.filled()).all(|column| is_number(row.cell(column)))
}

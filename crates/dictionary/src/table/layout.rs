//! What the top of a table tells: which row is the header, and which columns hold the words.

use lexmap_core::error::Result;

use super::row::{CellKind, Row, Rows, SAMPLE_ROWS, is_integer, is_number};
use super::{header, separator};
use crate::{Column, TableOptions};

/// How far down a header may stand.
const TITLE_ROWS: usize = 10;

pub(crate) struct Layout {
    /// The first rows that are not comments, with long cells cut short.
    pub top: Vec<Row<'static>>,
    pub header: Option<Row<'static>>,
}

impl Layout {
    pub fn find(rows: &mut dyn Rows, has_header: bool, options: &TableOptions) -> Result<Self> {
        let (mut top, mut comment) = (Vec::new(), None);
        rows.scan(&mut |row| {
            if row.kind != CellKind::Comment {
                top.push(row.clipped(if top.len() < TITLE_ROWS { 1024 } else { 40 }));
            } else if top.is_empty() {
                comment = Some(row.clipped(1024));
            }
            Ok(top.len() < SAMPLE_ROWS)
        })?;
        let header = match top.first() {
            Some(first) if has_header => Some(first.clone()),
            _ if options.header == Some(false) => None,
            Some(first) => (comment.filter(|comment| heads_numbered_rows(comment, first)))
                .or_else(|| above_row_numbers(&top))
                .or_else(|| find_header(&top, options).cloned()),
            None => None,
        };
        Ok(Self { top, header })
    }

    /// The sampled rows below the header.
    pub fn body(&self) -> impl Iterator<Item = &Row<'static>> + Clone {
        let below = |row: &&Row| self.header.as_ref().is_none_or(|header| row.line > header.line);
        self.top.iter().filter(below)
    }

    pub fn width(&self) -> usize {
        self.top.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// The columns that the header names as words, or else the first two that hold any. There are
    /// none if the header's names leave that open.
    pub fn word_columns(&self) -> Option<[usize; 2]> {
        let Some(header) = &self.header else { return Some(usual_columns(&self.top, false)) };
        if let Some(named) = header::word_columns(&header.cells) {
            return Some(named);
        }
        let rows: Vec<Row> = [header].into_iter().chain(self.body()).cloned().collect();
        let usual = usual_columns(&rows, true);
        let may_be_words = |&column: &usize| {
            !header::names_detail(header.cell(column))
                && self
                    .body()
                    .any(|row| !row.cell(column).is_empty() && !is_number(row.cell(column)))
        };
        let others: Vec<usize> = (0..self.width()).filter(may_be_words).collect();
        let [first, second] = usual.map(|column| header.cell(column));
        let is_clear = header::names_columns(first, second) || header::are_defaults(&header.cells);
        match others[..] {
            _ if is_clear || others.len() < 2 => Some(usual),
            [source, target] => Some([source, target]),
            // A spreadsheet's columns of words come first, unless a detail stands among them.
            _ => usual.iter().all(|column| others.contains(column)).then_some(usual),
        }
    }

    /// Lists of word norms have a handful of scores. Vectors have many more.
    pub fn is_of_vectors(&self) -> bool {
        let is_vector = |row: &Row| {
            row.cells.len() >= 25 && (1..row.filled()).all(|column| is_number(row.cell(column)))
        };
        self.top.last().is_some_and(is_vector) && self.top.iter().skip(1).all(is_vector)
    }
}

/// A header such as `#,english,german`, which looks like a comment.
fn heads_numbered_rows(comment: &Row, first: &Row) -> bool {
    let fits = comment.cell(0) == "#" && comment.filled() > 2 && comment.filled() == first.filled();
    fits && is_number(first.cell(0))
}

/// The first row, if it alone has no row number. pandas leaves that cell empty, and R's
/// `write.table` leaves it out, so that the names must move one column on.
fn above_row_numbers(top: &[Row<'static>]) -> Option<Row<'static>> {
    let (first, below) = top.split_first()?;
    let width = below.first()?.cells.len();
    let numbered = |row: &Row| row.cells.len() >= 3 && is_integer(row.cell(0));
    if !below.iter().all(numbered) || below.iter().all(|row| is_number(row.cell(1))) {
        return None;
    }
    let mut header = first.clone();
    let short = first.cells.len() + 1 == width && !first.cell(0).is_empty();
    if short && (!is_integer(first.cell(0)) || header::are_defaults(&first.cells)) {
        // `id,word` above three columns lacks its last name instead.
        if !header::names_row_numbers(first.cell(0)) {
            header.cells.insert(0, "".into());
        }
        return Some(header);
    }
    let unnumbered = first.cell(0).is_empty() || (below.len() > 1 && !is_number(first.cell(0)));
    (unnumbered && first.filled() >= 2).then_some(header)
}

fn find_header<'r>(top: &'r [Row<'static>], options: &TableOptions) -> Option<&'r Row<'static>> {
    let candidates = || top.iter().take(TITLE_ROWS);
    let name = options.columns.iter().flatten().find_map(|column| match column {
        Column::Name(name) => Some(name),
        Column::Number(_) => None,
    });
    if let Some(name) = name {
        return candidates().find(|row| row.position(name).is_some());
    }
    if let [first, second, ..] = top
        && first.kind == CellKind::Data
        && header::are_defaults(&first.cells)
        && !second.cells.iter().all(|cell| header::is_default(cell))
    {
        return Some(first);
    }

    let usual = usual_columns(top, false);
    let is_full = |row: &&Row| row.kind != CellKind::Ambiguous && row.filled() >= 2;
    let names = |row: &Row| {
        header::word_columns(&row.cells).is_some()
            || header::names_columns(row.cell(usual[0]), row.cell(usual[1]))
    };
    // A title may happen to split in two, so one full row may stand above the header: if it
    // is narrower, or set off by a blank line, or written as a sentence, or if the header is
    // unmistakable.
    let mut full = candidates().filter(is_full);
    let first = full.next().filter(|row| row.kind == CellKind::Data || options.header.is_some())?;
    let second = full.next().filter(|second| {
        let apart = second.line > first.line + 1 || first.filled() < second.filled();
        let is_title = apart || first.cells.iter().any(|cell| cell.contains([' ', ':']));
        (is_title && names(second)) || header::word_columns(&second.cells).is_some()
    });
    let heads_numbers = |column: usize| {
        let mut below = top.iter().filter(|row| row.line > first.line && is_full(row));
        !is_number(first.cell(column))
            && first.cell(column).chars().filter(|c| c.is_alphabetic()).count() > 2
            && below.clone().count() >= 2
            && below.all(|row| is_number(row.cell(column)))
    };
    let first_is_header = options.header == Some(true)
        || (1..first.cells.len()).any(heads_numbers)
        || is_unlike_the_rest(first, top);
    if names(first) { Some(first) } else { second.or(first_is_header.then_some(first)) }
}

/// Whether a row of three or more cells has names of its own: one of them names a detail, or it
/// alone has a capital in every cell.
fn is_unlike_the_rest(first: &Row, top: &[Row]) -> bool {
    let below = || top.iter().filter(|row| row.line > first.line);
    let columns = || (0..first.cells.len()).filter(|&column| !first.cell(column).is_empty());
    let has_capital = |row: &Row, column| row.cell(column).starts_with(char::is_uppercase);
    let is_lower_case = |&column: &usize| {
        let lower = below().filter(|row| row.cell(column).starts_with(char::is_lowercase));
        lower.count() >= 5 && !below().any(|row| has_capital(row, column))
    };
    // `note` or `date` may be the first pair's word, so a name must be capitalised or stand further on.
    let names_detail = |column: usize| {
        let cell = first.cell(column);
        header::names_detail(cell)
            && (column >= 2
                || cell.contains([' ', '_'])
                || columns().all(|c| has_capital(first, c)))
            && below().all(|row| row.cell(column) != cell)
            && below().next().is_some()
    };
    first.filled() >= 3
        && (columns().any(names_detail)
            || (columns().all(|c| has_capital(first, c))
                && columns().filter(is_lower_case).count() >= 2))
}

/// The first two columns in use, passing over row numbers before the words and a column of
/// punctuation between them. The first row is left out of account, as it may be a header.
fn usual_columns(top: &[Row], has_header: bool) -> [usize; 2] {
    let width = top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let full: Vec<&Row> = top.iter().filter(|row| row.filled() >= 2).collect();
    let below = |column: usize| full.iter().skip(1).map(move |row| row.cell(column));
    let numeric = |&column: &usize| {
        let unnamed = || has_header && full.len() == 2 && full[0].cell(column).is_empty();
        (full.len() > 2 || unnamed()) && below(column).all(is_number)
    };
    let in_use = |&column: &usize| full.iter().any(|row| !row.cell(column).is_empty());
    let used: Vec<usize> = (0..width).filter(in_use).collect();
    let numbers = used.iter().take_while(|column| numeric(column)).count();
    let parts_words = |column: usize| {
        let marks = full.iter().filter(|row| separator::is_punctuation(row.cell(column)));
        let sample = full.last().map_or("", |row| row.cell(column));
        let alike = |row: &&&Row| row.cell(column) == sample || separator::joins(row.cell(column));
        5 * marks.filter(alike).count() >= 4 * (full.len() - usize::from(has_header))
    };
    match used[if numbers + 2 <= used.len() { numbers } else { 0 }..] {
        [source, mark, target, ..] if parts_words(mark) => [source, target],
        [source, target, ..] => [source, target],
        _ => [0, 1],
    }
}

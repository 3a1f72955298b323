//! Text tables, parted by tabs, semicolons, commas, bars, other punctuation or spaces.

use std::borrow::Cow;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_COLUMNS;
use lexmap_core::sorting::Arrange;

use super::fields::{
    cell, fields, kind, quoted_csv, row_of_several_lines, split_at_spaces, split_at_tabs, unquoted,
};
use super::row::{CellKind, Row, Rows, SAMPLE_ROWS, Visit, is_integer, is_number};
use super::{header, separator};
use crate::{Column, TableOptions};

pub(crate) const SPACED: &str = "space-separated";

pub(crate) struct Delimited<'a> {
    text: &'a str,
    path: &'a Path,
    dialect: Dialect<'a>,
    has_sentences: bool,
}

/// A line that splits into more than `width` fields is ambiguous.
#[derive(Clone, Copy)]
enum Dialect<'a> {
    Tabbed { literal: bool },
    Csv(char),
    Spaced { width: usize },
    Marked { mark: &'a str, width: usize },
}

impl<'a> Delimited<'a> {
    pub fn open(text: &'a str, options: &TableOptions, path: &'a Path) -> Result<Self> {
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let mut sample: Vec<&str> =
            lines().filter(|line| !line.starts_with('#')).take(SAMPLE_ROWS).collect();
        if sample.is_empty() {
            sample.extend(lines().take(SAMPLE_ROWS));
        }
        let told = options.delimiter.or_else(|| announced(&sample));
        let delimiter = told.unwrap_or_else(|| detect(&sample));
        let dialect = match (marked(&sample, told, delimiter, options), delimiter) {
            (Some(marked), _) => marked,
            (_, '\t') => Dialect::Tabbed { literal: is_unquoted_export(text, &sample) },
            (_, ' ') => Dialect::Spaced { width: spaced_width(&sample, options) },
            _ if delimiter.is_ascii() && !"\"\n\r".contains(delimiter) => Dialect::Csv(delimiter),
            _ => {
                let message =
                    "`dictionary.delimiter` must be an ASCII character, such as \";\" or \"\\t\"";
                return Err(Error::invalid(message));
            }
        };
        Ok(Self { text, path, dialect, has_sentences: options.has_sentences })
    }

    pub fn name(&self) -> &'static str {
        match self.dialect {
            Dialect::Tabbed { .. } => "tsv",
            Dialect::Csv(_) => "csv",
            Dialect::Spaced { .. } => SPACED,
            Dialect::Marked { .. } => "punctuation-separated",
        }
    }
}

impl Rows for Delimited<'_> {
    fn scan(&mut self, visit: Visit) -> Result<()> {
        let columns = self.text.lines().next().unwrap_or_default().split('\t').count();
        let (mut start, mut row_end) = (0, 0);
        for (whole, number) in self.text.split_inclusive('\n').zip(1..) {
            let (rest, is_continued) = (&self.text[start..], start < row_end);
            start += whole.len();
            if is_continued {
                continue;
            }
            let mut line = whole.lines().next().unwrap_or_default();
            if matches!(self.dialect, Dialect::Tabbed { literal: false }) && line.contains('"') {
                line = row_of_several_lines(rest, columns).unwrap_or(line);
                row_end = start - whole.len() + line.len();
            }
            let (cells, width) = match self.dialect {
                Dialect::Csv(delimiter) => {
                    return quoted_csv(self.text, delimiter, self.has_sentences, self.path, visit);
                }
                Dialect::Tabbed { literal } => (split_at_tabs(line, literal), MAX_COLUMNS),
                _ if line.trim().contains('\t') => (split_at_tabs(line.trim(), false), MAX_COLUMNS),
                Dialect::Marked { mark, width } => {
                    (separator::split(line, mark).into_iter().map(cell).collect(), width)
                }
                Dialect::Spaced { width } => {
                    let mut cells = split_at_spaces(line);
                    if width == 2 && cells.len() == 3 && separator::joins(&cells[1]) {
                        cells.remove(1);
                    }
                    (cells, width)
                }
            };
            let ambiguous = cells.len() > width && kind(line) == CellKind::Data;
            let kind = if ambiguous { CellKind::Ambiguous } else { kind(line) };
            if !(Row { line: number, cells, kind }).offer(visit)? {
                break;
            }
        }
        Ok(())
    }
}

/// The dialect of `one - eins`, if most lines are like that.
fn marked<'a>(
    sample: &[&'a str],
    told: Option<char>,
    delimiter: char,
    options: &TableOptions,
) -> Option<Dialect<'a>> {
    let mark_in = |&line: &&'a str| {
        let rival = Some(delimiter).filter(|&d| told.is_none() && d != ' ' && parts(line, d));
        separator::mark_in(line, rival).filter(|_| kind(line) != CellKind::Literal)
    };
    let mark = separator::commonest(&sample.iter().map(mark_in).collect::<Vec<_>>())?;
    let mut widths: Vec<usize> =
        sample.iter().map(|line| separator::split(line, mark).len()).collect();
    widths.arrange();
    let width = widths[(widths.len() - 1) / 2].max(2);
    // `columns: [1, 3]` counts the mark as a column of a space-separated file.
    let counts_marks = |column: &Column| matches!(column, Column::Number(n) if *n > width);
    // A hyphen that was asked for still must not part `e-mail`, as it would in CSV.
    let asked_for = |told: char| mark.chars().eq([told]) && (told == '-' || !told.is_ascii());
    (told.is_none_or(asked_for) && !options.columns.iter().flatten().any(counts_marks))
        .then_some(Dialect::Marked { mark, width })
}

/// Whether the line looks as if this delimiter parts it.
pub(crate) fn parts(line: &str, delimiter: char) -> bool {
    match delimiter {
        ' ' => line.contains('\t') || fields(line).nth(1).is_some(),
        '\t' => line.contains('\t'),
        _ if kind(line) == CellKind::Literal => false,
        _ => {
            // Not the comma of `good 0,75`, nor a mark that is itself a word, as in `, ,`.
            let words: Vec<&str> = fields(line).take(3).collect();
            let is_word = |word: &str| word.len() == 1 || is_number(word);
            let innocent = |word: &&str| !word.contains(delimiter) || is_word(word);
            line.split('"').step_by(2).any(|outside_quotes| outside_quotes.contains(delimiter))
                && !(words.len() == 2 && words.iter().all(innocent))
        }
    }
}

/// The delimiter that the first line gives away: Excel's `sep=;`, or a header.
fn announced(sample: &[&str]) -> Option<char> {
    let first = sample.first()?.trim();
    ['\t', ';', ',', '|'].into_iter().find(|&delimiter| {
        let cells: Vec<&str> = first.split(delimiter).take(MAX_COLUMNS).collect();
        let is_header = || {
            let below = &sample[1..];
            header::word_columns(&cells).is_some()
                && below.iter().all(|line| parts(line, delimiter))
        };
        cells == ["sep=", ""] || is_header()
    })
}

/// The least ambiguous delimiter that parts nearly as many lines as any other does.
fn detect(sample: &[&str]) -> char {
    let counts = ['\t', ';', ',', '|', ' '].map(|delimiter| {
        // Lines above the first that it parts may be a title.
        let title = sample.iter().take(5).position(|line| parts(line, delimiter)).unwrap_or(0);
        let parted = sample.iter().filter(|line| parts(line, delimiter)).count();
        (delimiter, parted + if parted > title { title } else { 0 })
    });
    let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
    counts
        .iter()
        .find(|&&(_, count)| 5 * count >= 4 * most)
        .map_or(' ', |&(delimiter, _)| delimiter)
}

/// Our export never quotes. A spreadsheet that saves it again quotes every field that holds a
/// quotation mark, and does so only where a field needs it, or else in the header too.
fn is_unquoted_export(text: &str, sample: &[&str]) -> bool {
    let names = split_at_tabs(sample.first().copied().unwrap_or_default(), true);
    let needed_quotes =
        |field: &str| unquoted(field).is_some_and(|s| s.contains(['"', ',', ';', ' ']));
    header::export_rank(&names).is_some()
        && !text.split(['\t', '\n']).filter(|field| field.contains('"')).all(needed_quotes)
}

/// Three fields are usually a phrase and its translation. They may be columns if nearly all lines
/// have as many, and either that cannot be chance, or there are scores or row numbers.
fn spaced_width(sample: &[&str], options: &TableOptions) -> usize {
    let rows: Vec<_> = sample.iter().map(|line| split_at_spaces(line)).collect();
    let Some(middle) = rows.get(rows.len() / 2) else { return 2 };
    let fits = |row: &&Vec<Cow<str>>| row.len() == middle.len();
    let alike = rows.iter().filter(fits).count();
    let scored = middle.last().is_some_and(|cell| is_number(cell));
    let numbered = rows.len() > 1
        && rows[1..]
            .iter()
            .all(|row| fits(&row) && row.first().is_some_and(|cell| is_integer(cell)));
    let regular =
        5 * alike >= 4 * rows.len() && (alike >= 5 || scored || options.columns.is_some());
    if regular || numbered { middle.len().max(2) } else { 2 }
}

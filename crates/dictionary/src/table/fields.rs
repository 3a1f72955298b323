//! Dividing text into fields, once its delimiter is known.

use std::borrow::Cow;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_COLUMNS;

use super::row::{CellKind, Row, Visit};

pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t']).filter(|field| !field.is_empty())
}

pub(crate) fn kind(line: &str) -> CellKind {
    match line.strip_prefix(' ').and_then(|pair| pair.split_once(' ')) {
        Some((source, target)) if [source, target].iter().all(|word| fields(word).eq([*word])) => {
            CellKind::Literal
        }
        _ if line.starts_with('#') => CellKind::Comment,
        _ => CellKind::Data,
    }
}

/// The content of a well-formed quoted field. Any other quotation mark is part of a word.
pub(crate) fn unquoted(field: &str) -> Option<Cow<'_, str>> {
    let inner = field.trim_matches(' ').strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains('"') {
        return Some(inner.into());
    }
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\"").into())
}

pub(crate) fn cell(field: &str) -> Cow<'_, str> {
    unquoted(field).unwrap_or(field.into())
}

/// Tab-separated files rarely quote, and often hold `"` as a word, so no quote spans a tab.
pub(crate) fn split_at_tabs(line: &str, literal: bool) -> Vec<Cow<'_, str>> {
    let fields = line.split('\t').take(MAX_COLUMNS);
    fields.map(|field| if literal { field.into() } else { cell(field) }).collect()
}

/// The row that begins the `text`, if it has `width` cells and quoted ones take it over several lines.
pub(crate) fn row_of_several_lines(text: &str, width: usize) -> Option<&str> {
    const MOST_LINES: usize = 20;
    let is_open = |row: &str| {
        let last = row.rsplit('\t').next().unwrap_or_default();
        last.len() > 1 && last.starts_with('"') && last.matches('"').count() % 2 == 1
    };
    let ends = text.match_indices('\n').map(|(at, _)| at).chain([text.len()]).take(MOST_LINES);
    let row = ends.map(|end| &text[..end]).find(|row| !is_open(row))?;
    let is_sound = |field: &str| !field.contains('\n') || unquoted(field).is_some();
    (row.contains('\n') && row.split('\t').count() == width && row.split('\t').all(is_sound))
        .then_some(row)
}

/// Fields between runs of spaces. Quotes may hold a phrase together.
pub(crate) fn split_at_spaces(line: &str) -> Vec<Cow<'_, str>> {
    let plain: Vec<&str> = fields(line).take(MAX_COLUMNS).collect();
    if kind(line) == CellKind::Literal {
        return plain.into_iter().map(Cow::from).collect();
    }
    if plain.len() <= 2 || !line.contains('"') {
        return plain.into_iter().map(cell).collect();
    }
    let mut cells = Vec::new();
    let mut rest = line.trim_matches([' ', '\t']);
    while !rest.is_empty() && cells.len() < MAX_COLUMNS {
        let phrase = rest.strip_prefix('"').and_then(|inner| {
            inner.find("\" ").or(inner.strip_suffix('"').map(str::len)).map(|end| end + 2)
        });
        let (field, after) = rest.split_at(phrase.or(rest.find([' ', '\t'])).unwrap_or(rest.len()));
        cells.push(cell(field));
        rest = after.trim_start_matches([' ', '\t']);
    }
    cells
}

/// A cell that `has_sentences` may hold both a line break and the delimiter.
pub(crate) fn quoted_csv(
    text: &str,
    delimiter: char,
    has_sentences: bool,
    path: &Path,
    visit: Visit,
) -> Result<()> {
    // A comment may hold a lone quotation mark, which would open a field.
    let is_risky = |line: &str| line.starts_with("# ") && line.matches('"').count() % 2 == 1;
    let lines = text.split_inclusive('\n').map(|line| if is_risky(line) { "\n" } else { line });
    let text: Cow<str> = if text.lines().any(is_risky) { lines.collect() } else { text.into() };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let (mut start, mut line) = (0, 1);
    let newlines = |text: &str| text.matches('\n').count() as u64;
    while reader.read_record(&mut record).map_err(|e| Error::at_line(path, line, e.to_string()))? {
        let end = reader.position().byte() as usize;
        let passed = text.get(start..end).unwrap_or_default();
        let raw = passed.trim_start_matches('\n');
        let number = line + newlines(passed) - newlines(raw);
        (start, line) = (end, line + newlines(passed));

        // A stray quote silently swallows the lines up to the next one.
        let swallows = |(column, field): (usize, &str)| {
            field.split_once('\n').is_some_and(|(_, rest)| rest.contains(delimiter))
                && ((column < 2 && !has_sentences) || raw.matches('"').count() % 2 == 1)
        };
        if record.iter().enumerate().any(swallows) {
            let message = "a quotation mark opens here and is not closed on this line; close it, \
                           or write a lone one as \"\"\"\"";
            return Err(Error::at_line(path, number, message));
        }
        // The csv crate takes a quote for text when a space stands before it, as in `a, "b"`.
        let fields = record.iter().take(MAX_COLUMNS);
        let cells =
            fields.map(|field| if field.starts_with(' ') { cell(field) } else { field.into() });
        if !(Row { line: number, cells: cells.collect(), kind: kind(raw) }).offer(visit)? {
            break;
        }
    }
    Ok(())
}

//! Text tables, with columns parted by tabs, semicolons, commas, bars or spaces.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::table::{Kind, Row, SAMPLE_ROWS, Table, is_number};
use super::{TableOptions, header};
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;

pub(super) fn read<'a>(
    text: &'a str,
    encoding: &'static Encoding,
    options: &TableOptions,
    path: &Path,
) -> Result<Table<'a>> {
    let sample: Vec<&str> = (text.lines())
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .take(SAMPLE_ROWS)
        .collect();
    let delimiter =
        options.delimiter.or_else(|| announced(&sample)).unwrap_or_else(|| detect(&sample));
    let (format, rows) = match delimiter {
        '\t' => ("tsv", tabbed(text, sample.first().copied().unwrap_or_default())),
        ' ' => ("space-separated", spaced(text, &sample, options)),
        _ if delimiter.is_ascii() && !"\"\n\r".contains(delimiter) => {
            ("csv", quoted_csv(text, delimiter, path)?)
        }
        _ => {
            let message =
                "`dictionary.delimiter` must be an ASCII character, such as \";\" or \"\\t\"";
            return Err(Error::invalid(message));
        }
    };
    // A tab-separated export has no guards, unless it is a CSV saved again as "Unicode text".
    let guarded = format == "csv" || encoding != UTF_8;
    Ok(Table { format, rows, has_header: false, guarded })
}

/// Whether the line looks as if this delimiter parts it.
pub(super) fn parts(line: &str, delimiter: char) -> bool {
    match delimiter {
        ' ' => line.contains('\t') || fields(line).nth(1).is_some(),
        '\t' => line.contains('\t'),
        _ if kind(line) == Kind::Literal => false,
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

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t']).filter(|field| !field.is_empty())
}

fn kind(line: &str) -> Kind {
    match line.strip_prefix(' ').and_then(|pair| pair.split_once(' ')) {
        Some((source, target)) if [source, target].iter().all(|word| fields(word).eq([*word])) => {
            Kind::Literal
        }
        _ if line.starts_with('#') => Kind::Comment,
        _ => Kind::Data,
    }
}

/// The content of a well-formed quoted field. Any other quotation mark is part of a word.
fn unquoted(field: &str) -> Option<Cow<'_, str>> {
    let inner = field.trim_matches(' ').strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains('"') {
        return Some(inner.into());
    }
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\"").into())
}

fn cell(field: &str) -> Cow<'_, str> {
    unquoted(field).unwrap_or(field.into())
}

/// Tab-separated files rarely quote, and often hold `"` as a word, so no quote spans a tab.
fn tabbed<'a>(text: &'a str, first_line: &str) -> Vec<Row<'a>> {
    // Our export never quotes. A spreadsheet that saves it again quotes every field that holds a
    // quotation mark, and does so only where a field needs it, or else in the header too.
    let names: Vec<&str> = first_line.split('\t').take(MAX_COLUMNS).collect();
    let needed_quotes =
        |field: &str| unquoted(field).is_some_and(|s| s.contains(['"', ',', ';', ' ']));
    let literal = header::export_rank(&names).is_some()
        && !text.split(['\t', '\n']).filter(|field| field.contains('"')).all(needed_quotes);
    let row = |(line, number): (&'a str, u64)| {
        let fields = line.split('\t').take(MAX_COLUMNS);
        let cells = fields.map(|field| if literal { field.into() } else { cell(field) });
        Row::new(number, cells.collect(), kind(line))
    };
    text.lines().zip(1..).filter_map(row).collect()
}

fn spaced<'a>(text: &'a str, sample: &[&str], options: &TableOptions) -> Vec<Row<'a>> {
    // Three fields are usually a phrase and its translation. They are columns if nearly all lines
    // have as many, and either that cannot be chance, or the last is a score.
    let widths: Vec<usize> = sample.iter().map(|line| split_at_spaces(line).len()).collect();
    let middle = widths.len() / 2;
    let width = widths.get(middle).copied().filter(|&width| {
        let scored = sample[middle].split_whitespace().next_back().is_some_and(is_number);
        let alike = widths.iter().filter(|&&other| other == width).count();
        5 * alike >= 4 * widths.len() && (alike >= 5 || scored || options.columns.is_some())
    });
    let width = width.unwrap_or(2).max(2);
    let row = |(line, number): (&'a str, u64)| {
        if line.trim().contains('\t') {
            let cells = line.trim().split('\t').take(MAX_COLUMNS).map(cell);
            return Row::new(number, cells.collect(), kind(line));
        }
        let cells = split_at_spaces(line);
        let ambiguous = cells.len() > width && kind(line) == Kind::Data;
        Row::new(number, cells, if ambiguous { Kind::Ambiguous } else { kind(line) })
    };
    text.lines().zip(1..).filter_map(row).collect()
}

/// Fields between runs of spaces. Quotes may hold a phrase together.
fn split_at_spaces(line: &str) -> Vec<Cow<'_, str>> {
    let plain: Vec<&str> = fields(line).take(MAX_COLUMNS).collect();
    if kind(line) == Kind::Literal {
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

fn quoted_csv<'a>(text: &str, delimiter: char, path: &Path) -> Result<Vec<Row<'a>>> {
    // A comment may hold a lone quotation mark, which would open a field.
    let is_risky = |line: &str| line.starts_with("# ") && line.matches('"').count() % 2 == 1;
    let lines = text.split_inclusive('\n').map(|line| if is_risky(line) { "\n" } else { line });
    let text = &lines.collect::<String>();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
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
            field.lines().skip(1).any(|line| line.contains(delimiter))
                && (column < 2 || raw.matches('"').count() % 2 == 1)
        };
        if record.iter().enumerate().any(swallows) {
            let message = "a quotation mark opens here and is not closed on this line; close it, \
                           or write a lone one as \"\"\"\"";
            return Err(Error::at_line(path, number, message));
        }
        // The csv crate takes a quote for text when a space stands before it, as in `a, "b"`.
        let cells = record.iter().take(MAX_COLUMNS).map(|field| {
            if field.starts_with(' ') { cell(field).into_owned() } else { field.to_owned() }.into()
        });
        rows.extend(Row::new(number, cells.collect(), kind(raw)));
    }
    Ok(rows)
}

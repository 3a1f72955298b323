//! The cells of one line of a table, quoted as pandas, R and spreadsheets quote them.
//!
//! A CSV reader would not do: `"` is a common word, and where it stands bare it must not swallow
//! the rows that follow.

use std::borrow::Cow;

use super::line::is_separator;

/// The cells, each with its quotes and without the spaces around it. A `delimiter` of a space
/// stands for any run of spaces and tabs.
pub(crate) fn split(line: &[u8], delimiter: u8) -> impl Iterator<Item = &[u8]> {
    let ends = move |byte: u8| byte == delimiter || (delimiter == b' ' && byte == b'\t');
    let is_padding = move |byte: u8| is_separator(byte) && (delimiter == b' ' || byte != delimiter);
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = rest?;
        let text = &text[text.iter().take_while(|&&byte| is_padding(byte)).count()..];
        let quoted = [b'"', b'\\'].into_iter().find_map(|escape| {
            quoted_length(text, escape).filter(|&end| text.get(end).is_none_or(|&byte| ends(byte)))
        });
        let end = quoted.or_else(|| text.iter().position(|&byte| ends(byte)));
        let cell = &text[..end.unwrap_or(text.len())];
        rest = text.get(cell.len() + 1..);
        Some(&cell[..cell.len() - cell.iter().rev().take_while(|&&byte| is_padding(byte)).count()])
    })
}

/// The line without its ending, or any empty cells before that.
pub(crate) fn trim_end(line: &[u8], delimiter: u8) -> &[u8] {
    let last = line.iter().rposition(|&byte| byte != delimiter && !b" \t\r\n".contains(&byte));
    &line[..last.map_or(0, |last| last + 1)]
}

/// The length of the quoted text that `text` begins with, where `escape` precedes an inner quote.
fn quoted_length(text: &[u8], escape: u8) -> Option<usize> {
    let mut rest = text.strip_prefix(b"\"")?;
    loop {
        rest = match rest {
            [first, b'"', rest @ ..] if *first == escape => rest,
            [b'"', rest @ ..] => return Some(text.len() - rest.len()),
            _ => rest.get(1..)?,
        };
    }
}

/// CSV doubles an inner quote, and R's `write.table` puts a backslash before it.
fn escape_of(cell: &[u8]) -> Option<u8> {
    [b'"', b'\\'].into_iter().find(|&escape| quoted_length(cell, escape) == Some(cell.len()))
}

pub(crate) fn is_quoted(cell: &[u8]) -> bool {
    escape_of(cell).is_some()
}

/// Whether a CSV writer that quotes only where it must would have written this cell.
pub(crate) fn needed_quotes(cell: &[u8], delimiter: u8) -> bool {
    escape_of(cell) == Some(b'"')
        && cell[1..cell.len() - 1].iter().any(|&byte| byte == b'"' || byte == delimiter)
}

/// What the cell says.
pub(crate) fn content(cell: &[u8]) -> Cow<'_, [u8]> {
    let Some(escape) = escape_of(cell) else { return cell.into() };
    let mut rest = &cell[1..cell.len() - 1];
    if !rest.contains(&b'"') {
        return rest.into();
    }
    let mut text = Vec::with_capacity(rest.len());
    while !rest.is_empty() {
        let skipped = usize::from(rest.starts_with(&[escape, b'"']));
        text.push(rest[skipped]);
        rest = &rest[skipped + 1..];
    }
    text.into()
}

/// With a decimal point or comma. `1,` is a number and a delimiter, not a number.
pub(crate) fn number(cell: &[u8]) -> Option<f32> {
    super::number::parse(&content(cell)).filter(|_| !cell.ends_with(b","))
}

/// The value of a cell that is nothing but digits.
pub(crate) fn whole(cell: &[u8]) -> Option<u64> {
    let digits = content(cell);
    str::from_utf8(&digits).ok().filter(|text| !text.starts_with('+'))?.parse().ok()
}

/// Whether the cells count up from 0 or 1, as rows and columns without names are labelled.
pub(crate) fn count_up<'a>(cells: impl IntoIterator<Item = &'a [u8]>) -> bool {
    let mut numbers = cells.into_iter().map(whole);
    let Some(Some(first @ 0..=1)) = numbers.next() else { return false };
    numbers.zip(first + 1..).all(|(number, expected)| number == Some(expected))
}

/// Whether this is what people call a column of words.
pub(crate) fn names_words(cell: &[u8]) -> bool {
    const NAMES: [&str; 9] =
        ["word", "token", "term", "vocab", "vocabulary", "lemma", "label", "name", "key"];
    let name = String::from_utf8_lossy(&content(cell)).to_lowercase();
    NAMES.contains(&name.strip_suffix('s').unwrap_or(&name))
}

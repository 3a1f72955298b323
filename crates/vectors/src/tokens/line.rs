//! One line of a text file: a word, then its numbers.

use std::ops::Range;

use lexmap_core::limits::MAX_WORD_BYTES;
use lexmap_core::origin::quoted;

use super::number;
use super::plain_rows::PlainRows;
use crate::checks::{long_word, not_finite};

/// Only these separate fields. Every other kind of space can be part of a word.
pub(crate) fn is_separator(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The line without its ending, or any separators before that.
pub(crate) fn trim_end(line: &[u8]) -> &[u8] {
    let last = line.iter().rposition(|&byte| !is_separator(byte) && !b"\r\n".contains(&byte));
    &line[..last.map_or(0, |last| last + 1)]
}

pub(crate) fn fields(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    trim_end(line).split(|&byte| is_separator(byte)).filter(|field| !field.is_empty())
}

/// Where a part of the line begins in it.
pub(crate) fn offset(line: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - line.as_ptr().addr()
}

/// How many fields follow the line's first tab.
fn fields_after_tab(line: &[u8]) -> Option<usize> {
    memchr::memchr(b'\t', line).map(|tab| fields(&line[tab..]).count())
}

/// How many numbers end the line. Its first field is a word, even if that looks like a number,
/// unless a space stands in the word's place. So is all before a lone tab, as in `Route 66<TAB>`.
pub(crate) fn width(line: &[u8]) -> usize {
    let numbers = fields(line).rev().take_while(|field| number::parse(field).is_some()).count();
    let has_word = line.first().is_some_and(|&byte| !is_separator(byte));
    let numbers = numbers.min(fields(line).count().saturating_sub(usize::from(has_word)));
    let lone_tab = memchr::memchr_iter(b'\t', trim_end(line)).count() == 1;
    let after_tab = fields_after_tab(line).filter(|&after| lone_tab && 2 * after > numbers);
    numbers.min(after_tab.unwrap_or(numbers))
}

/// Parses the line `text[..length]` into `vector`, and gives the place of its word, which is empty
/// if the word is a space. `text` runs on past the line by [`PADDING`].
pub(crate) fn parse(
    text: &[u8],
    length: usize,
    plain: &mut PlainRows,
    vector: &mut [f32],
) -> Result<Range<usize>, String> {
    let line = &text[..length];
    let quickly = line.iter().position(|&byte| is_separator(byte)).and_then(|end| {
        plain.parse(&text[end + 1..], length - end - 1, line[end], vector).map(|()| 0..end)
    });
    let word = quickly.map_or_else(|| parse_carefully(line, vector), Ok)?;
    if word.len() > MAX_WORD_BYTES { Err(long_word()) } else { Ok(word) }
}

fn parse_carefully(line: &[u8], vector: &mut [f32]) -> Result<Range<usize>, String> {
    let fields: Vec<&[u8]> = fields(line).collect();
    let shown = |field: &[u8]| quoted(&String::from_utf8_lossy(field));
    let (dimension, found) = (vector.len(), width(line));
    let wrong_width = |word: &[u8]| {
        format!(
            "the row of {} has {found} numbers, but this file's vectors have {dimension}; \
             correct or remove the line",
            shown(word)
        )
    };
    let wordless = found == fields.len();
    let ends_at_tab = fields_after_tab(line) == Some(dimension);
    if wordless && found != dimension && !ends_at_tab {
        return Err(wrong_width(b" "));
    }
    if !wordless && fields.len() <= dimension {
        return Err(wrong_width(fields[0]));
    }

    let (words, numbers) = fields.split_at(fields.len() - dimension);
    let word = match (words.first(), words.last()) {
        (Some(first), Some(last)) => offset(line, first)..offset(line, last) + last.len(),
        _ => 0..0,
    };
    // "to infinity" is a phrase, and `haus 0.5` is the start of a row that is too long.
    let is_number = |field: &&[u8]| number::parse(field).is_some_and(f32::is_finite);
    if !ends_at_tab && words.len() > 1 && words[1..].iter().all(is_number) {
        return Err(wrong_width(words[0]));
    }
    // With no space between two rows, the first one's last number is part of the next word.
    let is_row = |run: &[&[u8]]| run.len() + 1 >= dimension;
    if !ends_at_tab && dimension >= 3 && words.split(|field| !is_number(field)).any(is_row) {
        return Err(format!("the row of {} runs into the next; add the line end", shown(words[0])));
    }
    for (index, (slot, field)) in vector.iter_mut().zip(numbers).enumerate() {
        *slot = match number::parse(field) {
            Some(value) if value.is_finite() => value,
            Some(_) => return Err(not_finite(&shown(&line[word]))),
            None => {
                let width =
                    if index == 0 { wrong_width(&line[word.clone()]) } else { String::new() };
                let advice = if index == 0 { &width } else { "correct or remove the line" };
                let (field, word) = (shown(field), shown(&line[word]));
                return Err(format!("{field} after {word} is not a number; {advice}"));
            }
        };
    }
    Ok(word)
}

/// Whether a last line that has no line end was cut. `short`: the header promised more rows.
pub(crate) fn is_cut(line: &[u8], dimension: usize, parsed: bool, short: bool) -> bool {
    let mut numbers: Vec<&[u8]> = fields(line).skip(1).collect();
    let last = numbers.pop().unwrap_or_default();
    if !parsed {
        return width(line) < dimension
            && numbers.iter().all(|field| number::parse(field).is_some())
            && last.iter().all(|byte| b"0123456789+-.,eE".contains(byte));
    }
    // A cut inside the last number shows only where numbers are padded to equal decimals.
    let decimals = |field: &[u8]| field.iter().rev().position(|byte| b".,".contains(byte));
    let Some(usual) = numbers.last().map(|field| decimals(field)) else { return short };
    if numbers.iter().any(|field| decimals(field) != usual) {
        return short;
    }
    let padded = dimension >= 8 && usual > Some(1) && numbers.iter().any(|n| n.ends_with(b"0"));
    decimals(last) < usual && (short || padded)
}

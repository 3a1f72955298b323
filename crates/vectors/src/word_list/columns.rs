//! The words of a list that has further columns, such as counts, row numbers or labels.

use std::collections::HashSet;

use crate::tokens::cells::{self, names_words, number, whole};
use crate::tokens::line;

/// One word for each line, less any row of column names. `rows` is the matrix's, if it is known.
///
/// A word may hold any delimiter, so a list has columns only if all its lines agree on them.
pub(crate) fn words(lines: &[&[u8]], rows: Option<usize>) -> Vec<Vec<u8>> {
    let spare = rows.map(|rows| lines.len() == rows + 1);
    let columns = b"\t,;".iter().find_map(|&delimiter| delimited(lines, delimiter, spare));
    columns.or_else(|| spaced(lines, spare)).unwrap_or_else(|| {
        // pandas and R call a column without a name 0 and x.
        let is_name = |line: &[u8]| names_words(line) || line == b"0" || line == b"\"x\"";
        let lines = &lines[usize::from(spare == Some(true) && is_name(lines[0]))..];
        let quoted = lines.len() > 1 && lines.iter().all(|line| cells::is_quoted(line));
        lines
            .iter()
            .map(|&line| if quoted { cells::content(line).into() } else { line.into() })
            .collect()
    })
}

/// `spare`: whether there is a line more than the matrix has rows.
fn delimited(lines: &[&[u8]], delimiter: u8, spare: Option<bool>) -> Option<Vec<Vec<u8>>> {
    let (first, below) = lines.split_first().filter(|(_, below)| !below.is_empty())?;
    let split = |line| cells::split(line, delimiter);
    let names: Vec<&[u8]> = split(first).collect();
    let fits = |count| count == names.len() || (delimiter == b'\t' && count > 1);
    if names.len() < 2 || !below.iter().all(|line| fits(split(line).count())) {
        return None;
    }
    let cell = |line, column| split(line).nth(column).unwrap_or_default();
    let is_numeric = |column| below.iter().all(|line| number(cell(line, column)).is_some());
    // The words are never far to the right.
    let near = 0..names.len().min(8);
    let named = near.clone().find(|&column| names_words(names[column]));
    let has_numbers = names.iter().any(|name| number(name).is_some());
    let headed = spare.unwrap_or_else(|| {
        near.clone().any(|column| is_numeric(column) && number(names[column]).is_none())
            || (named.is_some() && !has_numbers)
    }) && !names.iter().all(|name| number(name).is_some());
    let column = named.filter(|_| headed).or_else(|| near.clone().find(|&c| !is_numeric(c)));
    let words = || lines[usize::from(headed)..].iter().map(|line| cell(line, column.unwrap_or(0)));
    // A list that was written without quoting may have words that only look quoted.
    let has_quoting = words().all(|word| !word.contains(&b'"') || cells::is_quoted(word));
    let spelled = |word| if has_quoting { cells::content(word).into() } else { Vec::from(word) };
    Some(words().map(spelled).collect())
}

/// As word2vec and GloVe save `the 1061396`. Only numbers show that a space ends a word.
fn spaced(lines: &[&[u8]], spare: Option<bool>) -> Option<Vec<Vec<u8>>> {
    let first = *lines.first()?;
    let is_names =
        line::fields(first).count() > 1 && line::fields(first).all(|f| number(f).is_none());
    let lines = &lines[usize::from(is_names && spare != Some(false))..];
    let all = |test: &dyn Fn(&[u8]) -> bool| lines.len() > 1 && lines.iter().all(|line| test(line));
    let has_number = |line: &[u8], place| line::fields(line).nth(place).and_then(number).is_some();
    let ends_in_number = |line: &[u8]| line::fields(line).skip(1).last().and_then(number).is_some();
    let is_numbered = |line: &[u8]| {
        line::fields(line).next().and_then(whole).is_some() && line::fields(line).count() > 1
    };

    let second_is_number = all(&|line| has_number(line, 1));
    let before = usize::from(!second_is_number && all(&is_numbered));
    let after = all(&|line| ends_in_number(line) && line::fields(line).count() > before + 1);
    if !second_is_number && before == 0 && !after {
        return None;
    }
    let word = |line: &&[u8]| {
        let fields: Vec<&[u8]> = line::fields(line).collect();
        let end = if second_is_number { 1 } else { fields.len() - usize::from(after) };
        fields[before..end].join(&b' ')
    };
    let words: Vec<Vec<u8>> = lines.iter().map(word).collect();
    // In `item 1`, `item 2` the number is part of the word.
    (2 * words.iter().collect::<HashSet<_>>().len() > words.len()).then_some(words)
}

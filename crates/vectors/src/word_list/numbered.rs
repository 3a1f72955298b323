//! Word lists that give each word's row, and so may be in any order.

use hashbrown::HashSet;
use lexmap_core::sorting::Arrange;
use serde_json::Value;

use crate::tokens::cells::{self, whole};

const MARKS: &[u8] = b"\t ,;:";
const ASK: &str = "give a list with one word on each line, in the order of the matrix's rows";

/// Where a row's number may stand: so many fields before the last, or else first. Counting from
/// the end passes over any marks within the word.
const PLACES: [Option<usize>; 4] = [Some(0), None, Some(1), Some(2)];

/// The field at one of the [`PLACES`], if the line has several.
fn field(line: &[u8], place: Option<usize>) -> Option<&[u8]> {
    let mut fields = line.trim_ascii_end().split(|byte| MARKS.contains(byte));
    let (first, found) = (fields.next()?, fields.nth_back(place.unwrap_or(0))?);
    Some(if place.is_some() { found } else { first })
}

/// The numbers at one place in the lines, if they all differ.
fn numbers(lines: &[&[u8]], place: Option<usize>) -> Option<Vec<u64>> {
    let numbers: Vec<u64> =
        lines.iter().map(|line| whole(field(line, place)?)).collect::<Option<_>>()?;
    let distinct = numbers.iter().collect::<HashSet<_>>().len();
    (distinct == numbers.len()).then_some(numbers)
}

/// Whether the top of a list suggests that all of it must be read to put it in order.
pub(super) fn may_be_unordered(head: &[u8]) -> bool {
    let mut lines: Vec<&[u8]> = head.split(|&byte| byte == b'\n').skip(1).collect();
    lines.pop();
    let is_unordered = |numbers: Vec<u64>| numbers.windows(2).any(|two| two[1] != two[0] + 1);
    is_json(head) || PLACES.into_iter().filter_map(|place| numbers(&lines, place)).any(is_unordered)
}

/// Sorts the `words` of these lines by their row numbers, if they have any.
pub(super) fn in_row_order(lines: &[&[u8]], words: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>, String> {
    let (heading, lines) = lines.split_at(lines.len().saturating_sub(words.len()));
    for place in PLACES {
        let name = heading.first().and_then(|line| field(line, place)).map(cells::content);
        let name = name.map(|name| String::from_utf8_lossy(&name).to_lowercase());
        let is_figure =
            |name: &String| ["count", "freq", "rank"].iter().any(|own| name.contains(own));
        let Some(rows) = numbers(lines, place).filter(|_| !name.as_ref().is_some_and(is_figure))
        else {
            continue;
        };
        let (least, most) = (rows.iter().min().unwrap_or(&0), rows.iter().max().unwrap_or(&0));
        let are_words = words.iter().zip(&rows).all(|(word, &row)| whole(word) == Some(row));
        // Counts fall, and never reach nought.
        let are_counts = *least > 0 && rows.is_sorted_by(|a, b| a > b);
        if most - least + 1 != rows.len() as u64 || rows.is_sorted() || are_words || are_counts {
            continue;
        }
        if name.is_some_and(|name| name.is_empty()) {
            return Err(format!(
                "its rows are numbered in another order than they stand in; {ASK}"
            ));
        }
        return Ok(sorted(rows.into_iter().zip(words).collect()));
    }
    Ok(words)
}

fn sorted(mut words: Vec<(u64, Vec<u8>)>) -> Vec<Vec<u8>> {
    words.arrange_by_key(|word| word.0);
    words.into_iter().map(|word| word.1).collect()
}

/// A first word may well be a bracket, or `[PAD]`.
pub(super) fn is_json(bytes: &[u8]) -> bool {
    let mut marks = bytes.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!((marks.next(), marks.next()), (Some(b'{' | b'['), Some(b'"')))
}

/// A list of words, an object from words to rows or from rows to words, or a tokenizer's file.
pub(super) fn of_json(json: &Value) -> Result<Vec<Vec<u8>>, String> {
    let text = |word: &Value| Some(word.as_str()?.as_bytes().to_vec());
    let entry = |(key, value): (&String, &Value)| match value.as_u64() {
        Some(row) => Some((row, key.as_bytes().to_vec())),
        None => key.parse().ok().zip(text(value)),
    };
    let words = match json.pointer("/model/vocab").unwrap_or(json) {
        Value::Array(words) => words.iter().map(text).collect(),
        Value::Object(rows) => {
            rows.iter().map(entry).collect::<Option<Vec<_>>>().and_then(|words| {
                let rows: HashSet<u64> = words.iter().map(|word| word.0).collect();
                let first = u64::from(!rows.contains(&0));
                (first..).take(words.len()).all(|row| rows.contains(&row)).then(|| sorted(words))
            })
        }
        _ => None,
    };
    words.ok_or_else(|| format!("this JSON neither lists words nor gives each row one word; {ASK}"))
}

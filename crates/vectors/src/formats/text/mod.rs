//! Text vectors: word2vec, GloVe, fastText's `.vec`, and tables with or without words.

mod block;
mod columns;
pub(crate) mod header;
pub(crate) mod layout;
mod pipeline;
pub(crate) mod refusal;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod write;

pub(crate) use pipeline::read_rows;

use crate::tokens::BOM;
use crate::tokens::{cells, number};
use header::FirstLines;
use layout::TextLayout;
use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_core::progress::Task;
use lexmap_io::input::{HEAD_BYTES, Input};

use crate::options::Naming;
use crate::rows::RowCollector;
use crate::spelling::Decoder;
use crate::word_list;
use crate::{Format, ReadOptions};

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    let (path, size) = (input.path().to_owned(), input.size());
    let length = head(input)?.len();
    let whole = input.peek(length + 1)?.len() == length;
    let head = input.peek(length)?;
    let at_line = |(line, message)| Error::at_line(&path, line, message);
    let top = FirstLines::new(head, whole).map_err(at_line)?;
    let literal = options.format == Some(Format::Glove);
    let is_bare = options.naming != Naming::Words
        && options.words.is_none()
        && !literal
        && top.is_bare_matrix();
    let has_words = options.words.is_none() && !is_bare;
    let layout = if has_words { top.layout(literal) } else { top.listed_layout() };
    let counted = layout.as_ref().is_ok_and(|layout| layout.claimed.is_some());
    let maybe_matrix = !literal && !counted && has_words && top.is_all_numbers();
    let no_words = || Error::in_file(&path, refusal::NO_WORDS);
    let layout = layout.map_err(|fault| if maybe_matrix { no_words() } else { at_line(fault) })?;

    let mut rows = RowCollector::new(&path, layout.dimension, options);
    rows.available = layout.claimed;
    rows.is_numbered |= is_bare;
    if let Some(size) = size.and_then(|size| usize::try_from(size).ok()) {
        let row_bytes = length / memchr::memchr_iter(b'\n', head).count().max(1);
        let estimate = size / row_bytes.max(2 * layout.dimension);
        rows.expect(layout.claimed.unwrap_or(usize::MAX).min(estimate + estimate / 8 + 1));
    }
    if let Some(list) = &options.words {
        let mut list = word_list::read(list, options, layout.claimed)?;
        rows.take_words_from(&list);
        let count = read_rows(input, &layout, Some(&mut list), task, &mut rows)?;
        list.check_count(count, input)?;
        return Ok(rows);
    }

    rows.decoder = if head.starts_with(BOM) { Decoder::default() } else { Decoder::of(options)? };
    if layout.doubtful_heading {
        let line = || format!("line {}", layout.skip_lines);
        rows.repairs.note("rows that number the columns, skipped", line);
    }
    let delimiter = if head.contains(&b'\t') { b'\t' } else { b' ' };
    rows.quoting = (!literal && !counted && layout.table.is_none()).then_some(delimiter);
    let outcome = read_rows(input, &layout, None, task, &mut rows);
    let stopped = matches!(outcome, Err(Error::Interrupted | Error::Io { .. }));
    if maybe_matrix && !stopped && !rows.is_numbered && lacks_words(&mut rows, &layout) {
        return Err(no_words());
    }
    outcome.map(|_| rows)
}

/// Whether what was taken for the words is a column of a matrix. Only all the rows can tell, since
/// a sorted vocabulary may begin with a great many numerals.
fn lacks_words(rows: &mut RowCollector, layout: &TextLayout) -> bool {
    let words = || rows.words().map(str::as_bytes);
    // `#` begins the comments of `numpy.savetxt`.
    if words().any(|word| word != b"#" && number::parse(word).is_none()) {
        return false;
    }
    // The nodes of a graph and the items of a shop go by whole numbers, each of them once.
    let are_names = words().all(|word| cells::whole(word).is_some())
        && rows.kept() == rows.seen()
        && rows.values().iter().any(|value| value.fract() != 0.0);
    let are_row_numbers = rows.kept() > 1 && cells::count_up(words());
    if are_row_numbers && (layout.headed || layout.table.is_some()) {
        return true;
    }
    if are_names && are_row_numbers {
        let advice = "its words only number the rows; if the real ones are in a list, name that \
                      with `words`";
        rows.advice.push(advice.to_owned());
    }
    !are_names
}

/// The top of the file, with several lines in it even if they are very long.
pub(crate) fn head(input: &mut Input) -> Result<&[u8]> {
    let short = memchr::memchr_iter(b'\n', input.peek(HEAD_BYTES)?).count() < 4;
    input.peek(if short { MAX_LINE_BYTES + HEAD_BYTES } else { HEAD_BYTES })
}

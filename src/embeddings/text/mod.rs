//! Text vectors: word2vec, GloVe and fastText's `.vec`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
pub(super) mod header;
pub(super) mod line;
pub(super) mod number;
mod pipeline;
#[cfg(test)]
mod tests;
pub(super) mod write;

use super::{Format, ReadOptions, Rows};
use crate::error::{Error, Result};
use crate::input::{HEAD_BYTES, Input};
use crate::limits::MAX_LINE_BYTES;
use crate::progress::Task;
pub(super) use pipeline::read_rows;

pub(super) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<Rows> {
    let (path, size) = (input.path().to_owned(), input.size());
    let length = head(input)?.len();
    let whole = input.peek(length + 1)?.len() == length;
    let head = input.peek(length)?;
    let layout = header::layout(head, whole, options.format != Some(Format::Glove))
        .map_err(|(line, message)| Error::at_line(&path, line, message))?;

    let mut rows = Rows::new(&path, layout.dimension, options);
    if let Some(size) = size.and_then(|size| usize::try_from(size).ok()) {
        let row_bytes = length / memchr::memchr_iter(b'\n', head).count().max(1);
        let estimate = size / row_bytes.max(2 * layout.dimension);
        rows.expect(layout.claimed.unwrap_or(usize::MAX).min(estimate + estimate / 8 + 1));
    }
    read_rows(input, &layout, task, &mut rows)?;
    Ok(rows)
}

/// The top of the file, with several lines in it even if they are very long.
pub(super) fn head(input: &mut Input) -> Result<&[u8]> {
    let short = memchr::memchr_iter(b'\n', input.peek(HEAD_BYTES)?).count() < 4;
    input.peek(if short { MAX_LINE_BYTES + HEAD_BYTES } else { HEAD_BYTES })
}

fn long_line() -> String {
    format!(
        "the line is longer than the limit of {MAX_LINE_BYTES} bytes; check that this is a vector \
         file with one word on each line"
    )
}

//! Text vectors: word2vec, GloVe and fastText's `.vec`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod block;
pub(super) mod header;
pub(super) mod line;
pub(super) mod number;
#[cfg(test)]
mod tests;
pub(super) mod write;

use std::io::BufRead;

use rayon::prelude::*;

use super::{Format, ReadOptions, Rows};
use crate::error::{Error, Result};
use crate::input::{HEAD_BYTES, Input};
use crate::limits::MAX_LINE_BYTES;
use crate::progress::Task;
use block::Block;
use header::Layout;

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

/// Three batches of blocks take turns: while one is read, hashed and decompressed, the one before
/// it is parsed on all free threads, and the one before that is delivered in the file's order.
pub(super) fn read_rows(
    input: &mut Input,
    layout: &Layout,
    task: &Task,
    rows: &mut Rows,
) -> Result<()> {
    input.consume(layout.skip_bytes);
    let blocks = (4 * rayon::current_num_threads()).min(32);
    let batch = || (0..blocks).map(|_| Block::default()).collect::<Vec<_>>();
    let mut batches = [batch(), batch(), batch()];
    let mut delivery = Delivery { layout, rows, lines: layout.skip_lines };
    let (mut carry, mut more) = (Vec::new(), true);

    // The last batch to be read needs two more turns to be delivered.
    let mut turns_left = 3;
    while turns_left > 0 && !delivery.rows.is_full() {
        let [fresh, unparsed, parsed] = &mut batches;
        let read = || {
            for block in fresh {
                block.clear();
                more = more && block.fill(input, &mut carry);
            }
        };
        let deliver = || parsed.iter_mut().try_for_each(|block| delivery.take(block));
        let parse = || {
            unparsed.par_iter_mut().with_max_len(1).for_each(|block| block.parse(layout.dimension));
        };
        let ((), (delivered, ())) = rayon::join(read, || rayon::join(deliver, parse));
        delivered.map_err(|stop| match stop {
            Stop::Line(line, message) => Error::at_line(input.path(), line, message),
            Stop::Read(error) => input.fault(error),
            Stop::Other(error) => error,
        })?;
        task.advance(input.steps())?;
        batches.rotate_right(1);
        turns_left -= usize::from(!more);
    }
    if let Some(claimed) = layout.claimed.filter(|_| !rows.is_full()) {
        rows.compare_with_header(claimed);
    }
    Ok(())
}

enum Stop {
    Line(u64, String),
    Read(std::io::Error),
    Other(Error),
}

struct Delivery<'a> {
    layout: &'a Layout,
    rows: &'a mut Rows,
    lines: u64,
}

impl Delivery<'_> {
    /// A fault counts only if it comes before the last wanted row, however far ahead was read.
    fn take(&mut self, block: &mut Block) -> Result<(), Stop> {
        let dimension = self.layout.dimension;
        for (word, vector) in block.rows(dimension) {
            if self.rows.is_full() {
                return Ok(());
            }
            self.rows.push_finite(word, vector).map_err(Stop::Other)?;
        }
        self.lines += block.lines;
        if self.rows.is_full() {
            return Ok(());
        }
        let short = self.layout.claimed.is_some_and(|claimed| self.rows.is_short_of(claimed));
        let parsed = block.bad_line.is_none();
        let cut = block.unended_line().filter(|last| line::is_cut(last, dimension, parsed, short));
        if let Some(last) = cut {
            let message = format!(
                "the file is truncated: it ends inside this row, at number {} of {dimension}; \
                 download or copy it again",
                line::fields(last).count() - 1
            );
            return Err(Stop::Line(self.lines + u64::from(!parsed), message));
        }
        if let Some(message) = block.bad_line.take() {
            return Err(Stop::Line(self.lines + 1, message));
        }
        block.failure.take().map_or(Ok(()), |error| Err(Stop::Read(error)))
    }
}

fn long_line() -> String {
    format!(
        "the line is longer than the limit of {MAX_LINE_BYTES} bytes; check that this is a vector \
         file with one word on each line"
    )
}

//! Reading the rows of a text file on several threads.
//!
//! Each worker reads a block, parses it and delivers it, so the block stays in that core's cache.
//! Reading (with hashing and decompression) and delivering are done by one worker at a time, in
//! the file's order, while the others parse.

use std::io::BufRead;
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Task;
use lexmap_io::input::Input;
use rayon::prelude::*;

use super::block::Block;
use super::layout::TextLayout;
use crate::rows::RowCollector;
use crate::tokens::{cells, line};
use crate::word_list::WordList;

/// More would only queue for the two steps that are done one at a time.
const MAX_WORKERS: usize = 6;

/// `list` has the words of a matrix without any. Such a matrix is read to its end, since only the
/// count of its rows, which is returned, shows that the list is the right one.
pub(crate) fn read_rows(
    input: &mut Input,
    layout: &TextLayout,
    list: Option<&mut WordList>,
    task: &Task,
    rows: &mut RowCollector,
) -> Result<usize> {
    input.consume(layout.skip_bytes);
    let path = input.path().to_owned();
    let source = Mutex::new(Source { input, carry: Vec::new(), blocks: 0, more: true });
    let lines = layout.skip_lines;
    let delivery =
        Mutex::new(Delivery { rows, list, count: 0, lines, blocks: 0, has_more: false, end: None });
    let delivered = Condvar::new();

    // A worker only ever waits for one that is running, so a busy pool cannot deadlock it.
    let work = |_| -> Result<()> {
        let mut block = Block::default();
        loop {
            let Some((number, steps)) = lock(&source).fill(&mut block) else { return Ok(()) };
            block.parse(layout);
            let early =
                |delivery: &mut Delivery| delivery.blocks < number && delivery.end.is_none();
            let turn = delivered.wait_while(lock(&delivery), early);
            let wanted =
                turn.unwrap_or_else(PoisonError::into_inner).offer(&mut block, layout, &path);
            delivered.notify_all();
            if !wanted {
                return Ok(());
            }
            task.advance(steps)?;
        }
    };
    (0..rayon::current_num_threads().min(MAX_WORKERS)).into_par_iter().try_for_each(work)?;

    let Delivery { rows, count, end, .. } =
        delivery.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let (None, Some(claimed)) = (&end, layout.claimed) {
        rows.compare_with_header(claimed);
    }
    if end.is_none() {
        rows.available = Some(count);
    }
    end.unwrap_or(Ok(())).map(|()| count)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Source<'a> {
    input: &'a mut Input,
    /// The start of a line that the last block did not finish.
    carry: Vec<u8>,
    blocks: usize,
    more: bool,
}

impl Source<'_> {
    /// Gives the block's number, and the progress that it stands for.
    fn fill(&mut self, block: &mut Block) -> Option<(usize, u64)> {
        self.more.then(|| {
            self.more = block.fill(self.input, &mut self.carry);
            self.blocks += 1;
            (self.blocks - 1, self.input.steps())
        })
    }
}

struct Delivery<'a> {
    rows: &'a mut RowCollector,
    list: Option<&'a mut WordList>,
    /// Rows so far, kept or not.
    count: usize,
    lines: u64,
    blocks: usize,
    /// Whether anything follows the last row that is wanted.
    has_more: bool,
    /// Why nothing more is wanted: enough rows, or a fault.
    end: Option<Result<()>>,
}

impl Delivery<'_> {
    fn has_enough(&self) -> bool {
        self.list.is_none() && self.rows.is_full()
    }

    /// Gives whether further blocks are wanted.
    fn offer(&mut self, block: &mut Block, layout: &TextLayout, path: &Path) -> bool {
        if self.end.is_none() {
            let taken = self.take(block, layout, path);
            self.end = (taken.is_err() || self.has_more).then_some(taken);
            self.blocks += 1;
        }
        self.end.is_none()
    }

    /// A fault counts only if it comes before the last wanted row, however far ahead was read.
    fn take(&mut self, block: &mut Block, layout: &TextLayout, path: &Path) -> Result<()> {
        let dimension = layout.dimension;
        for (word, vector) in block.rows(dimension) {
            if self.has_enough() {
                self.has_more = true;
                break;
            }
            match self.list.as_mut().map(|list| list.next_word()).transpose()? {
                None if layout.table.is_none() => self.rows.push_finite(word, vector)?,
                None => self.rows.push_finite(&cells::content(word), vector)?,
                Some(Some(word)) if !self.rows.is_full() => self.rows.push_finite(&word, vector)?,
                Some(_) => {}
            }
            self.count += 1;
        }
        if self.has_enough() {
            self.has_more |= block.bad_line.is_some() || block.failure.is_some();
            return Ok(());
        }
        self.lines += block.lines;

        let short = layout.claimed.is_some_and(|claimed| self.rows.is_short_of(claimed));
        let parsed = block.bad_line.is_none();
        let unended = block.unended_line().map(|last| match &layout.table {
            Some(table) => table.as_plain(last),
            None => last.to_vec(),
        });
        if let Some(last) = unended.filter(|last| line::is_cut(last, dimension, parsed, short)) {
            let message = format!(
                "the file is truncated: it ends inside this row, at number {} of {dimension}; \
                 download or copy it again",
                line::fields(&last).count() - 1
            );
            return Err(Error::at_line(path, self.lines + u64::from(!parsed), message));
        }
        if let Some(message) = block.bad_line.take() {
            return Err(Error::at_line(path, self.lines + 1, message));
        }
        block.failure.take().map_or(Ok(()), Err)
    }
}

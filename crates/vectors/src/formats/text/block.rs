//! A bounded run of whole lines, read and parsed on its own.

use std::io::{self, Read};
use std::ops::Range;

use lexmap_core::error::Error;
use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_io::input::Input;

use super::layout::TextLayout;
use super::refusal;
use crate::tokens::plain_rows::{PADDING, PlainRows};
use crate::tokens::{cells, line};

/// Small enough that a block and its numbers stay in a core's cache.
const BLOCK_BYTES: usize = if cfg!(any(test, fuzzing)) { 64 } else { 256 << 10 };

/// Its buffers are reused, so that memory is not faulted in again for each block.
#[derive(Default)]
pub(super) struct Block {
    /// The lines are `bytes[..length]`. Padding follows.
    bytes: Vec<u8>,
    length: usize,
    words: Vec<Range<usize>>,
    values: Vec<f32>,
    plain: PlainRows,
    /// Lines parsed without fault, blank ones included.
    pub lines: u64,
    /// What is wrong with the line after those.
    pub bad_line: Option<String>,
    /// Why reading stopped after this block.
    pub failure: Option<Error>,
}

impl Block {
    /// Takes the next whole lines. `carry` holds the start of a line between blocks.
    /// Gives whether there may be more.
    pub fn fill(&mut self, input: &mut Input, carry: &mut Vec<u8>) -> bool {
        self.clear();
        let mut filled = carry.len();
        self.grow(filled);
        self.bytes[..filled].copy_from_slice(carry);
        carry.clear();
        loop {
            let (start, end) = (filled, filled + BLOCK_BYTES);
            self.grow(end);
            while filled < end && self.failure.is_none() {
                match input.read(&mut self.bytes[filled..end]) {
                    Ok(0) => {
                        self.length = filled;
                        return false;
                    }
                    Ok(count) => filled += count,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Err(error) => self.failure = Some(input.fault(error)),
                }
            }
            if let Some(last) = memchr::memrchr(b'\n', &self.bytes[start..filled]) {
                self.length = start + last + 1;
                carry.extend_from_slice(&self.bytes[self.length..filled]);
            } else if filled > MAX_LINE_BYTES {
                self.bad_line = Some(refusal::long_line());
                return false;
            }
            if self.length > 0 || self.failure.is_some() {
                return self.failure.is_none();
            }
        }
    }

    fn clear(&mut self) {
        (self.length, self.lines, self.bad_line, self.failure) = (0, 0, None, None);
        self.words.clear();
    }

    fn grow(&mut self, length: usize) {
        if self.bytes.len() < length + PADDING {
            self.bytes.resize(length + PADDING, 0);
        }
    }

    /// Parses lines up to the first bad one.
    pub fn parse(&mut self, layout: &TextLayout) {
        let TextLayout { dimension, table, .. } = layout;
        let mut start = 0;
        while start < self.length {
            let rest = &self.bytes[start..self.length];
            let end = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            let length = match table {
                None => line::trim_end(&rest[..end]).len(),
                Some(table) => cells::trim_end(&rest[..end], table.delimiter).len(),
            };
            if length > 0 {
                let used = self.words.len() * dimension;
                if self.values.len() < used + dimension {
                    self.values.resize(used + dimension, 0.0);
                }
                let vector = &mut self.values[used..][..*dimension];
                let text = &self.bytes[start..];
                let parsed = match table {
                    None => line::parse(text, length, &mut self.plain, vector),
                    Some(table) => table.parse(text, length, &mut self.plain, vector),
                };
                match parsed {
                    Ok(word) => self.words.push(start + word.start..start + word.end),
                    Err(fault) => {
                        self.bad_line = Some(fault);
                        return;
                    }
                }
            }
            self.lines += 1;
            start += end + 1;
        }
    }

    pub fn rows(&self, dimension: usize) -> impl Iterator<Item = (&[u8], &[f32])> {
        let words = self.words.iter().map(|word| &self.bytes[word.clone()]);
        words.zip(self.values.chunks_exact(dimension))
    }

    /// The file's last line, if it is in this block, was reached, and has no line end.
    pub fn unended_line(&self) -> Option<&[u8]> {
        let text = &self.bytes[..self.length];
        let last = &text[memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)..];
        let reached = || memchr::memchr_iter(b'\n', text).count() as u64 <= self.lines;
        (!line::trim_end(last).is_empty() && reached()).then_some(last)
    }
}

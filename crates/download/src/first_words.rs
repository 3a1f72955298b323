//! Keeping only the top of a vector file, where its most frequent words are.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::write;
use lexmap_core::error::{Error, Result};
use lexmap_io::input::Compression;
use lexmap_io::output::Output;

use crate::content::{TextLines, is_gzip};

/// Counts a file's lines as its bytes arrive.
pub(crate) struct LineCount {
    pub words: usize,
    counter: Counter,
}

enum Counter {
    Plain(LineEnds),
    Gzip(Box<write::MultiGzDecoder<LineEnds>>),
}

#[derive(Default)]
struct LineEnds(usize);

impl Write for LineEnds {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += memchr::memchr_iter(b'\n', bytes).count();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl LineCount {
    pub fn new(file: &Path, words: usize) -> Self {
        let counter = match is_gzip(file) {
            true => Counter::Gzip(write::MultiGzDecoder::new(LineEnds::default()).into()),
            false => Counter::Plain(LineEnds::default()),
        };
        Self { words, counter }
    }

    /// Damaged data adds no lines. The file then comes whole, and its check names the fault.
    pub fn add(&mut self, bytes: &[u8]) {
        match &mut self.counter {
            Counter::Plain(ends) => ends.write_all(bytes).ok(),
            Counter::Gzip(decoder) => decoder.write_all(bytes).ok(),
        };
    }

    /// Goes by the usual size of one of fastText's rows of 300 numbers.
    pub fn expected_size(&self) -> u64 {
        let row_bytes = if matches!(self.counter, Counter::Plain(_)) { 2600 } else { 680 };
        (self.words as u64).saturating_mul(row_bytes)
    }

    /// Whether the header and all the wanted rows are there.
    pub fn is_reached(&self) -> bool {
        let ends = match &self.counter {
            Counter::Plain(ends) => ends,
            Counter::Gzip(decoder) => decoder.get_ref(),
        };
        ends.0 > self.words
    }
}

impl Write for LineCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes the first rows, which have been checked, as a whole file whose header has their count.
pub(crate) fn write(received: impl Read, words: usize, destination: &Path) -> Result<()> {
    let mut lines = TextLines::new(received, destination);
    let header = lines.header().map_err(|flaw| Error::in_file(destination, flaw.reason()))?;
    let (words, dimension) = (words.min(header[0]), header[1]);
    let output = Output::new(destination, Vec::new())?;
    let mut copy = |out: &mut dyn Write| {
        writeln!(out, "{words} {dimension}").map_err(output.failed())?;
        (0..words).try_for_each(|_| {
            let line = lines.line().map_err(Error::reading(destination))?;
            out.write_all(line).map_err(output.failed())
        })
    };
    // The note comes first, so that a cut file never passes for a whole one.
    let note = note_of(destination);
    let earlier = kept_in(destination).filter(|_| destination.exists());
    let mark = |words: usize| fs::write(&note, words.to_string()).map_err(Error::writing(&note));
    mark(earlier.unwrap_or(words))?;
    output.write(|out| match is_gzip(destination) {
        true => Compression::Gzip.encode(out, destination, copy),
        false => copy(out),
    })?;
    mark(words)
}

/// How many words a file was cut to. There is no answer for a whole file, or for the user's own.
pub(crate) fn kept_in(file: &Path) -> Option<usize> {
    fs::read_to_string(note_of(file)).ok()?.parse().ok()
}

pub(crate) fn mark_whole(file: &Path) {
    fs::remove_file(note_of(file)).ok();
}

fn note_of(file: &Path) -> PathBuf {
    file.with_file_name(format!(".{}.words", file.file_name().unwrap_or_default().display()))
}

//! Writes the formats that are a header and then one row after another: text, word2vec binary
//! and `.npy`.

use std::borrow::Cow;
use std::io::{self, BufRead, BufWriter, Read, Seek, Write};
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Progress, Task};
use lexmap_io::input::Compression;
use lexmap_io::output::Output;
use tempfile::SpooledTempFile;

use crate::Format;
use crate::batch::{Batch, Batches};
use crate::formats::{npy, text};
use crate::sink::Sink;
use crate::{list_output, word_list};

const RESPELLED: &str = "words whose spaces had to be written as _";
const SPACED: &str =
    "words with spaces, which gensim cannot read from text; a .bin file would join them by _";

pub(crate) struct RowWriter<'a> {
    output: &'a Output,
    format: Format,
    decimals: Option<u8>,
    rows: usize,
    /// The word list of a matrix, and its hash.
    list: Option<(BufWriter<SpooledTempFile>, blake3::Hasher)>,
    has_words: bool,
    /// For [`RESPELLED`] and for [`SPACED`], how many words there were, and the first.
    odd_words: [Option<(usize, String)>; 2],
}

impl<'a> RowWriter<'a> {
    pub fn new(output: &'a Output, format: Format, decimals: Option<u8>, has_words: bool) -> Self {
        let has_list = has_words && format == Format::Npy;
        let list = has_list.then(|| (BufWriter::new(output.spool()), blake3::Hasher::new()));
        Self { output, format, decimals, rows: 0, list, has_words, odd_words: Default::default() }
    }

    /// The header has the number of rows. If that is not known yet, the rows wait in a spool.
    pub fn write(
        &mut self,
        batches: Batches,
        (total, dimension): (Option<usize>, usize),
        task: &Task,
    ) -> Result<()> {
        let (output, path) = (self.output, self.output.path());
        if self.format == Format::Npy
            && !self.has_words
            && let Some(list) = word_list::find(path, false)
        {
            let message = format!(
                "these vectors have no words, but {} would be read as their list; remove that, or \
                 choose another name",
                list.display()
            );
            return Err(Error::in_file(path, message));
        }
        let header = |rows: usize, format: Format| match format {
            Format::Glove => Vec::new(),
            Format::Npy => npy::header(rows, dimension),
            _ => format!("{rows} {dimension}\n").into_bytes(),
        };
        output.write_with_side_file(|out| {
            packed(out, path, |out| {
                let mut sink = Sink { out, path, task };
                if let Some(total) = total.or((self.format == Format::Glove).then_some(0)) {
                    sink.bytes(&header(total, self.format))?;
                    return self.write_rows(batches, &mut sink);
                }
                let mut spool = output.spool();
                self.write_rows(batches, &mut Sink { out: &mut spool, path, task })?;
                sink.bytes(&header(self.rows, self.format))?;
                spool.rewind().map_err(output.failed())?;
                let mut spool = io::BufReader::with_capacity(1 << 20, spool);
                copy_lines(&mut spool, sink.out).map_err(output.failed())
            })?;
            let Some((list, hasher)) = self.list.take() else { return Ok(None) };
            let mut list =
                list.into_inner().map_err(|error| output.failed()(error.into_error()))?;
            list.rewind().map_err(output.failed())?;
            Ok(list_output::output(output, hasher.finalize())?.map(|side| (side, list)))
        })
    }

    fn write_rows(&mut self, batches: Batches, sink: &mut Sink) -> Result<()> {
        let (format, decimals) = (self.format, self.decimals);
        for batch in batches {
            let Batch { words, vectors, .. } = batch?;
            let (first, count) = (self.rows, vectors.nrows());
            let words = words.iter().flatten().map(|word| self.spelled(word));
            let words: Vec<Cow<str>> =
                words.collect::<io::Result<_>>().map_err(self.output.failed())?;
            self.rows = first + count;
            if let (Format::Npy, Some(values), true) =
                (format, vectors.as_slice(), cfg!(target_endian = "little"))
            {
                sink.bytes(bytemuck::cast_slice(values))?;
                sink.task.advance(count as u64)?;
                continue;
            }
            sink.rows(vectors.view(), |out, row, vector| {
                let binary = vector.iter().flat_map(|value| value.to_le_bytes());
                if format == Format::Npy {
                    return out.extend(binary);
                }
                let number = || (first + row).to_string().into();
                out.extend_from_slice(words.get(row).cloned().unwrap_or_else(number).as_bytes());
                if format == Format::Word2vecBinary {
                    out.push(b' ');
                    out.extend(binary);
                } else {
                    for &value in vector {
                        out.push(b' ');
                        text::write::number(out, value, decimals);
                    }
                }
                out.push(b'\n');
            })?;
        }
        Ok(())
    }

    /// The word as it can be written. It also goes into the list, if there is one.
    fn spelled<'w>(&mut self, word: &'w str) -> io::Result<Cow<'w, str>> {
        let spelled = spelling(word, self.format);
        let is_text = matches!(self.format, Format::Text | Format::Glove);
        let faults = [spelled != word, is_text && spelled.contains(' ')];
        for (odd, _) in self.odd_words.iter_mut().zip(faults).filter(|(_, applies)| *applies) {
            odd.get_or_insert_with(|| (0, quoted(word))).0 += 1;
        }
        if let Some((list, hasher)) = &mut self.list {
            // Reading drops one byte order mark, so a first word that begins with one needs two.
            let mark =
                if hasher.count() == 0 && word.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
            for part in [mark, &spelled, "\n"] {
                hasher.update(part.as_bytes());
                list.write_all(part.as_bytes())?;
            }
        }
        Ok(spelled)
    }

    pub fn warn(&self, progress: &dyn Progress) {
        let path = self.output.path();
        for (what, odd) in [RESPELLED, SPACED].iter().zip(&self.odd_words) {
            let Some((count, first)) = odd else { continue };
            progress.warn(&format!("{}: {what}: {count} (such as {first})", path.display()));
        }
    }
}

/// A terminal needs each write to hold whole characters.
fn copy_lines(from: &mut impl BufRead, to: &mut dyn Write) -> io::Result<()> {
    let mut piece = Vec::new();
    loop {
        piece.clear();
        from.by_ref().take(1 << 20).read_to_end(&mut piece)?;
        from.by_ref().take(1 << 20).read_until(b'\n', &mut piece)?;
        if piece.is_empty() {
            return Ok(());
        }
        to.write_all(&piece)?;
    }
}

/// Compresses what `write` writes, if the file's name asks for that.
pub(crate) fn packed(
    out: &mut dyn Write,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    match Compression::from_path(path) {
        Some(compression) => compression.encode(out, path, write),
        None => write(out),
    }
}

/// The word, with `_` for any space that the format would take for the word's end.
fn spelling(word: &str, format: Format) -> Cow<'_, str> {
    let breaks: &[char] = match format {
        _ if word.trim_ascii().is_empty() => return "_".into(),
        Format::Npy => &['\n', '\r'],
        Format::Text | Format::Glove if text::write::survives(word) => &[],
        _ => &[' ', '\t', '\n', '\r'],
    };
    if word.contains(breaks) { word.replace(breaks, "_").into() } else { word.into() }
}

//! Writing vectors in the format that a file's name asks for.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use super::sink::Sink;
use super::{Embeddings, Format, fifu, npy, side_list, text};
use crate::error::{Result, ensure};
use crate::io::input::{Compression, quoted};
use crate::io::output::Output;
use crate::io::paths::is_standard;
use crate::progress::{Progress, Silent, Task};

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct WriteOptions {
    /// By default the extension tells.
    pub format: Option<Format>,
    /// For text. By default each number has the digits that read back exactly.
    pub decimals: Option<u8>,
}

impl WriteOptions {
    /// The format that would be written, or why none can be. Worth asking before long work.
    pub fn format_for(&self, path: &Path) -> Result<Format> {
        let format = self.format.map_or_else(|| Format::for_output(path), Ok)?;
        ensure!(
            !matches!(format, Format::Fasttext | Format::Floret),
            "the {format} format can be read but not written; use text, word2vec_binary, \
             finalfusion or npy"
        );
        ensure!(
            self.decimals.is_none() || matches!(format, Format::Text | Format::Glove),
            "`decimals` is for text, and {} would be {format}; leave it out or write a .vec file",
            path.display()
        );
        ensure!(
            format != Format::Npy || !is_standard(path),
            "a .npy matrix needs its word list beside it; name a file"
        );
        Ok(format)
    }
}

impl Embeddings {
    pub(crate) fn write_with(
        &self,
        output: &Output,
        options: &WriteOptions,
        progress: &dyn Progress,
    ) -> Result<()> {
        let path = output.path();
        let format = options.format_for(path)?;
        let compression = Compression::from_path(path);
        let number_bytes = match format {
            _ if compression.is_some() => 1,
            Format::Text | Format::Glove => {
                options.decimals.map_or(7, |count| u64::from(count) + 2)
            }
            _ => 4,
        };
        output.check_room(self.vectors.len() as u64 * number_bytes)?;
        let words = || side_list::text(self.words().map(|word| spelling(word, format)));
        let list = (format == Format::Npy).then(words);
        let beside = list.as_ref().map(|text| side_list::output(output, text)).transpose()?;
        self.warn_of_spaces(path, format, progress);

        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let task = Task::start(progress, &format!("writing {name}"), self.vocabulary.len() as u64);
        let write = |out: &mut dyn Write| {
            self.write_format(&mut Sink { out, path, task: &task }, format, options.decimals)
        };
        let encode = |out: &mut dyn Write| match compression {
            Some(compression) => compression.encode(out, path, write),
            None => write(out),
        };
        match beside.flatten().zip(list) {
            Some((beside, text)) => output.write_with_side_file(encode, &beside, text.as_bytes()),
            None => output.write(encode),
        }
    }

    fn write_format(&self, sink: &mut Sink, format: Format, decimals: Option<u8>) -> Result<()> {
        let (count, dimension) = self.vectors.dim();
        match format {
            Format::Finalfusion => return fifu::write(self, sink),
            Format::Npy => return npy::write(self, sink),
            Format::Glove => {}
            _ => sink.bytes(format!("{count} {dimension}\n").as_bytes())?,
        }
        sink.rows(self, |out, word, vector| {
            out.extend_from_slice(spelling(word, format).as_bytes());
            if format == Format::Word2vecBinary {
                out.push(b' ');
                out.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
            } else {
                for &value in vector {
                    out.push(b' ');
                    text::write::number(out, value, decimals);
                }
            }
            out.push(b'\n');
        })
    }

    fn warn_of_spaces(&self, path: &Path, format: Format, progress: &dyn Progress) {
        let warn = |what: &str, applies: &dyn Fn(&str) -> bool| {
            let mut words = self.words().filter(|word| applies(word));
            if let Some(first) = words.next() {
                let (count, first) = (words.count() + 1, quoted(first));
                progress.warn(&format!("{}: {what}: {count} (such as {first})", path.display()));
            }
        };
        warn("words whose spaces had to be written as _", &|word| spelling(word, format) != word);
        if matches!(format, Format::Text | Format::Glove) {
            let what = "words with spaces, which gensim cannot read from text; a .bin file would \
                        join them by _";
            warn(what, &|word| spelling(word, format).contains(' '));
        }
    }
}

/// The word, with `_` for any space that the format would take for the word's end.
fn spelling(word: &str, format: Format) -> Cow<'_, str> {
    let breaks: &[char] = match format {
        Format::Finalfusion => &[],
        Format::Npy => &['\n', '\r'],
        Format::Text | Format::Glove if text::write::survives(word) => &[],
        _ => &[' ', '\t', '\n', '\r'],
    };
    if word.contains(breaks) { word.replace(breaks, "_").into() } else { word.into() }
}

impl Embeddings {
    /// Writes a whole file or none. The extension picks the format: `.vec` or `.txt` for text,
    /// `.bin` for word2vec binary, `.fifu`, or `.npy` with a `.vocab` word list beside it. A further
    /// `.gz`, `.bz2`, `.xz` or `.zst` compresses it.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let output = crate::io::output::Output::new(path.as_ref(), Vec::new())?;
        self.write_with(&output, &WriteOptions::default(), &Silent)
    }
}

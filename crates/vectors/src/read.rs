//! Telling a file's format, and handing it to that format's reader.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::{Progress, Task};
use lexmap_core::vocabulary::is_alphabetical;
use lexmap_io::input::{Foreign, Input, content_hash, refuse_versioned, shards};

use crate::format::Format;
use crate::formats::{fasttext, fifu, floret, lists, npy, parquet, tensors, text, word2vec};
use crate::options::ReadOptions;
use crate::rows::RowCollector;
use crate::{Embeddings, Subwords};

impl Embeddings {
    /// Reads a file, a pipe, or standard input for `-`, in any [`Format`], compressed or not. A
    /// folder is read as the shards of one Parquet table.
    ///
    /// Whatever had to be skipped or mended is reported to `progress` in one warning.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let path = path.as_ref();
        ensure!(options.max_words != Some(0), "`max_words` must be at least 1");
        options.named_encoding()?;
        let space = match &shards(path)[..] {
            [] => Self::read_any(Input::open(path)?, options, progress)?,
            shards => Self::read_shards(path, shards, options, progress)?,
        };
        if options.subwords && space.subwords.is_none() {
            return Err(Error::in_file(
                path,
                "`subwords` needs n-gram vectors, and this file has none; use the fastText .bin, \
                 floret or finalfusion model, or leave `subwords` out",
            ));
        }
        if space.vocabulary.is_empty() && options.outlet.is_none() {
            return Err(Error::in_file(
                path,
                "this floret table holds n-grams but no words; give a list of words, one a line, \
                 with `words`, or use the .vec file that floret wrote beside it",
            ));
        }
        Ok(space)
    }

    /// As [`Self::read`], but a model with n-grams and no words will do.
    pub(crate) fn read_any(
        mut input: Input,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let detected = Format::detect(&mut input)?;
        let format = options.format.unwrap_or(detected);
        let has_words =
            matches!(format, Format::Word2vecBinary | Format::Fasttext | Format::Parquet);
        if options.words.is_some() && has_words {
            return Err(input.error(text::refusal::OWN_WORDS));
        }
        let name = input.path().file_name().unwrap_or_default().to_string_lossy();
        let task = Task::start(progress, &format!("reading {name}"), input.total_steps());

        let (rows, subwords) = match format {
            Format::Text if lists::recognizes(text::head(&mut input)?) => {
                (lists::read(&mut input, options, &task)?, None)
            }
            Format::Text | Format::Glove => (text::read(&mut input, options, &task)?, None),
            Format::Word2vecBinary => (word2vec::read(&mut input, options, &task)?, None),
            Format::Npy => (npy::read(&mut input, options, &task)?, None),
            Format::Safetensors => (tensors::read(&mut input, options, &task)?, None),
            Format::Parquet => {
                let path = input.path().to_owned();
                (parquet::read(&[path], |_| input.seekable(), options, &task)?, None)
            }
            Format::Fasttext => fasttext::read(&mut input, options, &task)?,
            Format::Floret => floret::read(&mut input, options, &task)?,
            Format::Finalfusion => fifu::read(&mut input, options, &task)?,
        };
        let path = input.path().to_owned();
        let origin = move |repairs| {
            let origin = input.finish(&format.to_string(), repairs);
            drop(task);
            origin
        };
        Self::finish(&path, rows, subwords, origin, options, progress)
    }

    pub(crate) fn read_shards(
        folder: &Path,
        shards: &[PathBuf],
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        refuse_versioned(folder)?;
        if options.words.is_some() {
            return Err(Error::in_file(folder, text::refusal::OWN_WORDS));
        }
        if let Some(format) = options.format.filter(|&format| format != Format::Parquet) {
            let message =
                format!("a folder is read as Parquet, not as {format}; leave `format` out");
            return Err(Error::in_file(folder, message));
        }
        let task = Task::start(progress, &format!("reading {} shards", shards.len()), 0);
        let open = |path: &Path| File::open(path).map_err(Error::reading(path));
        let rows = parquet::read(shards, open, options, &task)?;
        let origin = move |repairs: Repairs| {
            let (format, hash) = (Format::Parquet.to_string(), Some(content_hash(folder)?));
            drop(task);
            Ok(Origin { format, hash, repairs: repairs.into_list(), ..Origin::default() })
        };
        Self::finish(folder, rows, None, origin, options, progress)
    }

    /// Makes the checks that need all the rows, and gives the file's one warning.
    fn finish(
        path: &Path,
        mut rows: RowCollector,
        subwords: Option<Subwords>,
        origin: impl FnOnce(Repairs) -> Result<Origin>,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (words_hash, columns, is_cut) =
            (rows.list_hash.take(), rows.columns.take(), rows.is_cut());
        let mut advice = std::mem::take(&mut rows.advice);
        advice.extend(rows.decoder.verdict().map_err(|message| Error::in_file(path, message))?);
        if rows.kept() == 0 && (subwords.is_none() || options.outlet.is_some()) {
            let message = "the file holds no vectors for any word; check the step that made it";
            return Err(Error::in_file(path, message));
        }
        let (vocabulary, vectors, repairs) = rows.finish()?;
        if is_cut && is_alphabetical(&vocabulary) {
            advice.push("its words are in alphabetical order, so `max_words` keeps the start of the alphabet".into());
        }
        let origin = Origin { words_hash, columns, is_cut, ..origin(repairs)? };
        origin.warn_and_advise(path, &advice, progress);
        let subwords = subwords.filter(|_| options.subwords).map(Arc::new);
        Ok(Self { vocabulary: Arc::new(vocabulary), vectors: vectors.into(), origin, subwords })
    }
}

impl Format {
    /// By content, never by name: `.bin` alone stands for three formats.
    pub(crate) fn detect(input: &mut Input) -> Result<Self> {
        if input.is_spreadsheet() {
            return Err(input.error(
                "this is a spreadsheet, not a vector file; if it holds vectors, save it as \
                 tab-separated text",
            ));
        }
        if input.peek(5)? == b"PAR1\x15" {
            return Ok(Self::Parquet);
        }
        Foreign::refuse(input)?;
        let head = text::head(input)?;
        Ok(if head.starts_with(fifu::MAGIC) {
            Self::Finalfusion
        } else if fasttext::recognizes(head) {
            Self::Fasttext
        } else if head.starts_with(crate::npy_header::MAGIC) {
            Self::Npy
        } else if tensors::recognizes(head) {
            Self::Safetensors
        } else if floret::recognizes(head) {
            Self::Floret
        } else if word2vec::recognizes(head) {
            Self::Word2vecBinary
        } else {
            Self::Text
        })
    }
}

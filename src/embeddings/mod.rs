//! Word vectors, and the files they come in.

mod binary;
mod describe;
mod fasttext;
mod fifu;
mod floret;
mod folding;
mod format;
mod list_columns;
mod npy;
mod order;
mod rows;
mod side_list;
mod spelling;
mod subwords;
mod suggestions;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;
mod word2vec;
mod word_list;
mod write;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ndarray::{ArcArray2, Array2, ArrayView2};

pub(crate) use folding::fold;
pub use format::Format;
pub(crate) use order::{is_alphabetical, warn_if_alphabetical};
use rows::Rows;
pub(crate) use side_list::files_read;
pub(crate) use subwords::Subwords;
pub(crate) use vocabulary::{Match, Vocabulary};
pub(crate) use write::WriteOptions;

use crate::error::{Error, Result, ensure};
use crate::input::{Input, Origin, quoted};
use crate::progress::{Progress, Silent, Task};

/// How to read a vector file. The default reads every word as it is.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format. By default its content tells.
    pub format: Option<Format>,
    /// Keep only this many words, from the top of the file.
    pub max_words: Option<usize>,
    /// Put every word in lower case. Of words that then agree, the first stays.
    pub lowercase: bool,
    /// Keep a subword model's n-grams, to make vectors for unknown words.
    pub subwords: bool,
    /// The words of a matrix or a floret table, one a line. For a `.npy` matrix or a floret table
    /// the list is by default looked for beside the file.
    pub words: Option<PathBuf>,
    /// The encoding of the words in text, word2vec binary or a word list, such as `windows-1252`
    /// or `gbk`. By default they must be UTF-8.
    pub encoding: Option<String>,
}

/// Words with a vector each. Clones share their data.
#[derive(Clone)]
pub struct Embeddings {
    pub(crate) vocabulary: Arc<Vocabulary>,
    /// A row for each word, in standard layout, with the values of the file.
    pub(crate) vectors: ArcArray2<f32>,
    pub(crate) origin: Origin,
    pub(crate) subwords: Option<Arc<Subwords>>,
}

impl Embeddings {
    /// Pairs each word with a row. Of repeated words the first stays.
    ///
    /// Fails if the counts differ, or a number is not finite.
    pub fn new(words: Vec<String>, vectors: Array2<f32>) -> Result<Self> {
        let (count, dimension) = vectors.dim();
        ensure!(words.len() == count, "there are {} words for {count} vectors", words.len());
        ensure!(count > 0, "a space needs at least one word");
        rows::check_shape(count as u64, dimension as u64).map_err(Error::invalid)?;

        let mut rows = Rows::new(Path::new("the vectors"), dimension, &ReadOptions::default());
        rows.expect(count);
        for (word, vector) in words.iter().zip(vectors.rows()) {
            let vector = vector.to_vec();
            ensure!(rows::all_finite(&vector), "{}", rows::not_finite(&quoted(word)));
            rows.push_finite(word.as_bytes(), &vector)?;
        }
        let space = Self::in_memory(rows);
        ensure!(!space.vocabulary.is_empty(), "a space needs at least one word that is not blank");
        Ok(space)
    }

    fn in_memory(rows: Rows) -> Self {
        let (vocabulary, vectors, repairs) = rows.finish();
        let mut hasher = blake3::Hasher::new();
        for word in vocabulary.iter() {
            hasher.update(&(word.len() as u64).to_le_bytes()).update(word.as_bytes());
        }
        hasher.update(bytemuck::cast_slice(vectors.as_slice().unwrap_or_default()));
        let origin = Origin {
            format: "memory".to_owned(),
            hash: Some(format!("blake3:{}", hasher.finalize())),
            words_hash: None,
            repairs: repairs.into_list(),
        };
        Self { vocabulary: Arc::new(vocabulary), vectors: vectors.into(), origin, subwords: None }
    }

    /// Reads a file, a pipe, or standard input for `-`, in any [`Format`], compressed or not.
    ///
    /// Whatever had to be skipped or mended is reported to `progress` in one warning.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let path = path.as_ref();
        let space = Self::read_any(path, options, progress)?;
        if options.subwords && space.subwords.is_none() {
            return Err(Error::in_file(
                path,
                "`subwords` needs n-gram vectors, and this file has none; use the fastText .bin, \
                 floret or finalfusion model, or leave `subwords` out",
            ));
        }
        if space.vocabulary.is_empty() {
            return Err(Error::in_file(
                path,
                "this floret table holds n-grams but no words; give a list of words, one a line, \
                 with `words`, or use the .vec file that floret wrote beside it",
            ));
        }
        Ok(space)
    }

    /// As [`Self::read`], but a model with n-grams and no words will do.
    fn read_any(path: &Path, options: &ReadOptions, progress: &dyn Progress) -> Result<Self> {
        ensure!(options.max_words != Some(0), "`max_words` must be at least 1");
        options.named_encoding()?;
        let mut input = Input::open(path)?;
        let detected = Format::detect(&mut input)?;
        let format = options.format.unwrap_or(detected);
        if options.words.is_some() && matches!(format, Format::Word2vecBinary | Format::Fasttext) {
            return Err(input.error(text::refusal::OWN_WORDS));
        }
        let name = input.path().file_name().unwrap_or_default().to_string_lossy();
        let task = Task::start(progress, &format!("reading {name}"), input.total_steps());

        let (mut rows, subwords) = match format {
            Format::Text | Format::Glove => (text::read(&mut input, options, &task)?, None),
            Format::Word2vecBinary => (word2vec::read(&mut input, options, &task)?, None),
            Format::Npy => (npy::read(&mut input, options, &task)?, None),
            Format::Fasttext => fasttext::read(&mut input, options, &task)?,
            Format::Floret => floret::read(&mut input, options, &task)?,
            Format::Finalfusion => fifu::read(&mut input, options, &task)?,
        };
        let (list_hash, cut) = (rows.list_hash.take(), rows.is_cut());
        let mut advice = std::mem::take(&mut rows.advice);
        advice.extend(rows.decoder.verdict().map_err(|message| input.error(message))?);
        let (vocabulary, vectors, repairs) = rows.finish();
        if vocabulary.is_empty() && subwords.is_none() {
            return Err(input.error("the file holds no vectors; check the step that made it"));
        }
        if cut && is_alphabetical(&vocabulary) {
            advice.push(format!(
                "its words are in alphabetical order, so `max_words` keeps those up to {}, not the \
                 most frequent; leave `max_words` out, or sort the file by frequency",
                quoted(vocabulary.word(vocabulary.len() as u32 - 1))
            ));
        }
        let path = input.path().to_owned();
        let origin =
            Origin { words_hash: list_hash, ..input.finish(&format.to_string(), repairs)? };
        drop(task);
        origin.warn_and_advise(&path, &advice, progress);
        let subwords = subwords.filter(|_| options.subwords).map(Arc::new);
        Ok(Self { vocabulary: Arc::new(vocabulary), vectors: vectors.into(), origin, subwords })
    }

    /// Writes a whole file or none. The extension picks the format: `.vec` or `.txt` for text,
    /// `.bin` for word2vec binary, `.fifu`, or `.npy` with a `.vocab` word list beside it. A further
    /// `.gz`, `.bz2`, `.xz` or `.zst` compresses it.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let output = crate::output::Output::new(path.as_ref(), Vec::new())?;
        self.write_with(&output, &WriteOptions::default(), &Silent)
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.vocabulary.iter()
    }

    /// The vectors, a row for each word.
    pub fn vectors(&self) -> ArrayView2<'_, f32> {
        self.vectors.view()
    }

    /// What reading these vectors from a file with the same options would give.
    pub(crate) fn select(&self, max_words: Option<usize>, lowercase: bool) -> Result<Self> {
        let count = self.vocabulary.len();
        if !lowercase && max_words.is_none_or(|max_words| max_words >= count) {
            return Ok(self.clone());
        }
        let options = ReadOptions { max_words, lowercase, ..ReadOptions::default() };
        let mut rows = Rows::new(Path::new("the vectors"), self.vectors.ncols(), &options);
        rows.expect(count);
        for (word, vector) in self.words().zip(self.vectors.rows()) {
            if rows.is_full() {
                break;
            }
            rows.push_finite(word.as_bytes(), &vector.to_vec())?;
        }
        let (vocabulary, vectors, _) = rows.finish();
        Ok(Self { vocabulary: Arc::new(vocabulary), vectors: vectors.into(), ..self.clone() })
    }
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, dimension) = self.vectors.dim();
        write!(out, "Embeddings({words} words, {dimension} dimensions)")
    }
}

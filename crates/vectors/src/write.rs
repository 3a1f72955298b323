//! Writing vectors in the format that a file's name asks for.

use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::memory::batch_rows;
use lexmap_core::progress::{Progress, Silent, Task};
use lexmap_core::vocabulary::Vocabulary;
use lexmap_io::input::Compression;
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;
use ndarray::{Array2, Axis};

use crate::batch::{Batch, Batches};
use crate::formats::{fifu, parquet};
use crate::row_writer::{RowWriter, packed};
use crate::sink::Sink;
use crate::{Embeddings, Format};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct WriteOptions {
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
            !matches!(format, Format::Fasttext | Format::Floret | Format::Safetensors),
            "the {format} format can be read but not written; use text, word2vec_binary, \
             finalfusion, npy or parquet"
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
        ensure!(
            format != Format::Parquet || Compression::from_path(path).is_none(),
            "other programs cannot read a Parquet file that is compressed as a whole; end the name \
             in .parquet"
        );
        Ok(format)
    }
}

/// A checked place for vectors. A name that a table may have, such as `.txt`, is treated as one.
pub fn vector_output(path: &Path, inputs: Vec<PathBuf>, force: bool) -> Result<Output> {
    let plain =
        if Compression::from_path(path).is_some() { path.with_extension("") } else { path.into() };
    let is_table = plain.extension().is_none_or(|end| end.eq_ignore_ascii_case("txt"));
    // A ledger among Parquet shards would trouble the programs that read their folder.
    let is_parquet = Format::for_output(path).is_ok_and(|format| format == Format::Parquet);
    let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if is_parquet && has_content && !force && !parquet::is_own(path) {
        Output::new(path, inputs)?;
        let message = "another program wrote this table, so it may hold somebody's work; choose \
                       another name, or add --force to replace it";
        return Err(Error::in_file(path, message));
    }
    match is_table || Format::for_output(path).is_err() {
        true => Output::editable(path, inputs, force),
        false => Output::new(path, inputs),
    }
}

impl Embeddings {
    pub fn write_with(
        &self,
        output: &Output,
        options: &WriteOptions,
        progress: &dyn Progress,
    ) -> Result<()> {
        if options.format_for(output.path())? == Format::Finalfusion {
            return self.write_finalfusion(output, progress);
        }
        let (rows, total) = (batch_rows(self.vectors.ncols()), Some(self.vocabulary.len()));
        let mut words = self.words().map(str::to_owned);
        let mut batches = self.vectors.axis_chunks_iter(Axis(0), rows).map(|vectors| {
            let words = Some(words.by_ref().take(rows).collect());
            Ok(Batch { words, vectors: vectors.to_owned(), total })
        });
        write_batches(&mut batches, output, options, progress).map(drop)
    }

    fn write_finalfusion(&self, output: &Output, progress: &dyn Progress) -> Result<()> {
        let path = output.path();
        output.check_room(self.vectors.len() as u64 * least_bytes(path, 4))?;
        let task = &writing(path, Some(self.vocabulary.len()), progress);
        output
            .write(|out| packed(out, path, |out| fifu::write(self, &mut Sink { out, path, task })))
    }
}

/// Writes rows as they come. Gives their number and their dimension.
pub(crate) fn write_batches(
    batches: Batches,
    output: &Output,
    options: &WriteOptions,
    progress: &dyn Progress,
) -> Result<(usize, usize)> {
    let (path, format) = (output.path(), options.format_for(output.path())?);
    let first = batches.next().ok_or_else(|| Error::invalid("there are no vectors to write"))??;
    let (has_words, dimension, total) = (first.words.is_some(), first.vectors.ncols(), first.total);
    let number_bytes = match format {
        Format::Text | Format::Glove => options.decimals.map_or(7, |count| u64::from(count) + 2),
        _ => 4,
    };
    let numbers = (total.unwrap_or(0) as u64).saturating_mul(dimension as u64);
    output.check_room(numbers.saturating_mul(least_bytes(path, number_bytes)))?;

    let mut rows = 0;
    let counted = |batch: &Result<Batch>| rows += batch.as_ref().map_or(0, |b| b.vectors.nrows());
    let batches = &mut [Ok(first)].into_iter().chain(batches).inspect(counted);
    match format {
        Format::Parquet => parquet::write(has_words, batches, output)?,
        Format::Finalfusion => gathered(batches, dimension)?.write_finalfusion(output, progress)?,
        _ => {
            let task = writing(path, total, progress);
            let mut writer = RowWriter::new(output, format, options.decimals, has_words);
            writer.write(batches, (total, dimension), &task)?;
            drop(task);
            writer.warn(progress);
        }
    }
    Ok((rows, dimension))
}

/// finalfusion has all its words before its numbers, so it cannot be written as the rows come.
fn gathered(batches: Batches, dimension: usize) -> Result<Embeddings> {
    let (mut words, mut vectors) = (Vec::new(), Array2::zeros((0, dimension)));
    for batch in batches {
        let batch = batch?;
        let numbers = words.len()..words.len() + batch.vectors.nrows();
        words.extend(batch.words.unwrap_or_else(|| numbers.map(|row| row.to_string()).collect()));
        vectors.append(Axis(0), batch.vectors.view()).ok();
    }
    let vocabulary = Vocabulary::from_words(words.iter().map(String::as_str)).into();
    Ok(Embeddings {
        vocabulary,
        vectors: vectors.into(),
        origin: Default::default(),
        subwords: None,
    })
}

/// The bytes that a number takes at least.
fn least_bytes(path: &Path, plain: u64) -> u64 {
    if Compression::from_path(path).is_some() { 1 } else { plain }
}

fn writing<'a>(path: &Path, rows: Option<usize>, progress: &'a dyn Progress) -> Task<'a> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Task::start(progress, &format!("writing {name}"), rows.unwrap_or(0) as u64)
}

impl Embeddings {
    /// Writes a whole file or none. The extension picks the format: `.vec` or `.txt` for text,
    /// `.bin` for word2vec binary, `.fifu`, `.parquet`, or `.npy` with a `.vocab` word list beside it. A further
    /// `.gz`, `.bz2`, `.xz` or `.zst` compresses it.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let output = lexmap_io::output::Output::new(path.as_ref(), Vec::new())?;
        self.write_with(&output, &WriteOptions::default(), &Silent)
    }
}

//! Taking any vectors into the shared space. Only the model is needed.

use std::path::Path;

use hashbrown::HashSet;
use ndarray::{Array2, ArrayView2};

use super::Run;
use crate::embeddings::{Batch, Naming, ReadOptions, Stream, Vocabulary, WriteOptions, files_read};
use crate::error::{Error, Result, ensure};
use crate::io::input::shards;
use crate::io::paths::{is_standard, relative};
use crate::model::ModelSide;
use crate::normalize::Normalizer;
use crate::progress::Progress;
use crate::space::Side;

pub(crate) struct ApplyOptions {
    pub side: Side,
    /// Write in the coordinates of the target's own file.
    pub keep_target: bool,
    pub read: ReadOptions,
    pub write: WriteOptions,
}

/// The rows of the input by which its space can be recognised.
#[derive(Default)]
struct Sample {
    words: Vec<String>,
    values: Vec<f32>,
}

impl Sample {
    fn add(&mut self, batch: &Batch, side: &ModelSide) {
        let words = batch.words.iter().flatten();
        let Some(probes) = &side.probes else {
            // A model of format 1 knows only the hash of all its words.
            let room = (side.words + 1).saturating_sub(self.words.len());
            return self.words.extend(words.take(room).cloned());
        };
        // The probes of a run by rows have only numbers, which name other items in other files.
        let wanted: HashSet<&String> =
            probes.words().iter().filter(|_| !side.file.numbered).collect();
        for (row, word) in words.enumerate() {
            if wanted.contains(word) && !self.words.contains(word) {
                self.words.push(word.clone());
                self.values.extend(batch.vectors.row(row));
            }
        }
    }
}

impl Run {
    /// Normalises and maps raw vectors of one side, a row each, into the shared space. A row of
    /// zeros stays zero. No vector file is read.
    ///
    /// Fails if the dimension is not that side's, or a number is not finite.
    pub fn transform(&self, vectors: ArrayView2<f32>, side: Side) -> Result<Array2<f32>> {
        self.check_dimension(vectors.ncols(), side).map_err(Error::invalid)?;
        self.language(side).saved.transform.apply_in_batches(vectors, &Normalizer::default())
    }

    /// Maps a file's vectors and writes them. Gives the number of rows and columns written.
    pub(crate) fn apply(
        &self,
        input: &Path,
        output: &Path,
        options: &ApplyOptions,
        progress: &dyn Progress,
    ) -> Result<(usize, usize)> {
        let ApplyOptions { side, keep_target, .. } = *options;
        let target = &self.language(Side::Target).saved.transform;
        ensure!(
            !keep_target || target.projection.is_identity(),
            "this run's map moves the target space too, so --keep-target cannot leave it as it \
             is; set `keep_target: true` in the config and run it again"
        );
        let output = self.output(Some(output), files_read(input, options.read.words.as_deref()))?;

        // Folding the case is a wish for each word once.
        let read = ReadOptions {
            naming: Naming::WordsIfAny,
            every_row: !options.read.lowercase,
            ..options.read.clone()
        };
        let own = &self.language(side).saved;
        let unchanged = Normalizer::default();
        let undone = if keep_target { &target.normalizer } else { &unchanged };
        let mut sample = Sample::default();
        let mut map = |mut batch: Batch| {
            let fits = self.check_dimension(batch.vectors.ncols(), side);
            fits.map_err(|message| Error::in_file(input, message))?;
            sample.add(&batch, own);
            if !(keep_target && side == Side::Target) {
                batch.vectors = own.transform.apply_into(batch.vectors, undone)?;
            }
            Ok(batch)
        };
        let stream = Stream { input, read: &read, output: &output, write: &options.write };
        let streamed = stream.run(&mut map, progress)?;
        if let Some(doubt) = self.doubt_about(sample, streamed.hash, side) {
            progress.warn(&format!("{} {doubt}", input.display()));
        }
        Ok(streamed.size)
    }

    /// Maps each shard of a folder to a file of the same name in another. It does nothing unless
    /// the input is such a folder, and the output's name is that of a folder.
    pub(crate) fn apply_to_shards(
        &self,
        input: &Path,
        output: &Path,
        options: &ApplyOptions,
        progress: &dyn Progress,
    ) -> Result<Option<(usize, usize)>> {
        let is_folder = output.is_dir()
            || output.as_os_str().to_string_lossy().ends_with(std::path::is_separator)
            || (output.extension().is_none() && !output.exists() && !is_standard(output));
        let files = if is_folder { shards(input) } else { Vec::new() };
        let is_inside =
            relative(input, &output.join("shard")).is_some_and(|way| !way.starts_with(".."));
        if is_inside && !files.is_empty() {
            let message =
                "the mapped shards would mix with the input's; choose a folder outside it";
            return Err(Error::in_file(output, message));
        }
        let mut size = None;
        for file in &files {
            let name = file.strip_prefix(input).unwrap_or(file);
            let (rows, dimension) = self.apply(file, &output.join(name), options, progress)?;
            let (before, widest) = size.unwrap_or((0, 0));
            size = Some((before + rows, dimension.max(widest)));
        }
        Ok(size)
    }

    /// Why these vectors may not belong to the space that this side's map was trained on.
    fn doubt_about(&self, sample: Sample, hash: Option<String>, side: Side) -> Option<String> {
        let (own, name) = (&self.language(side).saved, side.name());
        if hash.is_some() && own.hash == hash {
            return None;
        }
        if hash.is_some() && self.language(side.other()).saved.hash == hash {
            let other = side.other().name();
            return Some(format!(
                "holds the run's {other} vectors, but is mapped as the {name}; add --side {other}"
            ));
        }
        let words = Vocabulary::from_words(sample.words.iter().map(String::as_str));
        let vectors = ArrayView2::from_shape((words.len(), own.dimension), &sample.values).ok();
        let fault = match own.probes.as_ref().zip(vectors) {
            Some((probes, raw)) if probes.contradict(&words, raw, &own.transform.normalizer) => {
                "other vectors"
            }
            None if own.words_hash == words.hash() => "other bytes",
            _ => return None,
        };
        Some(format!(
            "has the run's {name} words, but {fault}; the map is right only for the vectors that \
             it was trained on, so train a run on these unless they are a copy"
        ))
    }

    fn check_dimension(&self, found: usize, side: Side) -> Result<(), String> {
        let [wanted, other] = [side, side.other()].map(|side| self.language(side).saved.dimension);
        if found == wanted {
            return Ok(());
        }
        let remedy = match found == other {
            true => format!("choose the {} side", side.other().name()),
            false => "give vectors of the space that the run was trained on".to_owned(),
        };
        let side = side.name();
        Err(format!("the vectors have {found} dimensions, and the run's {side} {wanted}; {remedy}"))
    }
}

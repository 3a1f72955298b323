//! Taking any vectors into the shared space. Only the model is needed.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_dictionary::spare_verdicts;
use lexmap_io::input::shards;
use lexmap_io::output::Output;
use lexmap_io::paths::{is_standard, relative};
use lexmap_learn::space::Side;
use lexmap_mapping::normalize::Normalizer;
use lexmap_vectors::{Batch, Naming, ReadOptions, Stream, WriteOptions, files_read};
use ndarray::{Array2, ArrayView2};

use crate::languages::Languages;
use lexmap_model::ModelSide;

pub struct ApplyOptions {
    pub side: Side,
    /// Write in the coordinates of the target's own file.
    pub keep_target: bool,
    pub read: ReadOptions,
    pub write: WriteOptions,
    /// The files that no output may replace, apart from the input.
    pub spared: Vec<PathBuf>,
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
            // Without probes, only the hash of all the words can tell.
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

/// Takes one side's raw vectors into the shared space.
pub fn transform(
    languages: &Languages,
    vectors: ArrayView2<f32>,
    side: Side,
) -> Result<Array2<f32>> {
    check_dimension(languages, vectors.ncols(), side).map_err(Error::invalid)?;
    languages.saved(side).transform.apply_in_batches(vectors, &Normalizer::default())
}

/// Maps a file's vectors and writes them. Gives the number of rows and columns written.
pub fn apply(
    languages: &Languages,
    input: &Path,
    output: &Path,
    options: &ApplyOptions,
    progress: &dyn Progress,
) -> Result<(usize, usize)> {
    let ApplyOptions { side, keep_target, .. } = *options;
    let target = &languages.saved(Side::Target).transform;
    ensure!(
        !keep_target || target.projection.is_identity(),
        "this run's map moves the target space too, so --keep-target cannot leave it as it \
         is; set `keep_target: true` in the config and run it again"
    );
    spare_verdicts(output)?;
    let inputs = files_read(input, options.read.words.as_deref());
    let output = Output::new(output, [&inputs[..], &options.spared].concat())?;

    // Folding the case is a wish for each word once.
    let mut read = options.read.clone();
    read.naming = Naming::WordsIfAny;
    read.every_row = !read.lowercase;
    let own = languages.saved(side);
    let unchanged = Normalizer::default();
    let undone = if keep_target { &target.normalizer } else { &unchanged };
    let mut sample = Sample::default();
    let mut map = |mut batch: Batch| {
        let fits = check_dimension(languages, batch.vectors.ncols(), side);
        fits.map_err(|message| Error::in_file(input, message))?;
        sample.add(&batch, own);
        if !(keep_target && side == Side::Target) {
            batch.vectors = own.transform.apply_into(batch.vectors, undone)?;
        }
        Ok(batch)
    };
    let stream = Stream { input, read: &read, output: &output, write: &options.write };
    let streamed = stream.run(&mut map, progress)?;
    if let Some(doubt) = doubt_about(languages, sample, streamed.hash, side) {
        progress.warn(&format!("{} {doubt}", input.display()));
    }
    Ok(streamed.size)
}

/// Maps each shard of a folder to a file of the same name in another. It does nothing unless
/// the input is such a folder, and the output's name is that of a folder.
pub fn apply_to_shards(
    languages: &Languages,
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
        let message = "the mapped shards would mix with the input's; choose a folder outside it";
        return Err(Error::in_file(output, message));
    }
    let mut size = None;
    for file in &files {
        let name = file.strip_prefix(input).unwrap_or(file);
        let (rows, dimension) = apply(languages, file, &output.join(name), options, progress)?;
        let (before, widest) = size.unwrap_or((0, 0));
        size = Some((before + rows, dimension.max(widest)));
    }
    Ok(size)
}

/// Why these vectors may not belong to the space that this side's map was trained on.
fn doubt_about(
    languages: &Languages,
    sample: Sample,
    hash: Option<String>,
    side: Side,
) -> Option<String> {
    let (own, name) = (languages.saved(side), side.name());
    if hash.is_some() && own.hash == hash {
        return None;
    }
    if hash.is_some() && languages.saved(side.other()).hash == hash {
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

fn check_dimension(languages: &Languages, found: usize, side: Side) -> Result<(), String> {
    let [wanted, other] = [side, side.other()].map(|side| languages.saved(side).dimension);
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

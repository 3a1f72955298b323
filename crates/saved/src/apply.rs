//! Taking any vectors into the shared space. Only the model is needed.

use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_io::input::{content_hash, refuse_versioned, shards};
use lexmap_io::output::StagedShards;
use lexmap_io::paths::{is_standard, relative};
use lexmap_learn::space::Side;
use lexmap_mapping::normalize::Normalizer;
use lexmap_vectors::{Batch, Naming, ReadOptions, Stream, WriteOptions, files_read, vector_output};
use ndarray::{Array2, ArrayView2};

use crate::languages::Languages;
use crate::recognition::{Recognition, of_other_side};

pub struct ApplyOptions {
    pub side: Side,
    /// Write in the coordinates of the target's own file.
    pub keep_target: bool,
    pub read: ReadOptions,
    pub write: WriteOptions,
    /// The files that no output may replace, apart from the input.
    pub spared: Vec<PathBuf>,
    /// Replace what may be somebody's work, and map vectors that seem to be of another space.
    pub force: bool,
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
    let inputs = files_read(input, options.read.words.as_deref());
    let output = vector_output(output, [&inputs[..], &options.spared].concat(), options.force)?;
    let (own, other) = (languages.saved(side), languages.saved(side.other()));
    // Without probes, only a file's hash can give it away.
    if own.probes.is_none()
        && own.hash != other.hash
        && input.is_file()
        && other.hash == Some(content_hash(input)?)
    {
        return Err(Error::in_file(input, of_other_side(side)));
    }

    // Folding the case is a wish for each word once.
    let mut read = options.read.clone();
    read.naming = Naming::WordsIfAny;
    read.every_row = !read.lowercase;
    let unchanged = Normalizer::default();
    let undone = if keep_target { &target.normalizer } else { &unchanged };
    let mapped = |vectors| match keep_target && side == Side::Target {
        true => Ok(vectors),
        false => own.transform.apply_into(vectors, undone),
    };
    let dimension = Some(mapped(Array2::zeros((1, own.dimension)))?.ncols());
    let mut recognition = Recognition::new(languages, side);
    let mut map = |batch: Batch| {
        check_dimension(languages, batch.vectors.ncols(), side)
            .and_then(|()| if options.force { Ok(()) } else { recognition.check(&batch) })
            .map_err(|message| Error::in_file(input, message))?;
        Ok(Batch { vectors: mapped(batch.vectors)?, ..batch })
    };
    Stream { input, read: &read, output: &output, write: &options.write, dimension }
        .run(&mut map, progress)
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
    if files.is_empty() {
        return Ok(None);
    }
    refuse_versioned(input)?;
    let names: Vec<&Path> =
        files.iter().map(|file| file.strip_prefix(input).unwrap_or(file)).collect();
    let staged =
        StagedShards::new(output, &names, &[&files[..], &options.spared].concat(), options.force)?;
    let mut size = (0, 0);
    for (file, name) in files.iter().zip(names) {
        let (rows, dimension) =
            apply(languages, file, &staged.path().join(name), options, progress)?;
        size = (size.0 + rows, dimension);
    }
    staged.publish().map(|()| Some(size))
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

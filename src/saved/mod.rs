//! A finished run, opened from its folder and put to work.

mod apply;
mod cache;
mod confidence;
mod drift;
mod induce;
mod languages;
mod neighbors;
mod outputs;
mod rank;
mod transfer;
mod translate;
mod vectors;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use apply::ApplyOptions;
use cache::Cache;
pub use induce::{InduceOptions, Induced};
pub(crate) use neighbors::{Comparison, Neighborhood};
use rank::Direction;
pub(crate) use transfer::{Agreement, Kind, Transfer, TransferOptions, Value};
pub use translate::{Pair, Status, TranslateOptions, Translation};
use vectors::Language;

use crate::embeddings::{Embeddings, Match};
use crate::error::{Error, Result};
use crate::experiment::Model;
use crate::lexicon::{Recipe, Seeds};

const MODEL_FILE: &str = "model.safetensors";

/// One of a run's two spaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The language that the run translates from.
    Source,
    /// The language that it translates into.
    Target,
}

impl Side {
    fn other(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Target => "target",
        }
    }

    /// The side that words come from.
    pub(crate) fn translating(reverse: bool) -> Self {
        if reverse { Self::Target } else { Self::Source }
    }
}

/// Where a side's vectors are, when they are not where the run recorded them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Vectors {
    /// A file in any format that [`Embeddings::read`] takes.
    File(PathBuf),
    /// Vectors that are loaded already.
    Memory(Embeddings),
}

/// A run's folder, opened.
///
/// The vectors are read when first needed and kept from then on. Their mapped form goes to the
/// user's cache folder, or to `LEXMAP_CACHE` if that is set, for the next process to find.
///
/// ```no_run
/// use lexmap::{Run, Silent, TranslateOptions};
///
/// let mut run = Run::open("runs/demo")?;
/// for translation in run.translate(&["house"], &TranslateOptions::default(), &Silent)? {
///     for pair in translation.candidates {
///         println!("{} {} {:.2}", pair.source, pair.target, pair.cosine);
///     }
/// }
/// # Ok::<(), lexmap::Error>(())
/// ```
pub struct Run {
    /// By [`Side`].
    languages: [Language; 2],
    /// By the side that is translated from.
    directions: [Direction; 2],
    recipe: Recipe,
    matching: Match,
    /// `None` between two languages that meet only through their pivot.
    seeds: Option<Seeds>,
    /// The map was fitted from the target side to the source side.
    swapped: bool,
    checksum: String,
    cache: Cache,
}

impl Run {
    /// Opens the folder that a run wrote. Only its model is read.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let given = folder.as_ref();
        let is_model = given.is_file() && given.ends_with(MODEL_FILE);
        let folder = given.parent().filter(|_| is_model).unwrap_or(given);
        let path = folder.join(MODEL_FILE);
        if !path.is_file() {
            return Err(not_a_run(folder));
        }
        let (model, checksum) = Model::read(&path)?;
        Ok(Self {
            languages: [Language::new(model.source, folder), Language::new(model.target, folder)],
            directions: [Direction::new(model.judge), Direction::new(None)],
            recipe: model.recipe,
            matching: model.matching,
            seeds: Some(model.seeds),
            swapped: false,
            checksum,
            cache: Cache::from_environment(),
        })
    }

    /// Takes a side's vectors from elsewhere: a file that has moved, or memory.
    ///
    /// When they are first used, they must have the words and dimension that the run was trained
    /// on. If their bytes differ, as a converted copy's do, there is a warning.
    pub fn set_vectors(&mut self, side: Side, vectors: Vectors) {
        self.languages[side as usize].replace(vectors);
        self.directions.iter_mut().for_each(Direction::forget);
    }

    /// The name of a side's language: `name` in the config, or else from its file's name.
    pub fn name(&self, side: Side) -> String {
        self.language(side).saved.plan.label()
    }

    fn language(&self, side: Side) -> &Language {
        &self.languages[side as usize]
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, target) = (self.name(Side::Source), self.name(Side::Target));
        write!(out, "Run({source} to {target}, {})", self.recipe.summary())
    }
}

fn not_a_run(folder: &Path) -> Error {
    let inner = languages::runs_in(folder);
    let message = match inner.first() {
        _ if !folder.exists() => "there is no such folder; give one that `lexmap run` wrote".into(),
        _ if !folder.is_dir() => "this is a file; give the folder that `lexmap run` wrote".into(),
        None => format!("this folder has no {MODEL_FILE}; give one that `lexmap run` wrote"),
        Some(first) => format!(
            "this folder holds several runs; give one of them, such as {}, or choose two \
             languages with --from and --to",
            folder.join(first).display()
        ),
    };
    Error::in_file(folder, message)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_can_move_between_threads() {
        fn is_send<T: Send>() {}
        is_send::<super::Run>();
    }
}

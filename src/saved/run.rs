//! Opening a run's folder.

use std::path::Path;
use std::{fmt, fs};

use super::cache::Cache;
use super::direction::Direction;
use super::vectors::{Language, Vectors};
use crate::dictionary::ReviewSheet;
use crate::embeddings::Match;
use crate::error::{Error, Result};
use crate::lexicon::{Glossary, Recipe, Seeds, Verdict};
use crate::model::Model;
use crate::progress::Progress;
use crate::space::Side;

/// The names of the folders in this one that hold a run, sorted.
pub(super) fn runs_in(folder: &Path) -> Vec<String> {
    let inner = fs::read_dir(folder).into_iter().flatten().flatten();
    let runs = inner.filter(|entry| entry.path().join(MODEL_FILE).is_file());
    let names = runs.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

pub(super) const MODEL_FILE: &str = "model.safetensors";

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
    pub(super) languages: [Language; 2],
    /// By the side that is translated from.
    pub(super) directions: [Direction; 2],
    pub(super) recipe: Recipe,
    pub(super) matching: Match,
    /// `None` between two languages that meet only through their pivot.
    pub(super) seeds: Option<Seeds>,
    /// What the model was trained on, if it keeps the words.
    pub(super) glossary: Option<Glossary>,
    /// The verdicts that were added since.
    pub(super) reviews: Vec<Verdict>,
    /// The map was fitted from the target side to the source side.
    pub(super) swapped: bool,
    pub(super) checksum: String,
    pub(super) cache: Cache,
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
            directions: [Direction::new(model.reranker), Direction::new(None)],
            recipe: model.recipe,
            matching: model.matching,
            seeds: Some(model.seeds),
            glossary: model.glossary,
            reviews: Vec::new(),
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

    /// Applies a reviewer's sheet from now on, without training again. Accepted pairs and
    /// corrections come first, rejected ones never appear, and confidence is recalibrated to
    /// mean that this reviewer would accept a pair. Of conflicting verdicts the later holds.
    pub fn add_reviews(&mut self, sheet: impl AsRef<Path>, progress: &dyn Progress) -> Result<()> {
        self.reviews.extend(Verdict::all_in(&ReviewSheet::read(sheet.as_ref(), progress)?));
        self.directions.iter_mut().for_each(|direction| direction.editor = None);
        Ok(())
    }

    /// The name of a side's language: `name` in the config, or else from its file's name.
    pub fn name(&self, side: Side) -> String {
        self.language(side).saved.file.label()
    }

    pub(super) fn language(&self, side: Side) -> &Language {
        &self.languages[side as usize]
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, target) = (self.name(Side::Source), self.name(Side::Target));
        write!(out, "Run({source} to {target}, {})", self.recipe.summary())
    }
}

pub(super) fn not_a_run(folder: &Path) -> Error {
    let inner = runs_in(folder);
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

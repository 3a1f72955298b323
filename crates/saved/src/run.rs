//! Opening a run's folder, or two languages of a folder whose runs share a pivot.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::MAX_EXAMPLES;
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_dictionary::ReviewSheet;
use lexmap_learn::glossary::Glossary;
use lexmap_learn::space::Side;
use lexmap_learn::training::Translator;

use crate::annotate::RunText;
use crate::cache::Cache;
use crate::editor::Editor;
use crate::language::{Language, Vectors};
use crate::languages::Languages;
use crate::rankings::Rankings;
use crate::rerankers::Rerankers;
use lexmap_model::Model;

const MODEL_FILE: &str = "model.safetensors";

/// What a run's folder holds, and what has been made from it since it was opened.
pub struct SavedRun {
    pub languages: Languages,
    pub(crate) rerankers: Rerankers,
    /// By the side that is translated from.
    pub(crate) directions: [Direction; 2],
    /// What the model was trained on.
    pub(crate) glossary: Glossary,
    pub(crate) text: Option<RunText>,
    /// The sheets that were added since.
    pub(crate) reviews: Vec<ReviewSheet>,
}

/// What is kept for translating from one side.
#[derive(Default)]
pub(crate) struct Direction {
    /// Without a re-ranker, and with one.
    pub translators: [Option<Translator>; 2],
    /// What each of those has found, once a command has asked to keep it.
    pub rankings: [Option<Rankings>; 2],
    /// The last one made, with whether it ignores the glossary and whether it has a re-ranker.
    pub editor: Option<([bool; 2], Arc<Editor>)>,
}

impl SavedRun {
    /// Reads only the model.
    pub fn open(given: &Path) -> Result<Self> {
        let is_model = given.is_file() && given.ends_with(MODEL_FILE);
        let folder = given.parent().filter(|_| is_model).unwrap_or(given);
        let path = folder.join(MODEL_FILE);
        if !path.is_file() {
            return Err(not_a_run(folder));
        }
        let (model, checksum) = Model::read(&path)?;
        let sides = [model.source, model.target].map(|side| Language::new(side, folder));
        Ok(Self {
            languages: Languages {
                sides,
                matching: model.matching,
                cache: Cache::from_environment(),
            },
            rerankers: Rerankers::new(model.recipe, model.seeds, model.reranker, checksum),
            directions: Default::default(),
            glossary: model.glossary,
            text: model.sentences.map(|sentences| RunText { sentences, is_swapped: false }),
            reviews: Vec::new(),
        })
    }

    /// Opens a folder of runs that share a pivot, with `from` as the source and `to` as the target.
    pub fn between(folder: &Path, from: &str, to: &str) -> Result<Self> {
        ensure!(from != to, "both languages are {}; choose two different ones", quoted(from));
        let mut names = runs_in(folder);
        let inner = |name: &str| {
            names
                .iter()
                .any(|known| known == name)
                .then(|| Self::open(&folder.join(name)))
                .transpose()
        };
        let run = match (inner(from)?, inner(to)?) {
            (Some(first), Some(second)) => return first.joined_with(second, folder),
            (Some(run), None) | (None, Some(run)) => run,
            (None, None) => match names.first().filter(|_| !folder.join(MODEL_FILE).exists()) {
                Some(first) => Self::open(&folder.join(first))?,
                None => Self::open(folder)?,
            },
        };
        let [source, pivot] = run.languages.names(Side::Source);
        if [from, to] == [&source, &pivot] {
            return Ok(run);
        }
        if [to, from] == [&source, &pivot] {
            return Ok(run.swapped());
        }
        names.extend([source, pivot]);
        names.arrange();
        names.dedup();
        let (from, to, names) = (quoted(from), quoted(to), names.join(", "));
        let message = format!("there is no run from {from} to {to}; choose two of {names}");
        Err(Error::in_file(folder, message))
    }

    fn swapped(mut self) -> Self {
        self.languages.sides.reverse();
        self.rerankers.swap();
        self.text.iter_mut().for_each(|text| text.is_swapped = true);
        Self { glossary: self.glossary.reversed(), ..self }
    }

    /// From this run's source to the other's, both being in the pivot's space.
    fn joined_with(mut self, other: Self, folder: &Path) -> Result<Self> {
        let [[_, own_pivot], [_, other_pivot]] =
            [&self, &other].map(|run| run.languages.identities(Side::Source));
        if own_pivot != other_pivot {
            let message = format!(
                "{} and {} were not mapped into the same space; run one config that lists both \
                 under `sources`",
                self.languages.name(Side::Source),
                other.languages.name(Side::Source)
            );
            return Err(Error::in_file(folder, message));
        }
        let [target, _] = other.languages.sides;
        self.languages.sides[Side::Target as usize] = target;
        self.rerankers.drop_seeds();
        Ok(Self { glossary: Glossary::default(), text: None, ..self })
    }

    pub fn set_vectors(&mut self, side: Side, vectors: Vectors) {
        self.languages.sides[side as usize].replace(vectors);
        self.rerankers.forget();
        self.directions = Default::default();
    }

    pub fn add_reviews(&mut self, sheets: &[PathBuf], progress: &dyn Progress) -> Result<()> {
        self.reviews.extend(ReviewSheet::read_all(sheets, progress)?);
        for direction in &mut self.directions {
            direction.editor = None;
        }
        Ok(())
    }

    pub(crate) fn check_examples(&self, count: usize) -> Result<()> {
        ensure!(
            count == 0 || self.text.is_some(),
            "examples come from a translated text, and this run has none; give one as `corpus` in its config"
        );
        ensure!(count <= MAX_EXAMPLES, "a pair may have at most {MAX_EXAMPLES} examples");
        Ok(())
    }

    /// The sheets whose verdicts have been added.
    pub fn sheets(&self) -> Vec<PathBuf> {
        self.reviews.iter().map(|sheet| sheet.path.clone()).collect()
    }

    /// Whether translating will start a calibration, which is worth a word of warning.
    pub fn must_calibrate(
        &mut self,
        reverse: bool,
        confidence: bool,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let from = Side::translating(reverse);
        let needed = confidence || self.rerankers.recipe.reranks();
        Ok(needed && self.rerankers.at_hand(&mut self.languages, from, progress)?.is_none())
    }
}

impl fmt::Debug for SavedRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [source, target] = self.languages.names(Side::Source);
        write!(out, "Run({source} to {target}, {})", self.rerankers.recipe.summary())
    }
}

/// The names of the folders in this one that hold a run, sorted.
fn runs_in(folder: &Path) -> Vec<String> {
    let inner = fs::read_dir(folder).into_iter().flatten().flatten();
    let runs = inner.filter(|entry| entry.path().join(MODEL_FILE).is_file());
    let names = runs.filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).collect();
    names.arrange();
    names
}

fn not_a_run(folder: &Path) -> Error {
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

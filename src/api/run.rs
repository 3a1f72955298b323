//! A saved run, as programs and commands use it.

use std::fmt;
use std::path::{Path, PathBuf};

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_dictionary::ExportFormat;
use lexmap_io::output::Output;
use lexmap_learn::space::Side;
use lexmap_saved::{
    InduceOptions, Induced, ReviewOptions, SavedRun, TranslateOptions, Translation, Vectors,
};
use ndarray::{Array2, ArrayView2};

use crate::config::Config;
use crate::experiment::folder::{recover, run_files};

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
    pub(crate) saved: SavedRun,
    force: bool,
}

impl Run {
    /// Opens the folder that a run wrote. Only its model is read.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        recover(folder.as_ref());
        Ok(Self { saved: SavedRun::open(folder.as_ref())?, force: false })
    }

    /// Opens a many-language run, to translate between two of its languages, the pivot included.
    /// `from` is then the source side, and `to` the target. A plain run has two languages.
    pub fn between(folder: impl AsRef<Path>, from: &str, to: &str) -> Result<Self> {
        Ok(Self { saved: SavedRun::between(folder.as_ref(), from, to)?, force: false })
    }

    /// Lets [`export`](Self::export) and [`review`](Self::review) replace any file, as `--force`
    /// does. By default they replace only one that lexmap wrote and that nobody has changed since.
    pub fn set_force(&mut self, force: bool) {
        self.force = force;
    }

    /// Takes a side's vectors from elsewhere: a file that has moved, or memory.
    ///
    /// When they are first used, they must be those that the run was trained on. If only their
    /// bytes differ, as a converted copy's do, there is a warning.
    pub fn set_vectors(&mut self, side: Side, vectors: Vectors) {
        self.saved.set_vectors(side, vectors);
    }

    /// Applies a reviewer's sheet, an edited book, or every sheet in a folder, from now on, without training again. Accepted pairs and
    /// corrections come first, rejected ones never appear, and confidence is recalibrated to
    /// mean that this reviewer would accept a pair. Of conflicting verdicts the later holds.
    pub fn add_reviews(&mut self, sheet: impl AsRef<Path>, progress: &dyn Progress) -> Result<()> {
        self.saved.add_reviews(&[sheet.as_ref().to_owned()], progress)
    }

    /// The name of a side's language: `name` in the config, or else from its file's name.
    pub fn name(&self, side: Side) -> String {
        self.saved.languages.name(side)
    }

    /// Translates each word. Its seeds and accepted pairs come first, and then the candidates that
    /// the model ranks as it did for the test words. There is one result for each word, in order,
    /// whether or not it is known.
    pub fn translate(
        &mut self,
        words: &[impl AsRef<str>],
        options: &TranslateOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<Translation>> {
        let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
        lexmap_saved::translate(&mut self.saved, &words, options, progress)
    }

    /// Translates the words outside the seed dictionary, or a list, and keeps the pairs that pass
    /// the filters: `threshold`, `min_confidence`, `mutual`, `one_to_one`, `precision` and `best`,
    /// in that order. None of those drops a seed or an accepted pair.
    pub fn induce(&mut self, options: &InduceOptions, progress: &dyn Progress) -> Result<Induced> {
        lexmap_saved::induce(&mut self.saved, options, progress)
    }

    /// Writes what [`induce`](Self::induce) gave. The extension picks the format: `.tsv`, `.csv`,
    /// `.xlsx`, `.jsonl`, `.txt` for MUSE, `.tbx`, `.lift` or `.tei`, and for a book `.html`.
    pub fn export(
        &self,
        induced: &Induced,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let path = Some(path.as_ref());
        let format = ExportFormat::of_file(path)?;
        let output = self.output(path, [])?;
        format.check_rows(induced.pairs.len()).map_err(output.failed())?;
        format.check_languages(&induced.layout.languages, progress);
        induced
            .layout
            .write(&output, format, |write| induced.pairs.iter().cloned().try_for_each(write))
    }

    /// Writes a sheet of entries for a speaker to judge, and returns how many it has. The extension
    /// picks the format: `.tsv`, `.csv`, `.xlsx`, or `.html` for a page that needs no tools.
    ///
    /// Seeds and words that have been reviewed are skipped.
    pub fn review(
        &mut self,
        options: &ReviewOptions,
        sheet: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<usize> {
        let output = self.output(Some(sheet.as_ref()), [])?;
        lexmap_saved::review(&mut self.saved, options, &output, progress)
    }

    /// Normalises and maps raw vectors of one side, a row each, into the shared space. A row of
    /// zeros stays zero. No vector file is read.
    ///
    /// Fails if the dimension is not that side's, or a number is not finite.
    pub fn transform(&self, vectors: ArrayView2<f32>, side: Side) -> Result<Array2<f32>> {
        lexmap_saved::transform(&self.saved.languages, vectors, side)
    }

    /// The file that a command may write, or else standard output. Fails now if that is one of
    /// this run's [files](Self::files), or one of the command's other `inputs`.
    pub(crate) fn output(
        &self,
        file: Option<&Path>,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Output> {
        let Some(file) = file else { return Ok(Output::standard()) };
        Output::editable(file, inputs.into_iter().chain(self.files()).collect(), self.force)
    }

    /// The files of this run, those that it was made from, and the sheets that were added.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let mut files = self.saved.languages.files();
        for folder in self.saved.languages.folders() {
            files.extend(run_files(folder));
            // The model does not name its dictionaries.
            let plan = Config::read(folder.join("config.yaml")).and_then(|config| config.plan());
            files.extend(plan.iter().flat_map(|plan| plan.files()));
        }
        files.extend(self.saved.sheets());
        files
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.saved.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_can_move_between_threads() {
        fn is_send<T: Send>() {}
        is_send::<super::Run>();
    }
}

//! What the scoring of other systems shares: the test words, and a folder that `compare` takes.

use std::path::PathBuf;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Match;
use lexmap_dictionary::{Dictionary, TableOptions};
use lexmap_evaluation::{Evaluation, ResultsFile, WordOutcome};

use super::files::{json, translations};
use super::folder;
use super::groups::Groups;
use crate::report::html::{self, RunReport};

/// How another system is tested.
pub(crate) struct Test {
    pub dictionary: PathBuf,
    pub matching: Match,
    pub evaluation: Evaluation,
    pub seed: u64,
    pub out: Option<PathBuf>,
    pub force: bool,
}

/// Another system's results, which have no model and no config.
pub(super) struct Scored {
    pub record: ResultsFile,
    pub words: Vec<WordOutcome>,
    /// The two sides, for the report's title.
    pub names: [String; 2],
}

impl Test {
    /// Gives the test pairs to `score`, which reads the system's `files`, and saves what it finds.
    pub(super) fn run(
        &self,
        files: impl IntoIterator<Item = PathBuf>,
        progress: &dyn Progress,
        score: impl FnOnce(&Dictionary) -> Result<Scored>,
    ) -> Result<ResultsFile> {
        self.evaluation.validate()?;
        let mut files = Vec::from_iter(files);
        files.extend([&self.dictionary].into_iter().chain(&self.evaluation.groups).cloned());
        if let Some(out) = &self.out {
            if out.join("model.safetensors").exists() {
                let message = "this folder holds a run, whose model would be lost; choose another";
                return Err(Error::in_file(out, message));
            }
            folder::check(out, &files, self.force)?;
        }
        let dictionary =
            Dictionary::read_known(&self.dictionary, &TableOptions::default(), progress)?;
        let mut inputs = [("dictionary.test".to_owned(), dictionary.origin.clone())].into();
        let groups = Groups::read(&self.evaluation, &mut inputs, progress)?;

        let Scored { mut record, words, names } = score(&dictionary)?;
        (record.format, record.version) = (ResultsFile::FORMAT, env!("CARGO_PKG_VERSION").into());
        record.inputs.extend(inputs);
        groups.iter().for_each(|groups| groups.score(&mut record, &words, self.matching, progress));
        if let Some(out) = &self.out {
            let names = names.each_ref().map(String::as_str);
            let report =
                RunReport { record: &record, words: &words, picture: None, cell: None, names };
            folder::at(out, &files, self.force).publish(&[
                ("results.json".into(), json(&record)?),
                ("translations.tsv".into(), translations(&words).into_bytes()),
                ("report.html".into(), html::run(&report)?.into_bytes()),
            ])?;
        }
        Ok(record)
    }
}

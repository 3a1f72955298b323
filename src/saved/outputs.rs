//! Keeping a command's output off the files that a run stands on.

use std::path::{Path, PathBuf};

use super::Run;
use crate::config::Config;
use crate::dictionary::spare_verdicts;
use crate::embeddings::files_read;
use crate::error::Result;
use crate::experiment::folder::run_files;
use crate::io::output::Output;

impl Run {
    /// The file that a command may write, or else standard output. Fails now if that is a file of
    /// this run, one that it was made from, or one of the command's other `inputs`.
    pub(crate) fn output(
        &self,
        file: Option<&Path>,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Output> {
        let Some(file) = file else { return Ok(Output::standard()) };
        let mut files = Vec::from_iter(inputs);
        for language in &self.languages {
            files.extend(language.places().iter().flat_map(|place| files_read(place, None)));
            files.extend(run_files(&language.folder));
            // The model does not name its dictionaries.
            let plan = Config::read(language.folder.join("config.yaml")).and_then(|c| c.plan());
            files.extend(plan.iter().flat_map(|plan| plan.files()));
        }
        files.extend(
            self.reviews.iter().filter_map(|v| Some(v.source.as_ref()?.path.to_path_buf())),
        );
        spare_verdicts(file)?;
        Output::new(file, files)
    }
}

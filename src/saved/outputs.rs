//! Keeping a command's output off the files that a run stands on.

use std::path::{Path, PathBuf};

use super::Run;
use crate::config::Config;
use crate::error::Result;
use crate::experiment::folder::run_files;
use crate::output::{check_writable, protect};

impl Run {
    /// Fails now if `output` cannot be written, or is a file of this run, one that it was made
    /// from, or one of the command's other `inputs`.
    pub(crate) fn check_output<'a>(
        &self,
        output: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        let mut files: Vec<PathBuf> = inputs.into_iter().map(Path::to_owned).collect();
        for language in &self.languages {
            files.extend(language.places());
            files.extend(run_files(&language.folder));
            // The model does not name its dictionaries.
            let plan = Config::read(language.folder.join("config.yaml")).and_then(|c| c.plan());
            if let Ok(mut plan) = plan {
                files.extend(plan.inputs().map(|(_, path)| path.clone()));
            }
        }
        protect(output, &files)?;
        check_writable(output, 0)
    }
}

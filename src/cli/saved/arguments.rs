//! The arguments that these commands share.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::input::read_text;
use crate::limits::MAX_TABLE_BYTES;
use crate::saved::{Run, Side, Vectors};

const FINDING: &str = "Finding the run";

#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// The folder that `lexmap run` wrote
    #[arg(value_name = "RUN")]
    folder: PathBuf,
    /// Where the source vectors are, if they have moved
    #[arg(long, value_name = "FILE", help_heading = FINDING)]
    source: Option<PathBuf>,
    /// Where the target vectors are, if they have moved
    #[arg(long, value_name = "FILE", help_heading = FINDING)]
    target: Option<PathBuf>,
    /// In a run of many languages, the one to take as the source
    #[arg(long, value_name = "LANGUAGE", requires = "to", help_heading = FINDING)]
    from: Option<String>,
    /// In a run of many languages, the one to take as the target
    #[arg(long, value_name = "LANGUAGE", requires = "from", help_heading = FINDING)]
    to: Option<String>,
}

impl RunArgs {
    pub(super) fn open(&self) -> Result<Run> {
        let mut run = match (&self.from, &self.to) {
            (Some(from), Some(to)) => Run::between(&self.folder, from, to)?,
            _ => Run::open(&self.folder)?,
        };
        for (side, path) in [(Side::Source, &self.source), (Side::Target, &self.target)] {
            if let Some(path) = path {
                run.set_vectors(side, Vectors::File(path.clone()));
            }
        }
        Ok(run)
    }
}

pub(super) fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("give a whole number, 1 or more")
}

pub(super) fn cosine(text: &str) -> Result<f64, &'static str> {
    let is_cosine = |value: &f64| (-1.0..=1.0).contains(value);
    text.parse().ok().filter(is_cosine).ok_or("give a cosine, from -1 to 1")
}

/// A word or phrase a line. What follows a tab is left out, so a dictionary will do as a list.
pub(super) fn read_words(path: &Path) -> Result<Vec<String>> {
    let text = read_text(path, MAX_TABLE_BYTES)?;
    let words = text.lines().filter_map(|line| line.trim_ascii().split('\t').next());
    Ok(words.filter(|word| !word.is_empty()).map(|word| word.trim_ascii().to_owned()).collect())
}

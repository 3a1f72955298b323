//! The arguments that these commands share.

use std::path::{Path, PathBuf};

use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TABLE_BYTES;
use lexmap_core::progress::Progress;
use lexmap_dictionary::read_word_column;
use lexmap_io::input::read_text;
use lexmap_learn::space::Side;
use lexmap_saved::Vectors;

use super::Context;
use crate::api::Run;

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
    pub(super) fn open(&self, context: &Context) -> Result<Run> {
        let mut run = match (&self.from, &self.to) {
            (Some(from), Some(to)) => Run::between(&self.folder, from, to)?,
            _ => Run::open(&self.folder)?,
        };
        for (side, path) in [(Side::Source, &self.source), (Side::Target, &self.target)] {
            if let Some(path) = path {
                run.set_vectors(side, Vectors::File(path.clone()));
            }
        }
        run.set_force(context.force);
        Ok(run)
    }
}

#[derive(clap::Args)]
pub(super) struct ReviewArgs {
    /// Apply a sheet that `lexmap review` wrote, an edited book, or every sheet in a folder; may be repeated
    #[arg(long, value_name = "SHEET")]
    reviews: Vec<PathBuf>,
}

impl ReviewArgs {
    pub(super) fn add_to(&self, run: &mut Run, progress: &dyn Progress) -> Result<()> {
        run.saved.add_reviews(&self.reviews, progress)
    }
}

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Propose only the translations in this file, one a line
    #[arg(long, value_name = "FILE")]
    targets: Option<PathBuf>,
    /// Leave out this file's words, on either side
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
    /// Propose no word that has a digit or a symbol
    #[arg(long)]
    pub letters_only: bool,
}

impl FilterArgs {
    pub(super) fn targets(&self) -> Result<Option<Vec<String>>> {
        self.targets.as_deref().map(read_words).transpose()
    }

    pub(super) fn exclude(&self) -> Result<Vec<String>> {
        Ok(self.exclude.as_deref().map(read_words).transpose()?.unwrap_or_default())
    }

    /// The files that no output may replace: these, the `list` and the sheets.
    pub(super) fn inputs(&self, list: &Option<PathBuf>, sheets: &ReviewArgs) -> Vec<PathBuf> {
        [&self.targets, &self.exclude, list]
            .into_iter()
            .flatten()
            .chain(&sheets.reviews)
            .cloned()
            .collect()
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct CutArgs {
    /// Keep only pairs whose cosine is above this
    #[arg(long, value_name = "T", value_parser = cosine, allow_negative_numbers = true)]
    pub threshold: Option<f64>,
    /// Keep as many pairs as are expected to have this share of right ones, such as 0.9
    #[arg(long, value_name = "P", value_parser = share, conflicts_with = "threshold")]
    pub precision: Option<f64>,
    /// Keep only the N surest induced pairs
    #[arg(long, value_name = "N", value_parser = count)]
    pub best: Option<usize>,
    /// Keep only induced pairs that have at least this confidence
    #[arg(long, value_name = "C", value_parser = probability)]
    pub min_confidence: Option<f64>,
    /// Keep a pair only if the source is also among the target's -k best
    #[arg(long)]
    pub mutual: bool,
    /// Use each word of either language once, best pairs first
    #[arg(long)]
    pub one_to_one: bool,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let is_share = |value: &f64| *value > 0.0 && *value <= 1.0;
    text.parse().ok().filter(is_share).ok_or("give a share above 0 and at most 1, such as 0.9")
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1, such as 0.8")
}

pub(in crate::cli) fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("give a whole number, 1 or more")
}

pub(in crate::cli) fn cosine(text: &str) -> Result<f64, &'static str> {
    let is_cosine = |value: &f64| (-1.0..=1.0).contains(value);
    text.parse().ok().filter(is_cosine).ok_or("give a cosine, from -1 to 1")
}

/// A word or phrase a line. What follows a tab is left out, so a dictionary will do as a list.
pub(super) fn read_words(path: &Path) -> Result<Vec<String>> {
    let end = path.extension().unwrap_or_default();
    if ["csv", "xlsx", "xls", "ods"].iter().any(|table| end.eq_ignore_ascii_case(table)) {
        return read_word_column(path);
    }
    let text = read_text(path, MAX_TABLE_BYTES)?;
    let words = text.lines().filter_map(|line| line.trim_ascii().split('\t').next());
    Ok(words.filter(|word| !word.is_empty()).map(|word| word.trim_ascii().to_owned()).collect())
}

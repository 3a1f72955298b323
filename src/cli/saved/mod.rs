//! The commands that put a saved run, or spaces aligned elsewhere, to work.

mod apply;
mod drift;
mod evaluate;
mod induce;
mod neighbors;
mod transfer;
mod translate;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use unicode_width::UnicodeWidthStr;

use super::terminal::Context;
use crate::error::{Error, Result};
use crate::input::read_text;
use crate::limits::MAX_TABLE_BYTES;
use crate::output::write_atomically;
use crate::saved::{Run, Side, Vectors};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Translate(translate::Args),
    Induce(induce::Args),
    Apply(apply::Args),
    Evaluate(evaluate::Args),
    Neighbors(neighbors::Args),
    Drift(drift::Args),
    Transfer(transfer::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Translate(args) => args.run(context),
            Self::Induce(args) => args.run(context),
            Self::Apply(args) => args.run(context),
            Self::Evaluate(args) => args.run(context),
            Self::Neighbors(args) => args.run(context),
            Self::Drift(args) => args.run(context),
            Self::Transfer(args) => args.run(context),
        }
    }
}

const FINDING: &str = "Finding the run";

#[derive(clap::Args)]
struct RunArgs {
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
    fn open(&self) -> Result<Run> {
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

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("give a whole number, 1 or more")
}

fn cosine(text: &str) -> Result<f64, &'static str> {
    let is_cosine = |value: &f64| (-1.0..=1.0).contains(value);
    text.parse().ok().filter(is_cosine).ok_or("give a cosine, from -1 to 1")
}

/// A word or phrase a line. What follows a tab is left out, so a dictionary will do as a list.
fn read_words(path: &Path) -> Result<Vec<String>> {
    let text = read_text(path, MAX_TABLE_BYTES)?;
    let words = text.lines().filter_map(|line| line.trim_ascii().split('\t').next());
    Ok(words.filter(|word| !word.is_empty()).map(|word| word.trim_ascii().to_owned()).collect())
}

/// The file that `-o` names; `-` is standard output.
fn output_file(output: &Option<PathBuf>) -> Option<&Path> {
    output.as_deref().filter(|path| *path != Path::new("-"))
}

/// Feeds a file, whole or not at all, or else standard output, from work that can itself fail.
/// `write` is given the means to report a failed write.
fn write_to(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write, &dyn Fn(io::Error) -> Error) -> Result<()>,
) -> Result<()> {
    if let Some(path) = file {
        return write_atomically(path, |out| write(out, &Error::writing(path)));
    }
    let (mut out, failed) =
        (BufWriter::new(io::stdout()), Error::writing(Path::new("standard output")));
    write(&mut out, &failed)?;
    out.flush().map_err(failed)
}

/// A word with nothing in it that a terminal would act on.
fn printable(word: &str) -> Cow<'_, str> {
    if word.contains(char::is_control) {
        word.escape_debug().to_string().into()
    } else {
        word.into()
    }
}

/// Rows of cells, in columns that line up on a terminal.
fn write_columns(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(printable(row.get(column)?).width())).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().map(|cell| printable(cell)).zip(&widths) {
            line += &cell;
            line += &" ".repeat(width + 2 - cell.width());
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Four decimals, or nothing.
fn decimals(value: Option<impl Into<f64>>) -> String {
    value.map(|value| format!("{:.4}", value.into())).unwrap_or_default()
}

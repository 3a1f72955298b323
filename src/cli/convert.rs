//! `lexmap convert`

use std::path::{Path, PathBuf};

use clap::Args;
use lexmap_core::error::Result;
use lexmap_dictionary::spare_verdicts;
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;
use lexmap_vectors::{Format, Stream, WriteOptions, files_read};
use serde_json::json;

use super::inspect::Reading;
use super::terminal::Context;
use crate::report::text::count;

const EXAMPLES: &str = "\
Examples:
  lexmap convert data/en.vec.gz runs/en.fifu
  lexmap convert cc.en.300.bin en.vec.zst --max-words 200000 --decimals 4";

/// Write a vector file in another format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ConvertCommand {
    /// Vectors in any format, compressed or not; - for standard input
    input: PathBuf,
    /// Its extension picks the format (.vec, .bin, .fifu, .npy, .parquet), then any compression (.gz, .zst);
    /// - is standard output
    output: PathBuf,
    /// The output's format, whatever its name: text, glove, word2vec_binary, finalfusion, npy or parquet
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Round the numbers of a text file [default: the digits that read back exactly]
    #[arg(long, value_name = "N")]
    decimals: Option<u8>,
    #[command(flatten)]
    reading: Reading,
}

impl ConvertCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let options = WriteOptions { format: self.to, decimals: self.decimals };
        let format = options.format_for(&self.output)?;
        let reading = self.reading.options();
        spare_verdicts(&self.output)?;
        let output = Output::new(&self.output, files_read(&self.input, reading.words.as_deref()))?;
        let stream =
            Stream { input: &self.input, read: &reading, output: &output, write: &options };
        let size = stream.run(&mut Ok, context.progress())?.size;
        report_written(&self.output, format, size, context)
    }
}

/// Says what a command wrote to a vector file.
pub(super) fn report_written(
    output: &Path,
    format: Format,
    (words, dimension): (usize, usize),
    context: &Context,
) -> Result<()> {
    if context.json && !is_standard(output) {
        return context
            .print_json(&json!({ "words": words, "dimension": dimension, "format": format }));
    }
    let (words, output) = (count(words), output.display());
    context.note(&format!("Wrote {words} words of {dimension} dimensions to {output} ({format})"));
    Ok(())
}

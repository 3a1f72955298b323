//! `lexmap apply`

use std::path::PathBuf;

use super::{Context, RunArgs};
use crate::cli::convert::report_written;
use crate::embeddings::{ReadOptions, WriteOptions};
use crate::error::Result;
use crate::saved::ApplyOptions;
use crate::space::Side;

const EXAMPLES: &str = "\
Examples:
  lexmap apply runs/demo data/en.vec.gz en.mapped.vec
  lexmap apply runs/demo data/de.vec.gz de.mapped.vec --side target
  lexmap apply runs/demo data/en.vec.gz en-as-de.vec --keep-target";

/// Map any vectors into a run's shared space
///
/// Every row is kept, and a row of zeros stays zero. Export both sides: the target is normalised
/// too, and some methods move it. Only the run's model is read, not its vectors.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    run: RunArgs,
    /// Vectors of one of the run's two spaces, in any format
    input: PathBuf,
    /// The extension picks the format: .vec, .bin, .fifu or .npy, and then .gz or the like; - is
    /// standard output
    output: PathBuf,
    /// The space that the input belongs to
    #[arg(long, value_enum, default_value = "source")]
    side: SideName,
    /// Write in the coordinates of the target's own file, so that it needs no export
    #[arg(long)]
    keep_target: bool,
    /// Only the first N words [default: all]
    #[arg(long, value_name = "N", value_parser = super::count)]
    max_words: Option<usize>,
    /// Put the words in lower case; of words that then agree, the first stays
    #[arg(long)]
    lowercase: bool,
    /// The word list of a matrix or a floret table [default: found beside a .npy or floret file]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// The encoding of the words, such as windows-1252 or gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Round text to this many decimals [default: exact]
    #[arg(long, value_name = "N")]
    decimals: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SideName {
    Source,
    Target,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { keep_target, max_words, lowercase, decimals, words, encoding, .. } = self;
        let options = ApplyOptions {
            side: if self.side == SideName::Source { Side::Source } else { Side::Target },
            keep_target,
            read: ReadOptions { max_words, lowercase, words, encoding, ..ReadOptions::default() },
            write: WriteOptions { decimals, ..WriteOptions::default() },
        };
        let run = self.run.open()?;
        let format = options.write.format_for(&self.output)?;
        let size = run.apply(&self.input, &self.output, &options, context.progress())?;
        report_written(&self.output, format, size, context)
    }
}

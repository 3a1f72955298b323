//! `lexmap apply`

use std::path::PathBuf;

use lexmap_core::error::Result;
use lexmap_learn::space::Side;
use lexmap_saved::{ApplyOptions, apply, apply_to_shards};
use lexmap_vectors::{Format, WriteOptions};

use super::{Context, RunArgs};
use crate::cli::convert::report_written;
use crate::cli::inspect::Reading;

const EXAMPLES: &str = "\
Examples:
  lexmap apply runs/demo data/en.vec.gz en.mapped.vec
  lexmap apply runs/demo data/de.vec.gz de.mapped.vec --side target
  lexmap apply runs/demo data/en.vec.gz en-as-de.vec --keep-target
  lexmap apply runs/upgrade old-shards/ new-shards/ --keep-target";

/// Map any vectors into a run's shared space
///
/// Every row is kept, and a row of zeros stays zero. A matrix needs no word list, and a Parquet
/// table keeps its other columns. The input may be of any size, since only a few megabytes are held
/// at a time. Export both sides unless you give --keep-target: the target is normalised too, and
/// some methods move it. Only the run's model is read, not its vectors.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct ApplyCommand {
    #[command(flatten)]
    run: RunArgs,
    /// Vectors of one of the run's two spaces, in any format
    input: PathBuf,
    /// The extension picks the format: .vec, .bin, .fifu, .npy or .parquet, and then .gz or the
    /// like; - is standard output. For a folder of Parquet shards, this may be a folder too
    output: PathBuf,
    /// The space that the input belongs to
    #[arg(long, value_enum, default_value = "source")]
    side: SideName,
    /// Write in the coordinates of the target's own file, so that it needs no export
    #[arg(long)]
    keep_target: bool,
    #[command(flatten)]
    reading: Reading,
    /// Round text to this many decimals [default: exact]
    #[arg(long, value_name = "N")]
    decimals: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SideName {
    Source,
    Target,
}

impl ApplyCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { keep_target, decimals, .. } = self;
        let run = self.run.open(context)?;
        let languages = &run.saved.languages;
        let options = ApplyOptions {
            side: if self.side == SideName::Source { Side::Source } else { Side::Target },
            keep_target,
            read: self.reading.options(),
            write: WriteOptions { decimals, ..WriteOptions::default() },
            spared: run.files(),
            force: context.force,
        };
        if let Some(size) =
            apply_to_shards(languages, &self.input, &self.output, &options, context.progress())?
        {
            return report_written(&self.output, Format::Parquet, size, context);
        }
        let format = options.write.format_for(&self.output)?;
        let size = apply(languages, &self.input, &self.output, &options, context.progress())?;
        report_written(&self.output, format, size, context)
    }
}

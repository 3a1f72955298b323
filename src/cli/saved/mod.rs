//! The commands that put a saved run to work.

mod apply;
mod arguments;
mod drift;
mod induce;
mod neighbors;
mod printing;
mod review;
mod transfer;
mod translate;

use arguments::{CutArgs, FilterArgs, ReviewArgs, RunArgs, read_words};
use lexmap_core::error::Result;

use super::terminal::Context;
pub(super) use arguments::{cosine, count};
use printing::{decimals, output_file, write_columns};

#[derive(clap::Subcommand)]
pub(super) enum SavedCommand {
    Translate(translate::TranslateCommand),
    Induce(induce::InduceCommand),
    Review(review::ReviewCommand),
    Apply(apply::ApplyCommand),
    Neighbors(neighbors::NeighborsCommand),
    Drift(drift::DriftCommand),
    Transfer(transfer::TransferCommand),
}

impl SavedCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Translate(args) => args.run(context),
            Self::Induce(args) => args.run(context),
            Self::Review(args) => args.run(context),
            Self::Apply(args) => args.run(context),
            Self::Neighbors(args) => args.run(context),
            Self::Drift(args) => args.run(context),
            Self::Transfer(args) => args.run(context),
        }
    }
}

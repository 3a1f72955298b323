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

use super::terminal::Context;
use crate::error::Result;
use arguments::{FilterArgs, ReviewArgs, RunArgs, read_words};
pub(super) use arguments::{cosine, count};
use printing::{decimals, output_file, write_columns};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Translate(translate::Args),
    Induce(induce::Args),
    Review(review::Args),
    Apply(apply::Args),
    Neighbors(neighbors::Args),
    Drift(drift::Args),
    Transfer(transfer::Args),
}

impl Command {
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

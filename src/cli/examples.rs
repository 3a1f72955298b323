//! `lexmap examples`, which serves `scripts/train_reranker.py` and is no part of the interface.

use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;

use super::terminal::Context;
use crate::config::Config;
use crate::experiment::examples;

/// Write the re-ranker's features for a config's test words
#[derive(Args)]
pub(super) struct ExamplesCommand {
    /// A config with an explicit `mapping`
    config: PathBuf,
    /// The safetensors file to write
    out: PathBuf,
}

impl ExamplesCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        examples::write(&Config::read(&self.config)?.plan()?, &self.out, context.progress())
    }
}

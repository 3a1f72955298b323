//! `lexmap init`

use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::{Error, Result};
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;

use super::terminal::Context;

const STARTER: &str = include_str!("starter.yaml");

/// Write a commented config to start from
#[derive(Args)]
#[command(after_help = "Example:\n  lexmap init en-de.yaml")]
pub(super) struct InitCommand {
    /// The file to create, or - for standard output; an existing file is never replaced
    #[arg(default_value = "lexmap.yaml")]
    file: PathBuf,
}

impl InitCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = &self.file;
        if is_standard(file) {
            return context.print(|out| out.write_all(STARTER.as_bytes()));
        }
        if file.symlink_metadata().is_ok() {
            let message = "this already exists and was left as it is; give another name";
            return Err(Error::in_file(file, message));
        }
        Output::new(file, Vec::new())?.write_bytes(STARTER.as_bytes())?;
        let file = file.display();
        context.note(&format!("Wrote {file}. Put your own files in it, then: lexmap run {file}"));
        Ok(())
    }
}

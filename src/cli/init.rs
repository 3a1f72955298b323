//! `lexmap init`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::terminal::Context;
use crate::error::{Error, Result};
use crate::paths::is_standard;

const STARTER: &str = include_str!("starter.yaml");

/// Write a commented config to start from
#[derive(Args)]
#[command(after_help = "Example:\n  lexmap init en-de.yaml")]
pub(super) struct Init {
    /// The file to create, or - for standard output; an existing file is never replaced
    #[arg(default_value = "lexmap.yaml")]
    file: PathBuf,
}

impl Init {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = &self.file;
        if is_standard(file) {
            return context.print(|out| out.write_all(STARTER.as_bytes()));
        }
        create(file).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists if file.symlink_metadata().is_ok() => {
                Error::in_file(file, "this already exists and was left as it is; give another name")
            }
            _ => Error::writing(file)(error),
        })?;
        let file = file.display();
        context.note(&format!("Wrote {file}. Put your own files in it, then: lexmap run {file}"));
        Ok(())
    }
}

fn create(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = File::create_new(file)?.write_all(STARTER.as_bytes());
    // Half a file would stand in the way of the next try.
    written.inspect_err(|_| drop(fs::remove_file(file)))
}

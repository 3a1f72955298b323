//! The command line: the only part of the crate that prints.

mod compare;
mod convert;
mod download;
mod examples;
mod init;
mod inspect;
mod run;
mod saved;
mod score;
mod signals;
mod sweep;
mod table;
mod terminal;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};

use clap::{CommandFactory, Parser, Subcommand};
use lexmap_core::error::{Error, Result};
use lexmap_io::output::escaped;
use rayon::ThreadPoolBuilder;
use terminal::Context;

const EXAMPLES: &str = "\
Examples:
  lexmap download en de                  fetch public data, with a config for it
  lexmap init en-de.yaml                 write a config for your own data
  lexmap run en-de.yaml                  learn a map and test it
  lexmap translate runs/en-de house      use it

`lexmap COMMAND --help` tells more. Exit status: 0, 1 for a failure, 2 for a wrong call.";

/// Map one word-embedding space onto another, and translate words with the map.
#[derive(Parser)]
#[command(name = "lexmap", bin_name = "lexmap", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Show no progress and no notes; warnings and errors remain
    #[arg(long, short, global = true, help_heading = "Everywhere")]
    quiet: bool,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    /// Replace a file even if it may hold a person's work
    #[arg(long, global = true, help_heading = "Everywhere")]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::RunCommand),
    Init(init::InitCommand),
    Download(download::DownloadCommand),
    Sweep(sweep::SweepCommand),
    Table(table::TableCommand),
    Compare(compare::CompareCommand),
    Evaluate(score::EvaluateCommand),
    Score(score::ScoreCommand),
    #[command(flatten)]
    Saved(saved::SavedCommand),
    Inspect(inspect::InspectCommand),
    Convert(convert::ConvertCommand),
    #[command(hide = true)]
    Examples(examples::ExamplesCommand),
    /// Print the JSON Schema of a config, for editors
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(lexmap completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Run(command) => command.run(context),
            Self::Saved(command) => command.run(context),
            Self::Init(command) => command.run(context),
            Self::Sweep(command) => command.run(context),
            Self::Download(command) => command.run(context),
            Self::Table(command) => command.run(context),
            Self::Compare(command) => command.run(context),
            Self::Evaluate(command) => command.run(context),
            Self::Score(command) => command.run(context),
            Self::Inspect(command) => command.run(context),
            Self::Convert(command) => command.run(context),
            Self::Examples(command) => command.run(context),
            Self::Schema => context.print_json(&crate::config::json_schema()),
            Self::Completions { shell } => {
                // The generator panics if a write fails, so it gets memory to write to.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "lexmap", &mut script);
                context.print(|out| out.write_all(&script))
            }
        }
    }
}

/// Runs the `lexmap` command and returns its exit status. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, threads, quiet, json, force } =
        match Arguments::try_parse_from(arguments) {
            Ok(arguments) => arguments,
            Err(error) => {
                error.print().ok();
                return if error.use_stderr() { 2 } else { 0 };
            }
        };
    signals::clean_up_on_interrupt();
    match with_threads(threads, || command.run(&Context::new(json, quiet, force))) {
        Ok(()) => 0,
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            writeln!(io::stderr(), "error: {}", escaped(&error.to_string())).ok();
            1
        }
    }
}

fn with_threads(threads: Option<u16>, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    let Some(threads) = threads else { return work() };
    let builder = || ThreadPoolBuilder::new().num_threads(threads.into());
    if builder().build_global().is_ok() {
        return work();
    }
    // A program that calls this as a library may have set the global pool up already.
    let refused = |error| Error::invalid(format!("cannot start {threads} threads: {error}"));
    builder().build().map_err(refused)?.install(work)
}

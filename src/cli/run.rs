//! `lexmap run`

use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;

use super::terminal::{Context, shown};
use crate::api;
use crate::config::Config;

const EXAMPLES: &str = "\
Examples:
  lexmap run configs/demo.yaml
  lexmap run configs/demo.yaml --set mapping=ridge --set mapping.lambda=10 --out runs/ridge
  lexmap run runs/demo/config.yaml --out runs/again      repeat a saved run";

/// Learn a map, test it, and save the run
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunCommand {
    #[command(flatten)]
    config: ConfigArguments,
}

#[derive(Args)]
pub(super) struct ConfigArguments {
    /// A YAML config; `lexmap init` writes one to start from
    config: PathBuf,
    /// Override a key of the config, as in mapping.components=100; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Save here [default: the config's `output`, or else runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let parts = argument.split_once('=').filter(|(key, _)| !key.is_empty());
    let (key, value) = parts.ok_or("write KEY=VALUE, as in mapping.components=100")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl ConfigArguments {
    pub fn read(&self, context: &Context) -> Result<Config> {
        let mut config = Config::read(&self.config)?;
        self.set.iter().try_for_each(|(key, value)| config.set(key, value))?;
        if let Some(folder) = &self.out {
            config.set_output(folder);
        }
        config.set_force(context.force);
        Ok(config)
    }
}

impl RunCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let config = self.config.read(context)?;
        let results = api::run(&config, context.progress())?;
        match context.json {
            true => context.print_json(&results.json)?,
            false => context.print(|out| write!(out, "{results}"))?,
        }
        let saved = if config.has("sources") { "a run for each language" } else { "the run" };
        context.note(&format!("Saved {saved} in {}", shown(&results.folder)));
        Ok(())
    }
}

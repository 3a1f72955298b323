//! `lexmap run`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;

use super::terminal::{Context, shown};
use crate::config::{Config, Plan};
use crate::error::Result;
use crate::experiment::{Loader, languages, run_plan};
use crate::report::table;

const EXAMPLES: &str = "\
Examples:
  lexmap run configs/demo.yaml
  lexmap run configs/demo.yaml --set mapping=ridge --set mapping.lambda=10 --out runs/ridge
  lexmap run runs/demo/config.yaml --out runs/again      repeat a saved run";

/// Learn a map, test it, and save the run
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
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

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let parts = argument.split_once('=').filter(|(key, _)| !key.is_empty());
    let (key, value) = parts.ok_or("write KEY=VALUE, as in mapping.components=100")?;
    Ok((key.to_owned(), value.to_owned()))
}

impl ConfigArguments {
    pub fn read(&self) -> Result<Config> {
        let mut config = Config::read(&self.config)?;
        self.set.iter().try_for_each(|(key, value)| config.set(key, value))?;
        if let Some(folder) = &self.out {
            config.set_output(folder);
        }
        Ok(config)
    }
}

impl Run {
    pub fn run(self, context: &Context) -> Result<()> {
        let config = self.config.read()?;
        if let Some(plans) = config.languages()? {
            return run_languages(&plans, context);
        }
        let plan = config.plan()?;
        let record = run_plan(&plan, &mut Loader::single(), context.progress())?.record;
        match context.json {
            true => context.print_json(&record)?,
            false => context.print(|out| table::write(&record, out))?,
        }
        let folder = plan.output.unwrap_or_default();
        context.note(&format!("Saved the run in {}", shown(&folder)));
        Ok(())
    }
}

fn run_languages(plans: &[(String, Plan)], context: &Context) -> Result<()> {
    let records = languages::run(plans, context.progress())?;
    match context.json {
        true => context.print_json(&BTreeMap::from_iter(records))?,
        false => context.print(|out| {
            records.iter().try_for_each(|(name, record)| {
                writeln!(out, "== {name} ==\n")?;
                table::write(record, out)?;
                writeln!(out)
            })
        })?,
    }
    if let Some(folder) = plans.first().and_then(|(_, plan)| plan.output.as_deref()?.parent()) {
        context.note(&format!("Saved a run for each language in {}", shown(folder)));
    }
    Ok(())
}

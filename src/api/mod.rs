//! The entry points for programs, where `cli` has those for people.

mod convert;
mod mapper;
mod run;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::Value;

pub use convert::convert;
pub(crate) use convert::convert_dictionary;
pub use mapper::Mapper;
pub use run::Run;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_vectors::Embeddings;

use crate::config::{Config, Plan};
use crate::experiment::{Loader, languages, run_plan, sweep};
use crate::report::table;

/// What a finished run or sweep found. It displays as the table that the command prints.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Results {
    /// Where the run was saved, for [`Run::open`](crate::Run::open). A config with `sources` has
    /// a folder for each language in it, for [`Run::between`](crate::Run::between).
    pub folder: PathBuf,
    /// The content of `results.json`. A config with `sources` has one under each language's name.
    pub json: Value,
    table: String,
}

impl Results {
    fn new(
        folder: PathBuf,
        records: &impl serde::Serialize,
        write_table: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        // By way of text, so that single-precision numbers have the digits they have in the file.
        let json = serde_json::to_vec(records).and_then(|text| serde_json::from_slice(&text));
        let json = json.map_err(|error| Error::invalid(error.to_string()))?;
        let mut table = Vec::new();
        write_table(&mut table).map_err(Error::writing(&folder))?;
        Ok(Self { folder, json, table: String::from_utf8_lossy(&table).into_owned() })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.table)
    }
}

/// Runs a config and saves the run's folder, as `lexmap run` does.
///
/// ```no_run
/// use lexmap::{Config, Silent};
///
/// let mut config = Config::read("configs/demo.yaml")?;
/// config.set("mapping.components", "100")?;
/// let results = lexmap::run(&config, &Silent)?;
/// println!("{}", results.json["test"]["precision_at"]["1"]);
/// # Ok::<(), lexmap::Error>(())
/// ```
pub fn run(config: &Config, progress: &dyn Progress) -> Result<Results> {
    run_with(config, None, None, progress)
}

/// As [`run`], with vectors in memory in place of `source.path`, `target.path` or both.
///
/// The run's folder does not hold the vectors, so give them again with
/// [`Run::set_vectors`](crate::Run::set_vectors) to translate.
pub fn run_with(
    config: &Config,
    source: Option<Embeddings>,
    target: Option<Embeddings>,
    progress: &dyn Progress,
) -> Result<Results> {
    let mut config = config.clone();
    for (side, vectors) in [("source", &source), ("target", &target)] {
        if vectors.is_some() {
            ensure!(!config.has("sources"), "a config with `sources` takes its vectors from files");
            name_in_memory(&mut config, side)?;
        }
    }
    if let Some(plans) = config.languages()? {
        return run_languages(&plans, progress);
    }
    let plan = config.plan()?;
    let mut loader = Loader::single();
    for (space, vectors) in [(&plan.source, source), (&plan.target, target)] {
        if let Some(vectors) = vectors {
            loader.provide(&space.path, vectors);
        }
    }
    let record = run_plan(&plan, &mut loader, progress)?.record;
    Results::new(plan.output.unwrap_or_default(), &record, |out| table::write(&record, out))
}

/// Runs every combination in a config's `sweep:` block and saves the tables, as `lexmap sweep` does.
///
/// The results have the table that `lexmap sweep --json` prints. A cell that fails does not stop
/// the others: it is reported to `progress`, and its row has the reason under `errors`.
pub fn sweep(config: &Config, progress: &dyn Progress) -> Result<Results> {
    let plan = config.sweep()?;
    let table = sweep::run(&plan, sweep::Shard::WHOLE, &|_| (), progress)?.table;
    Results::new(plan.output, &table, |out| table.iter().try_for_each(|table| table.write(out)))
}

/// A plan needs a path. This one tells whoever meets it in a saved run why there is no such file.
fn name_in_memory(config: &mut Config, side: &str) -> Result<()> {
    config.set(&format!("{side}.path"), &format!("{side}.in-memory"))
}

fn run_languages(plans: &[(String, Plan)], progress: &dyn Progress) -> Result<Results> {
    let records = languages::run(plans, progress)?;
    let folder = plans.first().and_then(|(_, plan)| plan.output.as_deref()?.parent());
    let by_name: BTreeMap<_, _> = records.iter().map(|(n, r)| (n, r)).collect();
    Results::new(folder.map(PathBuf::from).unwrap_or_default(), &by_name, |out| {
        records.iter().try_for_each(|(name, record)| {
            writeln!(out, "== {name} ==\n")?;
            table::write(record, out)?;
            writeln!(out)
        })
    })
}

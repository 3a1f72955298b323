//! `lexmap sweep`

use clap::Args;
use lexmap_core::error::{Result, ensure};

use super::run::ConfigArguments;
use super::terminal::{Context, shown};
use crate::experiment::sweep::{self, Shard, SweepTally};

const EXAMPLES: &str = "\
Examples:
  lexmap sweep configs/sweep.yaml
  lexmap sweep configs/demo.yaml --set 'sweep.mapping=[linear, procrustes]' --out runs/methods
  lexmap sweep configs/sweep.yaml --shard 2/4      the second of four machines

Run it again to resume: cells whose settings and inputs are unchanged are kept.";

/// Run every combination in a config's `sweep:` block, and write one table
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SweepCommand {
    #[command(flatten)]
    config: ConfigArguments,
    /// Run only the I-th of N parts, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl SweepCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let plan = self.config.read(context)?.sweep()?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let SweepTally { ran, kept, failed, table } =
            sweep::run(&plan, shard, &|cell| context.note(cell), context.progress())?;
        let printed = match &table {
            _ if context.json => context.print_json(&table),
            Some(table) => context.print(|out| table.write(out)),
            None => Ok(()),
        };
        let tables = match table {
            Some(_) => format!("The tables are in {}", shown(&plan.output)),
            None => "Other shards are not done; `lexmap sweep` without `--shard` merges".to_owned(),
        };
        context.note(&format!("Cells: {ran} run, {kept} up to date, {failed} failed. {tables}"));
        let cells = ran + kept + failed;
        ensure!(failed == 0, "{failed} of {cells} cells failed; mend the cause and sweep again");
        printed
    }
}

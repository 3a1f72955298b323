//! Many runs in one folder: resumable, divisible among machines, and summed up in one table.

mod cell;
pub(super) mod index;
mod stamp;
pub(crate) mod summary;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use cell::cell_folder;
use index::SweepIndex;
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Progress, Task, WarnOnce};
use stamp::Fingerprints;
use summary::Finished;

use super::files::json;
use super::{Loader, folder, run_plan};
use crate::config::{Plan, Sweep, SweepCell};
use crate::report::sweep_table::{SweepTable, settings};

/// One of several parts of a sweep.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shard {
    /// From 1.
    index: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Cells are dealt out in turn, so that a slow method is spread over all shards.
    fn holds(self, cell: usize) -> bool {
        cell % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        shard.filter(|s| (1..=s.count).contains(&s.index)).ok_or("write I/N with I from 1 to N")
    }
}

#[derive(Default)]
pub(crate) struct SweepTally {
    pub ran: usize,
    /// Cells that were up to date.
    pub kept: usize,
    pub failed: usize,
    /// `None` while other shards' cells are missing.
    pub table: Option<SweepTable>,
}

/// Runs the shard's cells that are not up to date, and tells `announce` of each before it starts.
pub(crate) fn run(
    sweep: &Sweep,
    shard: Shard,
    announce: &dyn Fn(&str),
    progress: &dyn Progress,
) -> Result<SweepTally> {
    if sweep.output.join("results.json").exists() {
        let message = "this folder holds a single run; choose another for the sweep with `--out`";
        return Err(Error::in_file(&sweep.output, message));
    }
    let saving = &sweep.cells[0].plan.saving;
    saving.check_owner()?;
    let tables = folder::at(&sweep.output, &[], saving.force);
    tables.check(&[&summary::FILES[..], &[index::FILE]].concat())?;

    // Cells that read the same files run together, so that each file can be dropped early.
    let mut own: Vec<usize> = (0..sweep.cells.len()).filter(|&cell| shard.holds(cell)).collect();
    own.sort_by_key(|&cell| spaces(&sweep.cells[cell]));
    let mut last_use = HashMap::new();
    for (turn, &cell) in own.iter().enumerate() {
        last_use.extend(spaces(&sweep.cells[cell]).map(|path| (path, turn)));
    }

    // Most warnings are about files, and would come again with every cell.
    let progress = &WarnOnce::new(progress);
    let task = Task::start(progress, "sweep", own.len() as u64);
    let (mut loader, mut fingerprints) = (Loader::caching(), Fingerprints::default());
    let (mut tally, mut results) = (SweepTally::default(), HashMap::new());
    for (turn, &number) in own.iter().enumerate() {
        let cell = &sweep.cells[number];
        let (title, folder) = (
            settings(&sweep.keys, &cell.labels),
            sweep.output.join(cell_folder(&sweep.keys, &cell.labels)),
        );
        let result = fingerprints.of(&cell.plan).and_then(|fingerprint| {
            if let Some(record) = stamp::finished(&folder, &fingerprint) {
                tally.kept += 1;
                return Ok(record);
            }
            announce(&format!("[{}/{}] {title}", turn + 1, own.len()));
            let mut plan = Plan { output: Some(folder.clone()), ..cell.plan.clone() };
            plan.saving.cell = Some(title.clone());
            let record = run_plan(&plan, &mut loader, progress)?.record;
            stamp::write(&folder, &fingerprint)?;
            tally.ran += 1;
            Ok(record)
        });
        match &result {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => progress.warn(&format!("the cell {title} failed: {error}")),
            Ok(_) => {}
        }
        tally.failed += usize::from(result.is_err());
        results.insert(number, result.map(Finished::of));
        loader.retain(|path| last_use.get(path).is_some_and(|&last| last > turn));
        task.advance(1)?;
    }

    let result = |(number, cell): (usize, &SweepCell)| {
        results.remove(&number).or_else(|| {
            let folder = Some(sweep.output.join(cell_folder(&sweep.keys, &cell.labels)))
                .filter(|f| f.exists())?;
            Some(Ok(Finished::of(stamp::finished(&folder, &fingerprints.of(&cell.plan).ok()?)?)))
        })
    };
    if let Some(results) = sweep.cells.iter().enumerate().map(result).collect::<Option<Vec<_>>>() {
        let table = summary::table(sweep, &results);
        let mut files = summary::files(&table)?;
        files.push((index::FILE.into(), json(&SweepIndex::of(sweep, &results))?));
        // The user may keep the sweep's own config in its folder, under this name.
        let config = sweep.output.join(folder::CONFIG);
        if !config.exists() || folder::run_files(&sweep.output).contains(&config) {
            fs::create_dir_all(&sweep.output).map_err(Error::writing(&sweep.output))?;
            files.push((folder::CONFIG.into(), sweep.to_yaml().into_bytes()));
        }
        tables.publish(&files)?;
        tally.table = Some(table);
    }
    Ok(tally)
}

fn spaces(cell: &SweepCell) -> [&Path; 2] {
    [&cell.plan.source.path, &cell.plan.target.path]
}

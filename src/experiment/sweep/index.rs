//! cells.json: which folder holds which of a sweep's combinations.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::cell::cell_folder;
use super::summary::{Finished, SEED};
use crate::config::{Sweep, SweepCell};
use crate::experiment::folder::CELLS;
use crate::experiment::tested::{damaged, record};

pub(super) const FILE: &str = "cells.json";

#[derive(Serialize, Deserialize)]
pub(crate) struct SweepIndex {
    pub keys: Vec<String>,
    pub cells: Vec<IndexedCell>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct IndexedCell {
    /// One for each key, and empty where the key does not apply to the cell's method.
    pub values: Vec<String>,
    /// Relative to the sweep's folder. A cell that has failed has none.
    pub folder: Option<String>,
    /// That of the run which the sweep made there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
}

impl SweepIndex {
    pub(super) fn of(sweep: &Sweep, results: &[Result<Finished>]) -> Self {
        let cell = |(cell, result): (&SweepCell, &Result<Finished>)| IndexedCell {
            values: cell.labels.clone(),
            folder: result.is_ok().then(|| cell_folder(&sweep.keys, &cell.labels)),
            signature: result.as_ref().ok().map(|finished| finished.signature.clone()),
        };
        Self {
            keys: sweep.keys.clone(),
            cells: sweep.cells.iter().zip(results).map(cell).collect(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let (path, table) = (folder.join(FILE), folder.join("sweep.csv"));
        if !path.is_file() && table.is_file() {
            return Self::of_version_1(folder, &table).ok_or_else(|| damaged(&table, None));
        }
        if !path.is_file() {
            let message = "this is not the folder of a finished sweep; give the one that `lexmap \
                           sweep` wrote its tables to, once every shard is done";
            return Err(Error::in_file(folder, message));
        }
        let bytes = fs::read(&path).map_err(Error::reading(&path))?;
        let is_whole =
            |index: &Self| index.cells.iter().all(|c| c.values.len() == index.keys.len());
        serde_json::from_slice(&bytes).ok().filter(is_whole).ok_or_else(|| damaged(&path, None))
    }

    /// Version 0.1 wrote no index, and its table leaves the seeds out. A cell's name has a hash of
    /// all its values, so each seed that a cell records is tried at each place among them.
    fn of_version_1(folder: &Path, table: &Path) -> Option<Self> {
        let seed_of = |cell: fs::DirEntry| {
            let signature = record(&cell.path()).ok()?.signature;
            signature.split('|').find_map(|field| field.strip_prefix("seed:").map(str::to_owned))
        };
        let seeds: BTreeSet<String> =
            fs::read_dir(folder.join(CELLS)).ok()?.flatten().filter_map(seed_of).collect();
        let mut table = csv::Reader::from_path(table).ok()?;
        let names = table.headers().ok()?.iter().take_while(|name| *name != "runs");
        let keys: Vec<String> = names.map(str::to_owned).collect();
        let with = |list: &[String], place: usize, item: &str| {
            [&list[..place], &[item.to_owned()], &list[place..]].concat()
        };
        let mut cells = Vec::new();
        for row in table.records() {
            let row = row.ok()?;
            let unguarded = |value: &str| value.strip_prefix('\'').unwrap_or(value).to_owned();
            let values: Vec<String> = row.iter().take(keys.len()).map(unguarded).collect();
            let runs: usize = row.get(keys.len())?.parse().ok()?;
            let mut found = Vec::new();
            for seed in seeds.iter().map(String::as_str).chain([""]) {
                let name = |at| cell_folder(&with(&keys, at, SEED), &with(&values, at, seed));
                let name = (0..=keys.len()).map(name).find(|name| folder.join(name).is_dir());
                let values = with(&values, keys.len(), seed);
                found.extend(name.map(|name| IndexedCell {
                    values,
                    folder: Some(name),
                    signature: None,
                }));
            }
            // Cells of seeds that the config no longer lists cannot be told from the others.
            cells.extend((runs == found.len()).then_some(found)?);
        }
        Some(Self { keys: with(&keys, keys.len(), SEED), cells })
    }
}

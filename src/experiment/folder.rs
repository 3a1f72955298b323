//! Which files in a run's folder are the run's.

use std::fs;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_io::output::Output;
use lexmap_io::output::folder::{Folder, MANIFEST, manifest};

use crate::config::{Config, Saving};

const RESULTS: &str = "results.json";
pub(super) const CONFIG: &str = "config.yaml";
/// Names the config that a default folder is called after.
const OWNER: &str = ".lexmap-config";
/// Where a sweep keeps its runs.
pub(super) const CELLS: &str = "cells";
/// Lists the dictionaries' pairs that lack a vector, if there are any.
pub(super) const UNUSABLE: &str = "pairs-without-vectors.tsv";
/// The files that every run has.
const RUN: [&str; 6] =
    [RESULTS, CONFIG, "translations.tsv", "model.safetensors", "report.html", "timings.json"];

/// The folder of a run or a sweep that reads these inputs.
pub(super) fn at<'a>(path: &'a Path, inputs: &'a [PathBuf], force: bool) -> Folder<'a> {
    Folder { path, inputs, marker: RESULTS, ours, force }
}

/// Finishes saving a run whose process was killed halfway through that.
pub(crate) fn recover(folder: &Path) {
    at(folder, &[], false).recover();
}

impl Saving {
    /// Fails if the default folder belongs to another config of the same name.
    pub(super) fn check_owner(&self) -> Result<()> {
        let Some((folder, config)) = self.owner.as_ref().filter(|_| !self.force) else {
            return Ok(());
        };
        match fs::read_to_string(folder.join(OWNER)) {
            Ok(other) if other != config.to_string_lossy() => {
                let message = format!(
                    "this folder holds the run of another config of the same name, {other}; choose \
                     another folder with `--out`, or add --force to replace that run"
                );
                Err(Error::in_file(folder, message))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn record_owner(&self) -> Result<()> {
        let Some((folder, config)) = &self.owner else { return Ok(()) };
        Output::new(&folder.join(OWNER), Vec::new())?
            .write_bytes(config.to_string_lossy().as_bytes())
    }
}

/// Fails now if a run could not be saved here later.
pub(super) fn check(folder: &Path, inputs: &[PathBuf], force: bool) -> Result<()> {
    let mut cells = fs::read_dir(folder.join(CELLS)).into_iter().flatten().flatten();
    if cells.any(|cell| cell.path().join(MANIFEST).exists()) {
        let message = "this folder holds a sweep; choose another for the run with `--out`";
        return Err(Error::in_file(folder, message));
    }
    at(folder, inputs, force).check(&[&RUN[..], &[UNUSABLE]].concat())
}

/// The files that lexmap wrote in a folder.
pub(crate) fn run_files(folder: &Path) -> Vec<PathBuf> {
    ours(folder).iter().map(|name| folder.join(name)).collect()
}

fn ours(folder: &Path) -> Vec<String> {
    let read = |name| fs::read_to_string(folder.join(name));
    let mut names: Vec<String> = match manifest(folder) {
        Some(files) => files.into_iter().map(|file| file.0).collect(),
        // `cp run/* elsewhere` leaves the manifest behind.
        None if read(RESULTS).is_ok_and(|text| is_record(&text)) => {
            RUN.into_iter().chain([UNUSABLE]).map(str::to_owned).collect()
        }
        None => Vec::new(),
    };
    names.retain(|name| Path::new(name).file_name() == Some(name.as_ref()));
    names.retain(|name| name != CONFIG || !is_users_config(&folder.join(CONFIG)));
    names.retain(|name| !folder.join(name).is_dir());
    names
}

/// Someone may have saved a config of their own over the run's.
fn is_users_config(path: &Path) -> bool {
    path.is_file() && !Config::read(path).is_ok_and(|config| config.has("recorded"))
}

fn is_record(text: &str) -> bool {
    let record: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    ["format", "version", "signature", "inputs"].iter().all(|key| record.get(key).is_some())
}

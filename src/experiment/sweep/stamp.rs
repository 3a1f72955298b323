//! Knowing whether a cell's folder already holds the run that it would get now.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_dictionary::ReviewSheet;
use lexmap_evaluation::ResultsFile;
use lexmap_io::input::content_hash;
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;
use lexmap_vectors::word_list_of;

use crate::config::{Files, Plan};
use crate::experiment::folder::{at, run_files};

const STAMP: &str = ".lexmap-cell";

/// Hashes each input once.
#[derive(Default)]
pub(super) struct Fingerprints(HashMap<PathBuf, String>);

impl Fingerprints {
    /// Of the version and the settings, with each file's hash in place of its path: shards may
    /// keep their inputs in different places.
    pub fn of(&mut self, plan: &Plan) -> Result<String> {
        let mut hashed = Plan { output: None, ..plan.clone() };
        for space in [&mut hashed.source, &mut hashed.target] {
            space.words = word_list_of(&space.path, space.words.as_deref());
        }
        let evidence =
            plan.evidence().iter().flat_map(|files| files.source.iter().chain(&files.target));
        let lists = evidence.filter_map(|path| word_list_of(path, None));
        let lists: String = lists.map(|list| self.hash(&list)).collect::<Result<_>>()?;
        if let Some(Files(sheets)) = &mut hashed.dictionary.reviews {
            *sheets = sheets.iter().flat_map(|path| ReviewSheet::paths(path)).collect();
        }
        for (_, path) in hashed.inputs() {
            *path = self.hash(path).map_err(|error| plan.with_key(error))?.into();
        }
        let text = format!("{}\n{}{lists}", env!("CARGO_PKG_VERSION"), hashed.to_yaml()?);
        Ok(blake3::hash(text.as_bytes()).to_string())
    }

    fn hash(&mut self, path: &Path) -> Result<String> {
        if let Some(hash) = self.0.get(path) {
            return Ok(hash.clone());
        }
        if is_standard(path) || (path.exists() && !path.is_file() && !path.is_dir()) {
            return Err(Error::in_file(path, "a sweep cannot read from a pipe; save it as a file"));
        }
        let hash = content_hash(path)?;
        self.0.insert(path.to_owned(), hash.clone());
        Ok(hash)
    }
}

/// Ties the fingerprint to the files as they are, so that a damaged or replaced run is redone.
fn stamp(folder: &Path, fingerprint: &str) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for path in run_files(folder) {
        hasher.update(&fs::read(&path).map_err(Error::reading(&path))?);
    }
    Ok(format!("{fingerprint} {}\n", hasher.finalize()))
}

pub(super) fn write(folder: &Path, fingerprint: &str) -> Result<()> {
    // Another shard may be replacing the same cell.
    let _turn = at(folder, &[], false).take_turn()?;
    Output::new(&folder.join(STAMP), Vec::new())?
        .write_bytes(stamp(folder, fingerprint)?.as_bytes())
}

/// The cell's results, if they are up to date.
pub(super) fn finished(folder: &Path, fingerprint: &str) -> Option<ResultsFile> {
    let stamped = fs::read_to_string(folder.join(STAMP)).ok()?;
    if stamped != stamp(folder, fingerprint).ok()? {
        return None;
    }
    serde_json::from_slice(&fs::read(folder.join("results.json")).ok()?).ok()
}

//! Replacing a folder of shards, so that it never holds a part of a table or parts of two.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};

use super::guard;
use super::place::{destination, folder_of, remove_if_present};
use super::temporary::{Temporary, uninterrupted};
use crate::input::shards;

/// Shards that wait in a hidden folder until all of them are written.
pub struct StagedShards {
    place: PathBuf,
    staged: Temporary,
}

impl StagedShards {
    /// `names` are the shards to come, relative to the folder. Any others that it has would mix
    /// with them, and are removed only under `force`.
    pub fn new(folder: &Path, names: &[&Path], inputs: &[PathBuf], force: bool) -> Result<Self> {
        for old in shards(folder) {
            guard::check_replaceable(&old, inputs)?;
            if !force && !names.iter().any(|name| folder.join(name) == old) {
                let message = "the input has no such shard, so this one would mix with the new \
                               ones; choose another folder, or add --force to remove it";
                return Err(Error::in_file(&old, message));
            }
        }
        let place = destination(folder);
        let parent = if place.exists() { &place } else { folder_of(&place) };
        let staged = fs::create_dir_all(parent).and_then(|()| Temporary::folder(parent));
        Ok(Self { staged: staged.map_err(Error::writing(folder))?, place })
    }

    /// The folder to write the shards into.
    pub fn path(&self) -> &Path {
        self.staged.path()
    }

    pub fn publish(self) -> Result<()> {
        let Self { place, staged } = self;
        let replace = || -> io::Result<()> {
            if !place.exists() {
                return staged.rename(&place);
            }
            shards(&place).iter().try_for_each(|old| remove_if_present(old))?;
            shards(staged.path()).iter().try_for_each(|new| {
                let shard = place.join(new.strip_prefix(staged.path()).unwrap_or(new));
                fs::create_dir_all(folder_of(&shard)).and_then(|()| fs::rename(new, &shard))
            })
        };
        uninterrupted(replace).map_err(Error::writing(&place))
    }
}

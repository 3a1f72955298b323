//! Replacing a set of files in a folder, so that two sets never mix.
//!
//! The new files are written whole into a uniquely named folder inside it. Then the old files are
//! removed and the new ones moved up. If that is cut short, the next writer finishes it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};

use super::guard;
use super::place::{destination, remove_if_present, sync, unless_gone};
use super::temporary::{Temporary, uninterrupted};

/// Lists the files that lexmap wrote here, and so may replace.
pub const MANIFEST: &str = ".lexmap-files";
/// A regular file, because NFS keeps a folder's lock to one machine and Windows has none.
const LOCK: &str = ".lexmap-lock";
/// Begins the name of a set that is whole, and only has to be moved up.
const READY: &str = ".lexmap-ready";

/// A folder that holds one set of lexmap's files, beside any of other people's.
pub struct Folder<'a> {
    pub path: &'a Path,
    /// The files that the work reads.
    pub inputs: &'a [PathBuf],
    /// The file that marks a whole set, so that it is the first to go and the last to come.
    pub marker: &'a str,
    /// Gives the names of the files in a folder that lexmap wrote.
    pub ours: fn(&Path) -> Vec<String>,
}

impl Folder<'_> {
    /// Fails now if files of these names could not be published later.
    pub fn check(&self, names: &[&str]) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(Error::in_file(self.path, "this is a file; name a folder for the output"));
        }
        guard::check_writable(self.path, 1 << 20)?;
        // A folder that lexmap has never written to is left without a lock file.
        let used = self.path.join(LOCK).exists() || !self.unfinished().is_empty();
        let _turn = used.then(|| self.take_turn()).transpose()?;
        self.check_replaceable(names)
    }

    /// Makes these files the folder's set. Those of an earlier set go; all others stay.
    pub fn publish(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        let failed = Error::writing(self.path);
        fs::create_dir_all(destination(self.path)).map_err(&failed)?;
        let staged = stage(self.path, files).map_err(&failed)?;
        let _turn = self.take_turn()?;
        self.check_replaceable(&files.iter().map(|file| file.0.as_str()).collect::<Vec<_>>())?;
        let unique = staged.path().file_stem().unwrap_or_default().to_string_lossy();
        let ready = self.path.join(format!("{READY}{unique}"));
        uninterrupted(|| staged.rename(&ready).and_then(|()| self.move_up(&ready))).map_err(failed)
    }

    /// Waits for other writers, and finishes what any of them left. The lock ends with the file's
    /// handle. Without locks nothing tells a dead writer from a live one, so both are left alone.
    pub fn take_turn(&self) -> Result<Option<File>> {
        let path = self.path.join(LOCK);
        // Another user's lock file may be open to reading only.
        let file = File::options().read(true).append(true).create(true).open(&path);
        let turn = file.or_else(|_| File::open(&path)).ok().filter(|file| file.lock().is_ok());
        if turn.is_some() {
            let finish = || self.unfinished().iter().try_for_each(|ready| self.move_up(ready));
            uninterrupted(finish).map_err(Error::writing(self.path))?;
        }
        Ok(turn)
    }

    fn unfinished(&self) -> Vec<PathBuf> {
        let names = entries(self.path).into_iter().filter(|name| name.starts_with(READY));
        names.map(|name| self.path.join(name)).collect()
    }

    fn check_replaceable(&self, names: &[&str]) -> Result<()> {
        // The manifest is read afterwards, since another writer lists a file before it adds it.
        let exists = |name: &&&str| self.path.join(name).symlink_metadata().is_ok();
        let present: Vec<&&str> = names.iter().filter(exists).collect();
        let ours = (self.ours)(self.path);
        if let Some(name) = present.into_iter().find(|name| !ours.iter().any(|own| own == *name)) {
            return Err(Error::in_file(
                &self.path.join(name),
                "lexmap did not write this file and will not replace it; move it, or choose \
                 another folder with `--out`",
            ));
        }
        ours.iter()
            .try_for_each(|name| guard::check_replaceable(&self.path.join(name), self.inputs))
    }

    /// A file that is gone has been dealt with by another writer, where locks do not reach.
    fn move_up(&self, ready: &Path) -> io::Result<()> {
        if ready.join(MANIFEST).exists() {
            let mut old = (self.ours)(self.path);
            old.sort_by_key(|name| name != self.marker);
            old.iter().try_for_each(|name| remove_if_present(&self.path.join(name)))?;
        }
        let mut names = entries(ready);
        names.sort_by_key(|name| (name != MANIFEST, name == self.marker));
        for name in names.iter().filter(|name| *name != LOCK) {
            unless_gone(fs::rename(ready.join(name), self.path.join(name)))?;
        }
        unless_gone(fs::remove_dir_all(ready))
    }
}

fn stage(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<Temporary> {
    let staged = Temporary::folder(folder)?;
    let manifest: String = files.iter().map(|file| format!("{}\n", file.0)).collect();
    let files = files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    for (name, bytes) in files.chain([(MANIFEST, manifest.as_bytes())]) {
        let mut file = uninterrupted(|| File::create_new(staged.path().join(name)))?;
        file.write_all(bytes)?;
        sync(&file)?;
    }
    Ok(staged)
}

fn entries(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

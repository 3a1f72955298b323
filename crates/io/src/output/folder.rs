//! Replacing a set of files in a folder, so that two sets never mix.
//!
//! The new files are written whole into a uniquely named folder inside it. Then they are moved
//! up, over the old ones. If that is cut short, the next reader or writer finishes it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use lexmap_core::error::{Error, Result};
use lexmap_core::sorting::Arrange;

use super::place::{destination, remove_if_present, sync, unless_gone};
use super::temporary::{Temporary, uninterrupted};
use super::{guard, ledger};

/// Lists the files that lexmap wrote here, and so may replace. A hash follows each name.
pub const MANIFEST: &str = ".lexmap-files";
/// The files that people edit.
const TABLES: [&str; 4] = [".tsv", ".csv", ".md", ".tex"];
/// The files of one set are written, or copied, within this time of each other.
const TOGETHER: Duration = Duration::from_secs(30);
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
    /// Replace tables even if they have been edited.
    pub force: bool,
}

/// The names in a folder's manifest, each with its hash if it has one.
pub fn manifest(folder: &Path) -> Option<Vec<(String, Option<String>)>> {
    let entry = |line: &str| match line.split_once('\t') {
        Some((name, hash)) => (name.to_owned(), Some(hash.to_owned())),
        None => (line.to_owned(), None),
    };
    Some(fs::read_to_string(folder.join(MANIFEST)).ok()?.lines().map(entry).collect())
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

    /// Finishes a replacement that was cut short, if there is one and the folder can be written.
    pub fn recover(&self) {
        if !self.unfinished().is_empty() {
            self.take_turn().ok();
        }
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
        for name in &ours {
            let path = self.path.join(name);
            guard::check_replaceable(&path, self.inputs)?;
            if !self.force && TABLES.iter().any(|end| name.ends_with(end)) && self.is_edited(name) {
                return Err(ledger::refusal(
                    &path,
                    "this file has been changed since lexmap wrote it",
                ));
            }
        }
        Ok(())
    }

    /// Without a hash, a file counts as edited if it was saved later than the rest of its set.
    fn is_edited(&self, name: &str) -> bool {
        let listed = manifest(self.path).into_iter().flatten().find(|entry| entry.0 == name);
        let saved = |name: &str| fs::metadata(self.path.join(name)).ok()?.modified().ok();
        match listed.and_then(|entry| entry.1) {
            Some(hash) => ledger::hash(&self.path.join(name)).is_ok_and(|now| now != hash),
            None => saved(self.marker).is_some_and(|set| saved(name) > Some(set + TOGETHER)),
        }
    }

    /// A file that is gone has been dealt with by another writer, where locks do not reach.
    fn move_up(&self, ready: &Path) -> io::Result<()> {
        if ready.join(MANIFEST).exists() {
            let mut old = (self.ours)(self.path);
            // A file that has a successor stays until that replaces it, so it is never missing.
            old.retain(|name| name == self.marker || !ready.join(name).exists());
            old.arrange_by_key(|name| name != self.marker);
            old.iter().try_for_each(|name| remove_if_present(&self.path.join(name)))?;
        }
        let mut names = entries(ready);
        names.arrange_by_key(|name| (name != MANIFEST, name == self.marker));
        for name in names.iter().filter(|name| *name != LOCK) {
            unless_gone(fs::rename(ready.join(name), self.path.join(name)))?;
        }
        unless_gone(fs::remove_dir_all(ready))
    }
}

fn stage(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<Temporary> {
    let staged = Temporary::folder(folder)?;
    let manifest: String = files
        .iter()
        .map(|(name, bytes)| format!("{name}\t{}\n", ledger::short(blake3::hash(bytes))))
        .collect();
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

//! Replacing the files of a run's folder all at once, and never anyone else's.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::output::check_writable;

/// Lists the files that lexmap wrote here, and so may replace.
const MANIFEST: &str = ".lexmap-files";
/// A new run that is being written inside the folder.
const STAGED: &str = ".lexmap-staged";
/// A new run that is whole, and only has to be moved up.
const READY: &str = ".lexmap-ready";
/// Marks a whole run, so it is the first file to go and the last to come.
const RESULTS: &str = "results.json";
const CONFIG: &str = "config.yaml";
/// Where a sweep keeps its runs.
pub(super) const CELLS: &str = "cells";
const RUN: [&str; 6] =
    [RESULTS, CONFIG, "translations.tsv", "model.safetensors", "report.html", "timings.json"];

/// Fails now if a run could not be saved here later.
pub(crate) fn check(folder: &Path) -> Result<()> {
    let mut cells = fs::read_dir(folder.join(CELLS)).into_iter().flatten().flatten();
    if cells.any(|cell| cell.path().join(MANIFEST).exists()) {
        let message = "this folder holds a sweep; choose another for the run with `--out`";
        return Err(Error::in_file(folder, message));
    }
    check_for(folder, &RUN)
}

/// The files that lexmap wrote in a folder.
pub(crate) fn run_files(folder: &Path) -> Vec<PathBuf> {
    ours(folder).iter().map(|name| folder.join(name)).collect()
}

pub(crate) fn check_for(folder: &Path, names: &[&str]) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::in_file(folder, "this is a file; name a folder for the output"));
    }
    let Ok(real) = folder.canonicalize() else { return check_writable(folder, 1 << 20) };
    let _lock = lock(&real);
    check_writable(folder, 1 << 20)?;
    move_up(&real).map_err(Error::writing(folder))?;
    refuse_foreign(folder, names)
}

/// Makes these files the folder's run. Those of an earlier run go; all others stay.
pub(crate) fn publish(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let failed = Error::writing(folder);
    // A link whose folder is still to be made stays a link.
    let target = fs::read_link(folder).map(|target| folder.with_file_name("").join(target));
    fs::create_dir_all(target.as_deref().unwrap_or(folder)).map_err(&failed)?;
    let real = folder.canonicalize().map_err(&failed)?;
    let _lock = lock(&real);
    move_up(&real).map_err(&failed)?;
    refuse_foreign(folder, &files.iter().map(|file| file.0.as_str()).collect::<Vec<_>>())?;
    if swap(&real, files).is_ok() {
        return Ok(());
    }
    let staged = real.join(STAGED);
    let published = stage(&staged, files)
        .and_then(|()| fs::rename(&staged, real.join(READY)))
        .and_then(|()| move_up(&real));
    fs::remove_dir_all(staged).ok();
    published.map_err(failed)
}

/// Writers take turns. The lock is on the parent, which a swap does not replace, and ends with the
/// process. A file system without locks is no reason to fail.
fn lock(folder: &Path) -> Option<File> {
    File::open(folder.parent().unwrap_or(folder)).ok().filter(|parent| parent.lock().is_ok())
}

/// The names of the files in a folder that lexmap wrote.
fn ours(folder: &Path) -> Vec<String> {
    let read = |name| fs::read_to_string(folder.join(name));
    let mut names: Vec<String> = match read(MANIFEST) {
        Ok(manifest) => manifest.lines().map(str::to_owned).collect(),
        // `cp run/* elsewhere` leaves the manifest behind.
        Err(_) if read(RESULTS).is_ok_and(|text| is_record(&text)) => RUN.map(str::to_owned).into(),
        Err(_) => Vec::new(),
    };
    let is_saved = |text: String| text.lines().any(|line| line.starts_with("recorded:"));
    names.retain(|name| Path::new(name).file_name() == Some(name.as_ref()));
    names.retain(|name| name != CONFIG || read(CONFIG).is_ok_and(is_saved));
    names.retain(|name| !folder.join(name).is_dir());
    names.sort_by_key(|name| name != RESULTS);
    names
}

fn is_record(text: &str) -> bool {
    let record: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    ["format", "version", "signature", "inputs"].iter().all(|key| record.get(key).is_some())
}

fn refuse_foreign(folder: &Path, names: &[&str]) -> Result<()> {
    let ours = ours(folder);
    let others = names.iter().filter(|name| !ours.iter().any(|own| own == *name));
    match others.map(|name| folder.join(name)).find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Error::in_file(
            &path,
            "lexmap did not write this file and will not replace it; move it, or choose another \
             folder with `--out`",
        )),
        None => Ok(()),
    }
}

fn stage(staged: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    // Left by a writer that was killed.
    fs::remove_dir_all(staged).ok();
    fs::create_dir(staged)?;
    let manifest: String = files.iter().map(|file| format!("{}\n", file.0)).collect();
    let files = files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
    files.chain([(MANIFEST, manifest.as_bytes())]).try_for_each(|(name, bytes)| {
        let mut file = File::create_new(staged.join(name))?;
        file.write_all(bytes)?;
        file.sync_all()
    })
}

/// Builds the next state of the folder beside it, and exchanges the two in one step.
///
/// Fails, with nothing changed, where that cannot work: the folder is the working folder or a mount
/// point, it holds folders, its parent is read-only, or the system has no such step.
fn swap(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    let ours = ours(folder);
    let others = |folder: &Path| -> io::Result<Vec<PathBuf>> {
        let mut names = entries(folder)?;
        names.retain(|name| {
            name != Path::new(MANIFEST) && !ours.iter().any(|own| name == Path::new(own))
        });
        Ok(names)
    };
    let kept = others(folder)?;
    let in_use = std::env::current_dir().is_ok_and(|current| current == folder);
    if in_use || kept.iter().any(|name| folder.join(name).is_dir()) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let twin = folder.with_file_name(format!(".{name}{STAGED}"));
    let swapped = stage(&twin, files).and_then(|()| {
        kept.iter().try_for_each(|name| fs::hard_link(folder.join(name), twin.join(name)))?;
        exchange(folder, &twin)
    });
    if swapped.is_ok() {
        // Someone may have added a file since the links were made.
        for name in others(&twin).unwrap_or_default() {
            fs::hard_link(twin.join(&name), folder.join(&name)).ok();
        }
    }
    fs::remove_dir_all(twin).ok();
    swapped
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(folder: &Path, twin: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    use std::os::unix::fs::{MetadataExt, chown};

    let metadata = fs::metadata(folder)?;
    chown(twin, Some(metadata.uid()), Some(metadata.gid()))?;
    fs::set_permissions(twin, metadata.permissions())?;
    Ok(renameat_with(CWD, folder, CWD, twin, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_folder: &Path, _twin: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Puts a ready run in place, file by file. The old files all go before a new one comes, so two
/// runs never mix; and if this is cut short, the next call finishes it.
fn move_up(folder: &Path) -> io::Result<()> {
    let ready = folder.join(READY);
    if !ready.exists() {
        return Ok(());
    }
    if ready.join(MANIFEST).exists() {
        let old = ours(folder).into_iter().map(|name| folder.join(name));
        old.filter(|path| path.symlink_metadata().is_ok()).try_for_each(fs::remove_file)?;
    }
    let mut names = entries(&ready)?;
    names.sort_by_key(|name| (name != Path::new(MANIFEST), name == Path::new(RESULTS)));
    names.iter().try_for_each(|name| fs::rename(ready.join(name), folder.join(name)))?;
    fs::remove_dir(ready)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into())).collect()
}

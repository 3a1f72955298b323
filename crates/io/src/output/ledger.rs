//! A hidden list, in each folder, of the tables and dictionaries that lexmap has written there.
//!
//! A file whose hash is listed holds nobody's work, whatever its format. Lines are only ever
//! appended, so writers need no lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};

use super::place::{destination, folder_of};

const LEDGER: &str = ".lexmap-written";
/// Marks a file that holds induced pairs in a format that cannot say so.
const GUESSES: &str = "guesses";

pub(super) fn hash(path: &Path) -> io::Result<String> {
    Ok(short(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize()))
}

pub(super) fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}

/// The ledger's path, and the file's name in it.
fn locate(path: &Path) -> (PathBuf, String) {
    let place = destination(path);
    let name = place.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string();
    (folder_of(&place).join(LEDGER), name)
}

/// The hash, the mark and the name of each write, oldest first.
fn lines(ledger: &Path) -> Vec<[String; 3]> {
    let fields = |line: &str| Vec::from_iter(line.split('\t').map(str::to_owned)).try_into().ok();
    fs::read_to_string(ledger).unwrap_or_default().lines().filter_map(fields).collect()
}

/// Fails if the path holds anything that lexmap has not written just so.
pub(super) fn check(path: &Path) -> Result<()> {
    if !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(());
    }
    let (ledger, name) = locate(path);
    let (lines, hash) = (lines(&ledger), hash(path).map_err(Error::reading(path))?);
    if lines.iter().any(|line| line[0] == hash) {
        return Ok(());
    }
    let fault = match lines.iter().any(|line| line[2] == name) {
        true => "this file has been changed since lexmap wrote it",
        false => "this file exists, and lexmap has no record of writing it",
    };
    Err(refusal(path, fault))
}

pub(super) fn refusal(path: &Path, fault: &str) -> Error {
    let remedy =
        "so it may hold somebody's work; choose another name, or add --force to replace it";
    Error::in_file(path, format!("{fault}, {remedy}"))
}

/// Notes that the content of `written` is about to be at `path`.
pub(super) fn record(path: &Path, written: &Path, has_guesses: bool) -> io::Result<()> {
    let ((ledger, name), mark) = (locate(path), if has_guesses { GUESSES } else { "" });
    let line = format!("{}\t{mark}\t{name}\n", hash(written)?);
    File::options().append(true).create(true).open(ledger)?.write_all(line.as_bytes())
}

/// Whether lexmap wrote unmarked guesses to this file, or to one of which it is a copy.
pub fn holds_guesses(path: &Path) -> bool {
    let (ledger, name) = locate(path);
    let lines = lines(&ledger);
    let mut guessed = lines.iter().filter(|line| line[1] == GUESSES).peekable();
    path.is_file()
        && guessed.peek().is_some()
        && (lines.iter().rfind(|line| line[2] == name).is_some_and(|line| line[1] == GUESSES)
            || hash(path).is_ok_and(|hash| guessed.any(|line| line[0] == hash)))
}

//! Where each of a sweep's runs is kept.

use std::path::{Path, PathBuf};

use crate::config::{Cell, Sweep};
use crate::experiment::folder;

/// Named after the cell's values, not its number, so that it survives a longer list.
pub(super) fn cell_folder(sweep: &Sweep, cell: &Cell) -> PathBuf {
    let labels = cell.labels.join(" ");
    let words = labels.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let words: Vec<&str> = words.map(|w| w.trim_matches('.')).filter(|w| !w.is_empty()).collect();
    let readable: String = words.join("-").chars().take(60).collect();
    let hash = blake3::hash(title(sweep, cell).as_bytes()).to_hex();
    Path::new(folder::CELLS).join(format!("{readable}_{}", &hash[..10]))
}

pub(super) fn title(sweep: &Sweep, cell: &Cell) -> String {
    let settings = sweep.keys.iter().zip(&cell.labels).filter(|(_, label)| !label.is_empty());
    settings.map(|(key, label)| format!("{key}={label}")).collect::<Vec<_>>().join(" ")
}

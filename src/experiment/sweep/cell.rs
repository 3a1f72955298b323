//! Where each of a sweep's runs is kept.

use crate::experiment::folder;
use crate::report::sweep_table::settings;

/// The way from the sweep's folder. It is named after the cell's values, not its number, so that
/// it survives a longer list.
pub(super) fn cell_folder(keys: &[String], labels: &[String]) -> String {
    let text = labels.join(" ");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let words: Vec<&str> = words.map(|w| w.trim_matches('.')).filter(|w| !w.is_empty()).collect();
    let readable: String = words.join("-").chars().take(60).collect();
    let hash = blake3::hash(settings(keys, labels).as_bytes()).to_hex();
    format!("{}/{readable}_{}", folder::CELLS, &hash[..10])
}

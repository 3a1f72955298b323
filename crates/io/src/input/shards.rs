//! A folder of Parquet files that together hold one table.

use std::fs;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::Repairs;
use lexmap_core::sorting::Arrange;

use super::Input;
use crate::paths::natural_order;

/// Partitions nest only a few folders deep, and a link may lead in a circle.
const MAX_DEPTH: usize = 8;

/// The `.parquet` files in and below a folder, with `part-2` before `part-10`. Spark's and
/// Arrow's own files begin with `_` or a dot, and are left out.
pub fn shards(folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with(['.', '_']) {
                continue;
            }
            if path.is_dir() {
                folders.extend((depth < MAX_DEPTH).then_some((path, depth + 1)));
            } else if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("parquet")) {
                found.push(path);
            }
        }
    }
    found.arrange_by_key(|path| natural_order(path));
    found
}

/// The hash of a file, or of the hashes of a folder's shards.
pub fn content_hash(path: &Path) -> Result<String> {
    let of_file = |path: &Path| {
        Ok::<_, Error>(Input::open(path)?.finish("", Repairs::default())?.hash.unwrap_or_default())
    };
    let shards = shards(path);
    if shards.is_empty() {
        return of_file(path);
    }
    let hashes = shards.iter().map(|shard| of_file(shard)).collect::<Result<String>>()?;
    Ok(format!("blake3:{}", blake3::hash(hashes.as_bytes())))
}

/// Fails for a table that keeps its deleted rows in the folder, where only its log tells them apart.
pub fn refuse_versioned(folder: &Path) -> Result<()> {
    let has_snapshots = || {
        let mut files = fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
        files.any(|file| file.file_name().to_string_lossy().ends_with(".metadata.json"))
    };
    let kind = match () {
        () if folder.join("_delta_log").is_dir() => "Delta",
        () if folder.join(".hoodie").is_dir() => "Hudi",
        () if has_snapshots() => "Iceberg",
        () => return Ok(()),
    };
    let message = format!(
        "this {kind} table keeps deleted and replaced rows among its files; export its current \
         rows as plain Parquet"
    );
    Err(Error::in_file(folder, message))
}

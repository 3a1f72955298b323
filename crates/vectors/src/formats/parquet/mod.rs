//! Parquet tables with a column of lists, in one file or a folder of shards.

mod columns;
mod notes;
mod partitions;
mod shard;
mod write;

pub(crate) use write::{rewrite, write};

use std::fs::File;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::foreign::without_panic;
use lexmap_core::progress::Task;
use parquet::file::reader::{FileReader, SerializedFileReader};
use shard::ParquetShard;

use crate::ReadOptions;
use crate::options::Naming;
use crate::rows::RowCollector;

/// Whether the footer names the writer that lexmap uses. A program that changes the table puts its own there.
pub(crate) fn is_own(path: &Path) -> bool {
    let writer = || {
        let reader = SerializedFileReader::new(File::open(path).ok()?).ok()?;
        Some(reader.metadata().file_metadata().created_by()?.starts_with("parquet-rs"))
    };
    without_panic(writer).flatten() == Some(true)
}

/// `open` gives each shard's file.
pub(crate) fn read(
    paths: &[PathBuf],
    mut open: impl FnMut(&Path) -> Result<File>,
    options: &ReadOptions,
    task: &Task,
) -> Result<RowCollector> {
    let (mut rows, mut dimension) = (None::<RowCollector>, None);
    let (mut opened, mut total) = (0, 0);
    for path in paths {
        if rows.as_ref().is_some_and(RowCollector::is_full) {
            break;
        }
        let shard = ParquetShard::open(open(path)?, path, options)?;
        (opened, total) = (opened + 1, total + shard.rows());
        let is_numbered = options.naming == Naming::Numbers || !shard.has_ids();
        if is_numbered && options.naming == Naming::Words {
            let message = "no column holds words or ids; add one or, to pair two tables row by \
                           row, set `dictionary.shared: rows`";
            return Err(Error::in_file(path, message));
        }
        if rows.as_ref().is_some_and(|rows| rows.is_numbered != is_numbered) {
            return Err(Error::in_file(path, "only some of the shards have ids; give all or none"));
        }
        let available = Some(shard.rows()).filter(|_| paths.len() == 1);
        for group in 0..shard.groups() {
            shard.read_group(group, &mut dimension, &mut |piece| {
                let rows = rows.get_or_insert_with(|| {
                    let mut rows = RowCollector::new(path, piece.vectors.ncols(), options);
                    (rows.available, rows.is_counted) = (available, true);
                    rows.is_numbered = is_numbered;
                    rows.columns = Some(shard.columns());
                    rows
                });
                rows.go_on_in(path);
                for (place, vector) in piece.vectors.outer_iter().enumerate() {
                    let id = match piece.ids.get(place) {
                        _ if rows.is_full() => break,
                        Some(Some(id)) => &id[..],
                        Some(None) if !is_numbered => {
                            let fault = "its id is null; give it one, or remove the row";
                            return Err(shard.at_row(piece.first_row + place, fault));
                        }
                        _ => &[],
                    };
                    rows.push_finite(id, vector.as_slice().unwrap_or_default())?;
                }
                task.advance(0).map(|()| !rows.is_full())
            })?;
        }
    }
    if let Some(rows) = rows.as_mut().filter(|_| opened == paths.len()) {
        rows.available = Some(total);
    }
    let empty = "the table has no rows; check the step that made it";
    rows.ok_or_else(|| Error::in_file(&paths[0], empty))
}

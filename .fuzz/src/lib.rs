//! What the fuzz targets share.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use lexmap::{Format, ReadOptions};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    // On the fuzzer's own thread, an input always takes the same path through the code.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = TempDir::new().unwrap();
    // For .npy matrices and floret tables.
    fs::write(folder.path().join("input.vocab"), "house\nStraße\n猫\n").unwrap();
    folder
});

/// The data as a file.
pub fn file(data: &[u8]) -> PathBuf {
    let path = FOLDER.path().join("input");
    fs::write(&path, data).unwrap();
    path
}

/// Reads the data in one format: whole, with every option set, and cut off where its last byte says.
pub fn read_vectors(data: &[u8], format: Format) {
    let (path, mut plain) = (file(data), ReadOptions::default());
    plain.format = Some(format);
    lexmap::fuzzing::vectors(&path, &plain);

    let mut others = plain.clone();
    (others.max_words, others.lowercase, others.subwords) = (Some(2), true, true);
    lexmap::fuzzing::vectors(&path, &others);

    let share = data.last().map_or(0, |&byte| usize::from(byte));
    lexmap::fuzzing::vectors(&file(&data[..data.len() * share / 256]), &plain);
}

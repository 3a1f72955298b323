//! What the fuzz targets share.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use lexmap::ReadOptions;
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

/// Reads the data as vectors, with the default options and with all the others.
pub fn read_vectors(data: &[u8]) {
    let (path, mut options) = (file(data), ReadOptions::default());
    lexmap::fuzzing::vectors(&path, &options);
    (options.max_words, options.lowercase, options.subwords) = (Some(2), true, true);
    lexmap::fuzzing::vectors(&path, &options);
}

//! What a path stands for, and the way from one to another.

use std::path::{Path, PathBuf};

/// The way from a folder to a file, with links and `..` resolved as far as they exist.
pub fn relative(folder: &Path, file: &Path) -> Option<PathBuf> {
    let real = |path: &Path| {
        let (base, real) =
            path.ancestors().find_map(|base| Some((base, base.canonicalize().ok()?)))?;
        Some(real.join(path.strip_prefix(base).ok()?))
    };
    let (folder, file) = (real(folder)?, real(file.parent()?)?.join(file.file_name()?));
    pathdiff::diff_paths(file, folder).filter(|way| way.is_relative())
}

/// The file that holds this path's content: itself, or the archive that it is in.
pub fn file_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|place| place.canonicalize().ok()).filter(|place| place.is_file())
}

/// Whether the path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The part of a file's name that tells its language, as `de` does in `cc.de.300.vec`.
pub fn language_of(path: &Path) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    file.split('.').filter(|part| !["wiki", "cc", ""].contains(part)).take(1).collect()
}

//! What a path stands for, and the way from one to another.

use std::path::{Component, Path, PathBuf};

/// The way from a folder to a file, with links and `..` resolved as far as they exist.
pub(crate) fn relative(folder: &Path, file: &Path) -> Option<PathBuf> {
    let real = |path: &Path| {
        let (base, real) =
            path.ancestors().find_map(|base| Some((base, base.canonicalize().ok()?)))?;
        Some(real.join(path.strip_prefix(base).ok()?))
    };
    let (folder, file) = (real(folder)?, real(file.parent()?)?.join(file.file_name()?));
    let common = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(common).map(|_| Component::ParentDir);
    (common > 0).then(|| up.chain(file.components().skip(common)).collect())
}

/// The file that holds this path's content: itself, or the archive that it is in.
pub(crate) fn file_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|place| place.canonicalize().ok()).filter(|place| place.is_file())
}

/// Whether the path stands for standard input or output.
pub(crate) fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

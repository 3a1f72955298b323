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
    let name = file.split('.').find(|part| !["wiki", "cc", ""].contains(part));
    let is_fasttexts = file.starts_with("wiki.") || file.starts_with("cc.");
    // Wikipedia's codes for Alemannic and Norman are Tosk Albanian and Narom in ISO 639.
    match name.unwrap_or_default() {
        "als" if is_fasttexts => "gsw",
        "nrm" if is_fasttexts => "nrf",
        name => name,
    }
    .to_owned()
}

/// The key that sorts `part-2` before `part-10`.
pub fn natural_order(path: &Path) -> Vec<(u8, usize, Vec<u8>)> {
    let name = path.as_os_str().as_encoded_bytes();
    let parts = name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    // Of two runs of digits, the longer is the larger number.
    let key = |part: &[u8]| {
        (if part[0].is_ascii_digit() { b'0' } else { part[0] }, part.len(), part.to_vec())
    };
    parts.map(key).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_fasttexts_files_have_wikipedias_codes() {
        let files = ["cc.de.300.vec.gz", "wiki.als.vec", "cc.nrm.300.bin", "als.vec"];
        assert_eq!(
            files.map(|file| super::language_of(file.as_ref())),
            ["de", "gsw", "nrf", "als"]
        );
    }
}

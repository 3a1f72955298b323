//! The file system calls that every way of writing shares.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// A link stays a link, and what it points to is replaced or made.
pub(super) fn destination(path: &Path) -> PathBuf {
    let target = || fs::read_link(path).map(|target| folder_of(path).join(target));
    fs::canonicalize(path).or_else(|_| target()).unwrap_or_else(|_| path.to_owned())
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn remove_if_present(path: &Path) -> io::Result<()> {
    unless_gone(fs::remove_file(path))
}

pub(super) fn unless_gone(result: io::Result<()>) -> io::Result<()> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Waits until the bytes are on the disk, where the file system can tell.
pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Network and FUSE file systems decline `fsync` with several different codes.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if [Some(libc::ENOTSUP), Some(libc::ENOTTY)].contains(&error.raw_os_error()) {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

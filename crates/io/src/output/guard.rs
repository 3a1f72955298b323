//! The checks that come before any work whose result is to be written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};

use super::place::{destination, folder_of};
use super::temporary::Temporary;
use crate::paths::{file_of, is_standard};

pub(super) fn check_file(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    if !is_standard(path) && path.is_dir() {
        return Err(Error::in_file(path, "this is a folder; name a file for the output"));
    }
    check_replaceable(path, inputs)?;
    check_writable(path, 0)
}

/// Fails if the path holds one of the inputs, or a file that is protected from writing.
pub(super) fn check_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(place) = file_of(path).filter(|_| !is_standard(path) && !is_stream(path)) else {
        return Ok(());
    };
    if inputs.iter().any(|input| file_of(input).as_ref() == Some(&place)) {
        let message = "writing here would replace one of the inputs; choose another name";
        return Err(Error::in_file(path, message));
    }
    // A rename asks only for the folder's permission, and root may open any file.
    let denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly())
        || File::options().append(true).open(path).is_err_and(denied)
    {
        let reason = io::Error::new(io::ErrorKind::PermissionDenied, "it is write-protected");
        return Err(Error::writing(path)(reason));
    }
    Ok(())
}

/// Fails if a file or folder of this size could not be written. Leaves nothing behind.
pub(super) fn check_writable(path: &Path, bytes_needed: u64) -> Result<()> {
    let failed = Error::writing(path);
    let folder = match fs::metadata(path) {
        _ if is_standard(path) || is_stream(path) => return Ok(()),
        Ok(metadata) if metadata.is_dir() => path.to_owned(),
        Ok(_) => folder_of(&destination(path)).to_owned(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => nearest_existing(path),
        Err(error) => return Err(failed(error)),
    };
    // Only a real write sees through access lists, quotas and read-only mounts.
    Temporary::file(&folder).and_then(|mut probe| probe.1.write_all(b"x")).map_err(&failed)?;
    match fs4::statvfs(&folder) {
        // Some network file systems report a size of nothing.
        Ok(disk) if disk.total_space() > 0 && disk.available_space() < bytes_needed => {
            let message = format!(
                "it needs about {:.1} MB, and the disk has {:.1} MB free",
                bytes_needed as f64 / 1e6,
                disk.available_space() as f64 / 1e6
            );
            Err(failed(io::Error::new(io::ErrorKind::StorageFull, message)))
        }
        _ => Ok(()),
    }
}

/// Whether the path is a device, a pipe or an open descriptor. The shell may have pointed a
/// descriptor at a regular file.
pub(super) fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

pub(super) fn nearest_existing(path: &Path) -> PathBuf {
    path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(".")).to_owned()
}

//! Writing files so that a failure never costs what was there before.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::paths::{file_of, is_standard};

/// Writes a whole file, or leaves the path as it was. Missing folders are made. `-` is standard
/// output.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if is_standard(path) {
        return write_buffered(io::stdout(), Path::new("standard output"), write);
    }
    let failed = Error::writing(path);
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) || is_descriptor(path) {
        // Renaming would replace the device or pipe instead of feeding it.
        let file = File::options().append(true).open(path).map_err(&failed)?;
        return write_buffered(&file, path, write);
    }
    // A link stays a link, and what it points to is replaced.
    let place = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = folder_of(&place);
    fs::create_dir_all(folder).map_err(&failed)?;
    let temporary = temporary_in(folder).map_err(&failed)?;
    if let Some(metadata) = existing {
        // Some file systems have no permissions to copy, which is no reason to fail.
        temporary.as_file().set_permissions(metadata.permissions()).ok();
    }
    write_buffered(temporary.as_file(), path, write)?;
    temporary.as_file().sync_all().map_err(&failed)?;
    temporary.persist(&place).map_err(|error| failed(error.error))?;
    Ok(())
}

/// Fails now if a file or folder of this size could not be written later. Leaves nothing behind.
pub(crate) fn check_writable(path: &Path, bytes_needed: u64) -> Result<()> {
    let failed = Error::writing(path);
    let folder = match fs::metadata(path) {
        _ if is_standard(path) || is_descriptor(path) => return Ok(()),
        Ok(metadata) if metadata.is_dir() => path.to_owned(),
        Ok(metadata) if !metadata.is_file() => return Ok(()),
        Ok(_) => folder_of(&fs::canonicalize(path).map_err(&failed)?).to_owned(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => nearest_existing(path),
        Err(error) => return Err(failed(error)),
    };
    // Only a real write sees through access lists, quotas and read-only mounts.
    temporary_in(&folder).and_then(|probe| probe.as_file().write_all(b"x")).map_err(&failed)?;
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

/// Fails if writing to `output` would replace one of the files that the work reads.
pub(crate) fn protect(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let place = file_of(output).filter(|_| !is_standard(output));
    if place.is_some() && inputs.iter().any(|input| file_of(input) == place) {
        let message = "writing here would replace one of the inputs; choose another name";
        return Err(Error::in_file(output, message));
    }
    Ok(())
}

/// These name an open descriptor, even when the shell has pointed it at a regular file.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
}

fn write_buffered(
    file: impl Write,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(256 << 10, file);
    write(&mut out)?;
    out.flush().map_err(Error::writing(path))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn nearest_existing(path: &Path) -> PathBuf {
    path.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(".")).to_owned()
}

/// Opened as any new file is, so that the umask decides who may read it.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".lexmap-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))
}

#[cfg(test)]
mod tests;

//! What is slow to make and safe to lose, kept between processes.
//!
//! An entry's name is a hash of all that its content depends on, so none is ever stale. Every
//! entry has a checksum, and one that is missing, damaged or cannot be written is made again.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::store::Store;
use lexmap_io::input::crc32;
use lexmap_io::output::Output;
use memmap2::Mmap;
use serde::Serialize;

/// The version of the entries' layout. It is part of every name, so no other version is ever read.
const FORMAT: u32 = 4;
const EXTENSION: &str = "lexmap-cache";
const DEFAULT_MEGABYTES: u64 = 4000;
const CHECKSUM_BYTES: usize = size_of::<u32>();

pub(crate) struct Cache {
    folder: Option<PathBuf>,
    max_bytes: u64,
    warned: AtomicBool,
}

/// The name of the entry that depends on exactly these things.
pub(crate) fn key(parts: &impl Serialize) -> String {
    let text = serde_json::to_vec(&(FORMAT, env!("CARGO_PKG_VERSION"), parts)).unwrap_or_default();
    blake3::hash(&text).to_hex()[..32].to_owned()
}

/// An entry's bytes, mapped into memory and checked.
pub(crate) struct Blob(Mmap);

impl Blob {
    pub fn bytes(&self) -> &[u8] {
        &self.0[..self.0.len() - CHECKSUM_BYTES]
    }
}

impl AsRef<[f32]> for Blob {
    fn as_ref(&self) -> &[f32] {
        bytemuck::try_cast_slice(self.bytes()).unwrap_or_default()
    }
}

impl Cache {
    pub fn from_environment() -> Self {
        let chosen = std::env::var_os("LEXMAP_CACHE").filter(|folder| !folder.is_empty());
        let folder = chosen.map(PathBuf::from).or_else(usual_folder);
        let megabytes = std::env::var("LEXMAP_CACHE_MB").ok().and_then(|text| text.parse().ok());
        let max_bytes = megabytes.unwrap_or(DEFAULT_MEGABYTES).saturating_mul(1_000_000);
        Self { folder: folder.filter(|_| max_bytes > 0), max_bytes, warned: AtomicBool::new(false) }
    }

    pub fn blob(&self, key: &str) -> Option<Blob> {
        let file = File::open(self.used(key)?).ok()?;
        // SAFETY: entries are only ever replaced by renaming, so a mapped file does not change.
        let map = unsafe { Mmap::map(&file) }.ok()?;
        let (content, stored) = map.split_last_chunk::<CHECKSUM_BYTES>()?;
        (checksum(key, content) == *stored).then_some(Blob(map))
    }

    pub fn put_blob(&self, key: &str, content: &[u8], progress: &dyn Progress) {
        self.write(key, &[content, &checksum(key, content)], progress);
    }

    pub fn store(&self, key: &str) -> Option<Store> {
        Store::read(&self.used(key)?, FORMAT).ok()
    }

    pub fn put_store(&self, key: &str, store: &Store, progress: &dyn Progress) {
        if let Ok(bytes) = store.to_bytes(FORMAT) {
            self.write(key, &[&bytes], progress);
        }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(key).with_extension(EXTENSION))
    }

    /// The path of an entry that exists. Its modification time becomes its time of last use.
    fn used(&self, key: &str) -> Option<PathBuf> {
        let path = self.path(key).filter(|path| path.is_file())?;
        let file = File::options().write(true).open(&path);
        file.and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(path)
    }

    fn write(&self, key: &str, parts: &[&[u8]], progress: &dyn Progress) {
        let size: u64 = parts.iter().map(|part| part.len() as u64).sum();
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else { return };
        let fault = if let Some(room) = self.max_bytes.checked_sub(size) {
            make_private(folder);
            shrink(folder, room);
            let written = Output::private(&path).and_then(|output| {
                let write =
                    |out: &mut dyn Write| parts.iter().try_for_each(|part| out.write_all(part));
                output.write(|out| write(out).map_err(output.failed()))
            });
            let Err(error) = written else { return };
            let reason = std::error::Error::source(&error).map(ToString::to_string);
            format!("cannot be written ({}); set LEXMAP_CACHE", reason.unwrap_or_default())
        } else {
            format!("is too small for {} MB; raise LEXMAP_CACHE_MB", size.div_ceil(1_000_000))
        };
        if !self.warned.swap(true, Ordering::Relaxed) {
            let folder = folder.display();
            progress.warn(&format!("the cache {folder} {fault} to make the next call faster"));
        }
    }
}

/// Entries hold vectors that may be nobody else's to read. A folder that the user chose and made is
/// left as it is, since it may have other uses.
fn make_private(folder: &Path) {
    #[cfg(unix)]
    if !folder.exists() || Some(folder) == usual_folder().as_deref() {
        use std::os::unix::fs::PermissionsExt;
        let restrict = |()| fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
        fs::create_dir_all(folder).and_then(restrict).ok();
    }
    #[cfg(not(unix))]
    fs::create_dir_all(folder).ok();
}

fn usual_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lexmap"))
}

fn checksum(key: &str, content: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32(key.as_bytes(), content).to_le_bytes()
}

/// Drops the least recently used entries until the rest fit. Other files are left alone.
fn shrink(folder: &Path, max_bytes: u64) {
    let mut entries = Vec::new();
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok((used, size)) = file.metadata().and_then(|m| Ok((m.modified()?, m.len()))) else {
            continue;
        };
        if file.path().extension().is_some_and(|extension| extension == EXTENSION) {
            entries.push((used, size, file.path()));
        }
    }
    entries.arrange();
    let mut total = 0;
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > max_bytes {
            fs::remove_file(path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use lexmap_core::progress::Silent;

    use super::*;

    #[test]
    fn drops_the_least_recently_used_entry_and_no_other_file() {
        let folder = tempfile::tempdir().unwrap();
        let cache =
            Cache { folder: Some(folder.path().into()), max_bytes: 250, warned: false.into() };
        fs::write(folder.path().join("notes.txt"), [0; 1000]).unwrap();
        for (key, age) in [("first", 20), ("second", 10)] {
            cache.put_blob(key, &[7; 100], &Silent);
            let file = File::options().write(true).open(cache.path(key).unwrap()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        assert_eq!(cache.blob("first").unwrap().bytes(), [7; 100]);
        cache.put_blob("third", &[8; 100], &Silent);

        let kept = ["first", "second", "third"].map(|key| cache.blob(key).is_some());
        assert_eq!(kept, [true, false, true]);
        assert!(folder.path().join("notes.txt").exists());
    }
}

//! The bytes as they are on disk, hashed as they pass.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lexmap_core::error::{Error, Result};

use super::stream::ByteStream;
use crate::paths::is_standard;

/// A shared handle: a decompressor owns one, and another is kept to finish the hash with.
#[derive(Clone)]
pub(super) struct Raw(Arc<Mutex<Hashed>>);

struct Hashed {
    source: ByteStream,
    hasher: blake3::Hasher,
}

impl Raw {
    /// Also gives the size, unless it is a pipe.
    pub fn open(path: &Path) -> Result<(Self, Option<u64>)> {
        let (source, size): (ByteStream, _) = if is_standard(path) {
            (Box::new(io::stdin()), None)
        } else if path.is_dir() {
            return Err(Error::in_file(path, "this is a folder; name a file inside it"));
        } else {
            let file = File::open(path).map_err(Error::reading(path))?;
            let metadata = file.metadata().map_err(Error::reading(path))?;
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        };
        Ok((Self(Arc::new(Mutex::new(Hashed { source, hasher: blake3::Hasher::new() }))), size))
    }

    pub fn position(&self) -> u64 {
        self.lock().hasher.count()
    }

    /// Reads to the end, and gives the hash of everything.
    pub fn finish(mut self) -> io::Result<blake3::Hash> {
        io::copy(&mut io::BufReader::with_capacity(256 << 10, &mut self), &mut io::sink())?;
        Ok(self.lock().hasher.finalize())
    }

    fn lock(&self) -> MutexGuard<'_, Hashed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Raw {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut raw = self.lock();
        let count = raw.source.read(out)?;
        raw.hasher.update(&out[..count]);
        Ok(count)
    }
}

//! An open input, with its packing undone and its bytes hashed as they pass.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read, Seek};
use std::mem;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_TABLE_LINES;
use lexmap_core::origin::{Origin, Repairs};

use super::archive;
use super::compression::Compression;
use super::raw::Raw;
use super::stream::{ByteStream, HEAD_BYTES};
use crate::paths::is_standard;

/// A `.gz` inside a `.zip` happens; more than that is an archive of itself.
pub(super) const MAX_LAYERS: usize = 3;

/// An open input. Reading it gives the content, whatever it was packed in.
pub struct Input {
    path: PathBuf,
    raw: Raw,
    /// The size on disk, which a pipe lacks.
    raw_size: Option<u64>,
    reported: u64,
    /// What has been undone, outermost first.
    layers: Vec<&'static str>,
    spreadsheet: bool,
    stream: ByteStream,
    buffer: Vec<u8>,
    consumed: usize,
}

impl Input {
    /// `-` is standard input, and `archive.zip/name` is one file of an archive.
    pub fn open(path: &Path) -> Result<Self> {
        let (file, member) = archive::split_path(path);
        let (raw, raw_size) = Raw::open(file)?;
        let mut input = Self {
            path: if is_standard(path) { "standard input".into() } else { path.to_owned() },
            stream: Box::new(raw.clone()),
            raw,
            raw_size,
            reported: 0,
            layers: Vec::new(),
            spreadsheet: false,
            buffer: Vec::new(),
            consumed: 0,
        };
        while input.unpack(member.as_deref())? {
            if input.layers.len() > MAX_LAYERS {
                return Err(input.error("it is compressed many times over; unpack it first"));
            }
        }
        Ok(input)
    }

    /// Undoes one layer of packing, if there is one.
    fn unpack(&mut self, member: Option<&str>) -> Result<bool> {
        let head = self.peek(HEAD_BYTES)?;
        if let Some(compression) = Compression::sniff(head) {
            let rest = mem::replace(&mut self.stream, Box::new(io::empty()));
            let packed = Cursor::new(mem::take(&mut self.buffer)).chain(rest);
            self.layers.push(compression.name());
            self.stream = compression.decoder(packed).map_err(|error| self.fault(error))?;
            return Ok(true);
        }
        if head.starts_with(archive::MAGIC) {
            let content = archive::open(self.seekable()?, member, &self.path)?;
            (self.stream, self.spreadsheet) = (content.stream, content.spreadsheet);
            (self.buffer, self.consumed) = (Vec::new(), 0);
            if !self.spreadsheet {
                self.layers.push("zip");
            }
            return Ok(!self.spreadsheet);
        }
        self.spreadsheet = head.starts_with(b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1");
        Ok(false)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size of the content, where that is known before reading it.
    pub fn size(&self) -> Option<u64> {
        self.raw_size.filter(|_| self.layers.is_empty())
    }

    /// The total that [`Self::steps`] adds up to, or 0 for a pipe.
    pub fn total_steps(&self) -> u64 {
        self.raw_size.unwrap_or(0)
    }

    /// Raw bytes read since the last call.
    pub fn steps(&mut self) -> u64 {
        let position = self.raw.position();
        position - mem::replace(&mut self.reported, position)
    }

    pub fn is_spreadsheet(&self) -> bool {
        self.spreadsheet
    }

    /// The next `bytes` bytes, or all that is left, without consuming them.
    pub fn peek(&mut self, bytes: usize) -> Result<&[u8]> {
        let missing = bytes.saturating_sub(self.buffer.len() - self.consumed);
        if missing > 0 {
            // Otherwise a reader that keeps looking ahead would keep all that it has read.
            self.buffer.drain(..mem::take(&mut self.consumed));
        }
        let read = self.stream.by_ref().take(missing as u64).read_to_end(&mut self.buffer);
        read.map_err(|error| self.fault(error))?;
        let ahead = &self.buffer[self.consumed..];
        Ok(&ahead[..ahead.len().min(bytes)])
    }

    /// The whole content, unless it is longer than `max_bytes` or has too many lines.
    pub fn read_all(&mut self, max_bytes: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut too_large = self.size().is_some_and(|size| size > max_bytes);
        if !too_large {
            let read = self.by_ref().take(max_bytes.saturating_add(1)).read_to_end(&mut bytes);
            too_large = read.map_err(|error| self.fault(error))? as u64 > max_bytes;
        }
        if too_large {
            return Err(self.error(format!(
                "it is larger than {max_bytes} bytes, the limit for this kind of file; \
                 check that it is the right file"
            )));
        }
        if memchr::memchr_iter(b'\n', &bytes).count() > MAX_TABLE_LINES {
            return Err(self.error(format!(
                "it has more lines than the limit of {MAX_TABLE_LINES}; check that it is the right file"
            )));
        }
        Ok(bytes)
    }

    /// The unread content as a file that can be sought and mapped: the input itself, or else a
    /// temporary copy.
    pub fn seekable(&mut self) -> Result<File> {
        if self.size().is_some() {
            return File::open(archive::split_path(&self.path).0).map_err(|e| self.fault(e));
        }
        let folder = std::env::temp_dir();
        let mut copy = tempfile::tempfile().map_err(Error::writing(&folder))?;
        loop {
            let bytes = self.peek(HEAD_BYTES)?;
            if bytes.is_empty() {
                copy.rewind().map_err(Error::writing(&folder))?;
                return Ok(copy);
            }
            io::Write::write_all(&mut copy, bytes).map_err(Error::writing(&folder))?;
            (self.buffer, self.consumed) = (Vec::new(), 0);
        }
    }

    /// Hashes whatever was not needed, and says where the data came from.
    pub fn finish(self, format: &str, repairs: Repairs) -> Result<Origin> {
        let hash = self.raw.finish().map_err(Error::reading(&self.path))?;
        let layers: String = self.layers.iter().rev().map(|name| format!(", {name}")).collect();
        Ok(Origin {
            format: format!("{format}{layers}"),
            hash: Some(format!("blake3:{hash}")),
            repairs: repairs.into_list(),
            ..Origin::default()
        })
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::in_file(&self.path, message)
    }

    /// Tells a file that was cut short or damaged from a failure of the system.
    pub fn fault(&self, error: io::Error) -> Error {
        let system = error.raw_os_error().is_some() || error.kind() == io::ErrorKind::OutOfMemory;
        match self.layers.last() {
            _ if error.kind() == io::ErrorKind::UnexpectedEof => truncated(&self.path),
            Some(name) if !system => self.error(format!(
                "its {name} data is damaged or truncated ({error}); download or copy it again"
            )),
            _ => Error::reading(&self.path)(error),
        }
    }
}

pub fn truncated(path: &Path) -> Error {
    Error::in_file(path, "the file is truncated: it ends too early; download or copy it again")
}

impl Read for Input {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.consumed == self.buffer.len() && out.len() >= HEAD_BYTES {
            return self.stream.read(out);
        }
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.buffer.len() {
            self.buffer.resize(HEAD_BYTES, 0);
            let read = self.stream.read(&mut self.buffer);
            self.buffer.truncate(*read.as_ref().unwrap_or(&0));
            self.consumed = 0;
            read?;
        }
        Ok(&self.buffer[self.consumed..])
    }

    fn consume(&mut self, bytes: usize) {
        self.consumed += bytes;
    }
}

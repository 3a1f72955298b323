//! The bytes of a download so far, with a note of which version of which URL they are from.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};

use crate::content::{Expected, Flaw, TextLines};
use crate::first_words::LineCount;

pub(crate) struct Partial<'a> {
    pub url: &'a str,
    pub path: PathBuf,
    pub size: u64,
    /// The value for `If-Range`. Without one, resuming could splice two versions of the file.
    pub validator: Option<String>,
    destination: &'a Path,
    note: PathBuf,
    file: File,
    /// Counts only if the file is to be cut.
    lines: Option<LineCount>,
}

impl<'a> Partial<'a> {
    /// Takes up what an earlier call left. The lock on it ends with this value.
    pub fn open(url: &'a str, destination: &'a Path, words: Option<usize>) -> Result<Self> {
        let [path, note] = [".part", ".part.json"].map(|end| {
            let mut name = destination.as_os_str().to_owned();
            name.push(end);
            PathBuf::from(name)
        });
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let mut file = file.map_err(Error::writing(&path))?;
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            let message = "another `lexmap download` is fetching this file; wait for it to end";
            return Err(Error::in_file(destination, message));
        }
        let mut lines = words.map(|words| LineCount::new(destination, words));
        let size = match &mut lines {
            Some(lines) => io::copy(&mut file, lines),
            None => file.seek(io::SeekFrom::End(0)),
        };
        let size = size.map_err(Error::reading(&path))?;
        let noted = fs::read(&note).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let validator =
            noted.and_then(|(from, value): (String, Option<String>)| value.filter(|_| from == url));
        Ok(Self { url, path, size, validator, destination, note, file, lines })
    }

    /// Whether all the words that are wanted have come.
    pub fn has_enough(&self) -> bool {
        self.lines.as_ref().is_some_and(LineCount::is_reached)
    }

    /// About how many bytes will be fetched of a file of this length, for a progress bar.
    pub fn expected_size(&self, length: Option<u64>) -> Option<u64> {
        let most = self.lines.as_ref().map_or(u64::MAX, LineCount::expected_size);
        length.map(|length| length.min(most))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(Error::writing(&self.path))?;
        self.size += bytes.len() as u64;
        self.lines.iter_mut().for_each(|lines| lines.add(bytes));
        Ok(())
    }

    pub fn restart(&mut self, validator: Option<String>) -> Result<()> {
        // The old bytes go first, so that the new note never vouches for them.
        let emptied = self.file.set_len(0).and_then(|()| self.file.rewind());
        emptied.map_err(Error::writing(&self.path))?;
        let note = serde_json::json!([self.url, validator]).to_string();
        fs::write(&self.note, note).map_err(Error::writing(&self.note))?;
        self.lines = self.lines.as_ref().map(|old| LineCount::new(self.destination, old.words));
        (self.size, self.validator) = (0, validator);
        Ok(())
    }

    /// What is wrong with the bytes as a finished file. Afterwards more can be appended.
    pub fn flaw(&mut self, content: Expected, may_be_cut: bool) -> Result<Option<Flaw>> {
        let name = self.destination;
        let flaw = content.check(TextLines::new(self.bytes()?, name), may_be_cut).err();
        self.file.seek(io::SeekFrom::End(0)).map_err(Error::reading(&self.path))?;
        Ok(flaw)
    }

    /// The bytes from their start.
    pub fn bytes(&mut self) -> Result<&File> {
        self.file.rewind().map_err(Error::reading(&self.path))?;
        Ok(&self.file)
    }

    /// Makes the bytes the finished file.
    pub fn keep(self) -> Result<()> {
        let moved = self.file.sync_all().and_then(|()| fs::rename(&self.path, self.destination));
        moved.map_err(Error::writing(self.destination))?;
        fs::remove_file(&self.note).ok();
        Ok(())
    }

    pub fn discard(self) {
        [&self.path, &self.note].into_iter().for_each(|path| drop(fs::remove_file(path)));
    }
}

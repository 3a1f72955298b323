//! The one way of writing files: never over an input or a protected file, and whole or not at all.

mod escape;
pub mod folder;
mod guard;
mod ledger;
mod place;
mod shards;
mod temporary;
#[cfg(test)]
mod tests;

pub use escape::{Escaping, escaped};
pub use ledger::holds_guesses;
pub use shards::StagedShards;
#[cfg(unix)]
pub use temporary::abandon_all;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use lexmap_core::error::{Error, Result};
use place::{destination, folder_of, remove_if_present, sync};
use tempfile::SpooledTempFile;
use temporary::Temporary;

use crate::paths::is_standard;

type Sendable<'a> = &'a mut (dyn Write + Send);

/// A place that has been checked for writing. `-` is standard output.
pub struct Output {
    path: PathBuf,
    inputs: Vec<PathBuf>,
    kind: Kind,
    has_guesses: AtomicBool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    /// A table or a dictionary, which people may edit.
    Editable {
        force: bool,
    },
    /// Only its owner may read it.
    Private,
}

/// A file that is written whole, and only has to take its place.
struct Staged {
    temporary: Temporary,
    place: PathBuf,
}

impl Output {
    /// Fails now if the path cannot be written later, or is one of the files that the work reads.
    pub fn new(path: &Path, inputs: Vec<PathBuf>) -> Result<Self> {
        guard::check_file(path, &inputs)?;
        Ok(Self { path: path.to_owned(), inputs, ..Self::standard() })
    }

    /// For a table or a dictionary. Unless `force` is set, it replaces only a file that lexmap wrote
    /// and that nobody has changed since.
    pub fn editable(path: &Path, inputs: Vec<PathBuf>, force: bool) -> Result<Self> {
        let output = Self { kind: Kind::Editable { force }, ..Self::new(path, inputs)? };
        output.spare_edits().map(|()| output)
    }

    /// For a file that only its owner may read.
    pub fn private(path: &Path) -> Result<Self> {
        Ok(Self { kind: Kind::Private, ..Self::new(path, Vec::new())? })
    }

    /// Notes that the file has induced pairs, where its format cannot say so.
    pub fn note_guesses(&self) {
        self.has_guesses.store(true, Ordering::Relaxed);
    }

    fn spare_edits(&self) -> Result<()> {
        let is_file = !is_standard(&self.path) && !guard::is_stream(&self.path);
        if is_file && self.kind == (Kind::Editable { force: false }) {
            ledger::check(&self.path)?;
        }
        Ok(())
    }

    pub fn standard() -> Self {
        Self { path: "-".into(), inputs: Vec::new(), kind: Kind::Plain, has_guesses: false.into() }
    }

    /// A side file of this output, which must spare the same inputs.
    pub fn beside(&self, path: &Path) -> Result<Self> {
        Self::new(path, self.inputs.clone())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails now if the disk has no room for this many bytes.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        guard::check_writable(&self.path, bytes)
    }

    /// For `map_err` on a failed write.
    pub fn failed(&self) -> impl Fn(io::Error) -> Error + '_ {
        Error::writing(if is_standard(&self.path) {
            Path::new("standard output")
        } else {
            &self.path
        })
    }

    /// Writes a whole file, or leaves the path as it was. Missing folders are made.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.write_sendable(|out| write(out))
    }

    /// As [`Self::write`], for an encoder that insists on `Send`.
    pub fn write_sendable(&self, write: impl FnOnce(Sendable) -> Result<()>) -> Result<()> {
        if is_standard(&self.path) {
            return self.feed(&io::stdout(), write);
        }
        if guard::is_stream(&self.path) {
            // Renaming would replace the device or pipe instead of feeding it.
            let file = File::options().append(true).open(&self.path).map_err(self.failed())?;
            return self.feed(&file, write);
        }
        let staged = self.stage(write)?;
        staged.temporary.rename(&staged.place).map_err(self.failed())
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        self.write(|out| out.write_all(bytes).map_err(self.failed()))
    }

    /// A nameless file for what must wait for its header. It is on the output's disk, since the
    /// system's temporary folder may be memory.
    pub fn spool(&self) -> SpooledTempFile {
        const IN_MEMORY_BYTES: usize = 4 << 20;
        let is_file = !is_standard(&self.path) && !guard::is_stream(&self.path);
        let folder = guard::nearest_existing(folder_of(&destination(&self.path)));
        tempfile::spooled_tempfile_in(
            IN_MEMORY_BYTES,
            if is_file { folder } else { std::env::temp_dir() },
        )
    }

    /// Writes a file, and the side file that `write` then gives, if any. The old file goes before
    /// the new side file comes, so that not even a crash leaves a pair that does not match.
    pub fn write_with_side_file<R: Read>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<Option<(Self, R)>>,
    ) -> Result<()> {
        let mut side = None;
        let write = |out: Sendable| write(out).map(|given| side = given);
        let copy = |side: &Self, mut content: R, out: Sendable| {
            io::copy(&mut content, out).map(drop).map_err(side.failed())
        };
        if is_standard(&self.path) || guard::is_stream(&self.path) {
            self.write_sendable(write)?;
            return side.map_or(Ok(()), |(side, content)| {
                side.write_sendable(|out| copy(&side, content, out))
            });
        }
        let main = self.stage(write)?;
        let Some((side, content)) = side else {
            return main.temporary.rename(&main.place).map_err(self.failed());
        };
        let list = side.stage(|out| copy(&side, content, out))?;
        let replaced = temporary::uninterrupted(|| {
            remove_if_present(&main.place)?;
            list.temporary.rename(&list.place)?;
            main.temporary.rename(&main.place)
        });
        replaced.map_err(self.failed())
    }

    fn stage(&self, write: impl FnOnce(Sendable) -> Result<()>) -> Result<Staged> {
        let place = destination(&self.path);
        let folder = folder_of(&place);
        fs::create_dir_all(folder).map_err(self.failed())?;
        let (temporary, file) = Temporary::file(folder).map_err(self.failed())?;
        if let Ok(metadata) = fs::metadata(&place) {
            // Some file systems have no permissions to copy, which is no reason to fail.
            file.set_permissions(metadata.permissions()).ok();
        }
        #[cfg(unix)]
        if self.kind == Kind::Private {
            use std::os::unix::fs::PermissionsExt;
            file.set_permissions(fs::Permissions::from_mode(0o600)).ok();
        }
        self.feed(&file, write)?;
        sync(&file).map_err(self.failed())?;
        if let Kind::Editable { .. } = self.kind {
            // Somebody may have saved the file while the work went on.
            self.spare_edits()?;
            // Without the note, the worst that follows is a refusal to replace this file.
            ledger::record(&place, temporary.path(), self.has_guesses.load(Ordering::Relaxed)).ok();
        }
        Ok(Staged { temporary, place })
    }

    /// Files and pipes get the exact bytes. A terminal would act on some of them.
    fn feed<'a, T: IsTerminal>(
        &self,
        file: &'a T,
        write: impl FnOnce(Sendable) -> Result<()>,
    ) -> Result<()>
    where
        &'a T: Write + Send,
    {
        let mut out = BufWriter::with_capacity(256 << 10, file);
        if file.is_terminal() { write(&mut Escaping(&mut out)) } else { write(&mut out) }?;
        out.flush().map_err(self.failed())
    }
}

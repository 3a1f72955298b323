//! The one way of writing files: never over an input or a protected file, and whole or not at all.

mod escape;
pub(crate) mod folder;
mod guard;
mod place;
mod temporary;
#[cfg(test)]
mod tests;

pub(crate) use escape::{Escaping, escaped};
pub(crate) use temporary::abandon_all;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::io::paths::is_standard;
use place::{destination, folder_of, remove_if_present, sync};
use temporary::Temporary;

/// A place that has been checked for writing. `-` is standard output.
pub(crate) struct Output {
    path: PathBuf,
    inputs: Vec<PathBuf>,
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
        Ok(Self { path: path.to_owned(), inputs })
    }

    pub fn standard() -> Self {
        Self { path: "-".into(), inputs: Vec::new() }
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

    /// Writes a file and the side file that it cannot be read without. The old file goes before
    /// the new side file comes, so that not even a crash leaves a pair that does not match.
    pub fn write_with_side_file(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
        side: &Self,
        side_bytes: &[u8],
    ) -> Result<()> {
        if guard::is_stream(&self.path) {
            return self.write(write).and_then(|()| side.write_bytes(side_bytes));
        }
        let main = self.stage(write)?;
        let list = side.stage(|out| out.write_all(side_bytes).map_err(side.failed()))?;
        let replaced = temporary::uninterrupted(|| {
            remove_if_present(&main.place)?;
            list.temporary.rename(&list.place)?;
            main.temporary.rename(&main.place)
        });
        replaced.map_err(self.failed())
    }

    fn stage(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Staged> {
        let place = destination(&self.path);
        let folder = folder_of(&place);
        fs::create_dir_all(folder).map_err(self.failed())?;
        let (temporary, file) = Temporary::file(folder).map_err(self.failed())?;
        if let Ok(metadata) = fs::metadata(&place) {
            // Some file systems have no permissions to copy, which is no reason to fail.
            file.set_permissions(metadata.permissions()).ok();
        }
        self.feed(&file, write)?;
        sync(&file).map_err(self.failed())?;
        Ok(Staged { temporary, place })
    }

    /// Files and pipes get the exact bytes. A terminal would act on some of them.
    fn feed<'a, T: IsTerminal>(
        &self,
        file: &'a T,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()>
    where
        &'a T: Write,
    {
        let mut out = BufWriter::with_capacity(256 << 10, file);
        if file.is_terminal() { write(&mut Escaping(&mut out)) } else { write(&mut out) }?;
        out.flush().map_err(self.failed())
    }
}

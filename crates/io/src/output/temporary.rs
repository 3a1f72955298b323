//! Files and folders that are still being written, and the ways in which they are cleared away.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

const PREFIX: &str = ".lexmap-";
const SUFFIX: &str = ".tmp";
/// A temporary this old was left by a process that had no chance to remove it.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// This process's temporaries, since a signal ends it without running any destructor.
static OPEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
/// Held for reading during steps that belong together, and for writing by the last clean-up.
static STEPS: RwLock<()> = RwLock::new(());

/// A uniquely named file or folder, which is removed on drop unless it has been renamed.
pub(super) struct Temporary(PathBuf);

impl Temporary {
    pub fn file(folder: &Path) -> io::Result<(Self, File)> {
        // Opened as any new file is, so that the umask decides who may read it.
        Self::make(folder, |path| File::create_new(path))
    }

    pub fn folder(parent: &Path) -> io::Result<Self> {
        Ok(Self::make(parent, |path| fs::create_dir(path))?.0)
    }

    fn make<T>(folder: &Path, create: fn(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        remove_abandoned(folder);
        let mut open = open();
        let made =
            tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create)?;
        let (made, path) = made.keep()?;
        open.push(path.clone());
        Ok((Self(path), made))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn rename(self, place: &Path) -> io::Result<()> {
        fs::rename(&self.0, place)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut open = open();
        remove(&self.0);
        open.retain(|path| *path != self.0);
    }
}

fn open() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes steps that an interrupt must not come between.
pub(super) fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let _taking = STEPS.read().unwrap_or_else(PoisonError::into_inner);
    steps()
}

/// Removes every temporary, and holds all writers back while `end` ends the process.
#[cfg(unix)]
pub fn abandon_all(end: impl FnOnce()) {
    let _steps = STEPS.write().unwrap_or_else(PoisonError::into_inner);
    let open = open();
    open.iter().for_each(|path| remove(path));
    end();
}

fn remove(path: &Path) {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path)).ok();
}

fn remove_abandoned(folder: &Path) {
    let is_temporary = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_temporary) && age() > Some(ABANDONED_AFTER) {
            remove(&entry.path());
        }
    }
}

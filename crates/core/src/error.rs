//! The one error type. Every message says where the fault is and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of any fallible call in lexmap.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused to read or write a file.
    #[error("cannot {action} {}: {source}{}", path.display(), io_remedy(source, *key))]
    #[non_exhaustive]
    Io {
        /// What was tried, as a verb: `read`, `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
        /// The config key that names the file, if one does. It only shapes the message.
        #[doc(hidden)]
        key: Option<&'static str>,
    },
    /// A file's content is wrong.
    #[error("{}: {message}", Place(path, *line))]
    #[non_exhaustive]
    Input {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, where the file has lines.
        line: Option<u64>,
        /// The fault and its remedy.
        message: String,
    },
    /// A setting or argument cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// A computation has no finite answer for these data and settings.
    #[error("{0}")]
    Numerical(String),
    /// [`Progress::cancelled`](crate::progress::Progress::cancelled) asked for a stop.
    #[error("interrupted")]
    Interrupted,
}

// These serve the other crates of lexmap, and are no part of its API.
#[doc(hidden)]
impl Error {
    /// For `map_err` on a failed read.
    pub fn reading(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |source| Self::Io { action: "read", path: path.to_owned(), source, key: None }
    }

    /// For `map_err` on a failed write.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |source| Self::Io { action: "write", path: path.to_owned(), source, key: None }
    }

    pub fn in_file(path: &Path, message: impl Into<String>) -> Self {
        Self::Input { path: path.to_owned(), line: None, message: message.into() }
    }

    pub fn at_line(path: &Path, line: impl Into<Option<u64>>, message: impl Into<String>) -> Self {
        Self::Input { path: path.to_owned(), line: line.into(), message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }
}

/// Fails with [`Error::Invalid`] and a formatted message unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::Invalid(format!($($message)+)));
        }
    }};
}
pub use crate::ensure;

/// A setting that no data could suit. Its key lets the config say where it was typed.
#[derive(Debug)]
pub struct BadSetting {
    pub key: String,
    pub message: String,
}

impl From<BadSetting> for Error {
    fn from(setting: BadSetting) -> Self {
        Self::Invalid(setting.message)
    }
}

/// Fails with a [`BadSetting`] unless the condition holds. The message is the key and a predicate.
#[macro_export]
macro_rules! require {
    ($condition:expr, $key:literal, $($predicate:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            let key = format_args!($key).to_string();
            let message = format!("`{key}` {}", format_args!($($predicate)+));
            return Err($crate::error::BadSetting { key, message }.into());
        }
    }};
}
pub use crate::require;

fn io_remedy(error: &io::Error, key: Option<&str>) -> String {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound => "; check the path",
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions or choose another place"
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; free some space or choose another disk"
        }
        _ => "",
    };
    key.map_or(remedy.to_owned(), |key| format!("{remedy} (`{key}`)"))
}

/// `path:line`, the form that editors and terminals turn into a link.
struct Place<'a>(&'a Path, Option<u64>);

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0.display())?;
        self.1.map_or(Ok(()), |line| write!(out, ":{line}"))
    }
}

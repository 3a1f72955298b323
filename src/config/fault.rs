//! A mistake at some key, before it is known whether a file or an argument holds that key.

use std::fmt::Display;

use lexmap_core::error::{BadSetting, Error};

/// The keys and list indices that lead to a value.
pub(super) type ConfigPath = Vec<String>;

pub(super) type Checked<T> = Result<T, Fault>;

pub(super) struct Fault {
    pub place: ConfigPath,
    pub message: String,
}

impl Fault {
    pub fn new(place: &[String], message: impl Into<String>) -> Self {
        Self { place: place.to_vec(), message: message.into() }
    }

    /// A message whose subject is the key.
    pub fn about(place: &[String], predicate: impl Display) -> Self {
        let keys = place.iter().filter(|key| key.parse::<usize>().is_err());
        let key = keys.map(String::as_str).collect::<Vec<_>>().join(".");
        Self::new(place, format!("`{key}` {predicate}"))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Invalid(fault.message)
    }
}

impl From<BadSetting> for Fault {
    fn from(BadSetting { key, message }: BadSetting) -> Self {
        Self { place: place(&key), message }
    }
}

/// The place of a dotted key. In `tune.mapping.lambda`, all after `tune` is one key.
pub(super) fn place(key: &str) -> ConfigPath {
    match key.split_once('.') {
        Some((block, key)) if is_opaque(block) => vec![block.to_owned(), key.to_owned()],
        _ => key.split('.').map(str::to_owned).collect(),
    }
}

pub(super) fn below(place: &[String], key: impl ToString) -> ConfigPath {
    place.iter().cloned().chain([key.to_string()]).collect()
}

/// These blocks are keyed by path, and their values are not settings yet.
pub(super) fn is_opaque(key: &str) -> bool {
    ["tune", "sweep", "recorded"].contains(&key)
}

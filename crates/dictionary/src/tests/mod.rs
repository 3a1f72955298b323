mod exports;
mod layouts;
mod lexicons;
mod matching;
mod other_tools;
mod reading;
mod sheets;
mod termbases;
mod truth;
mod wiktionaries;
mod workbooks;

use std::sync::Mutex;

use lexmap_core::progress::Progress;

use super::pairs::WordPair;
use super::*;

const CLEAN: [(&str, &str); 5] = [
    ("house", "Haus"),
    ("house", "Gebäude"),
    ("street", "Straße"),
    ("door", "Tür"),
    ("cat", "Katze"),
];

/// A line for each clean pair, with `S` and `T` standing for its words and `N` for its number.
fn table(pattern: &str) -> String {
    let line = |((source, target), number): (&(&str, &str), u32)| {
        let piece = |c: char| match c {
            'S' => (*source).to_owned(),
            'T' => (*target).to_owned(),
            'N' => number.to_string(),
            _ => c.to_string(),
        };
        pattern.chars().map(piece).collect::<String>()
    };
    CLEAN.iter().zip(0..).map(line).collect()
}

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}

impl Warnings {
    /// The one warning, or nothing.
    fn text(self) -> String {
        let warnings = self.0.into_inner().unwrap();
        assert!(warnings.len() <= 1, "one warning for a file, not {warnings:?}");
        warnings.concat()
    }
}

/// The pairs and the warning, or the error. `options` is YAML, as in a config.
fn read_with(bytes: impl AsRef<[u8]>, options: &str) -> Result<(Vec<WordPair>, String), String> {
    let folder = tempfile::TempDir::new().unwrap();
    let (path, warnings) = (folder.path().join("input"), Warnings::default());
    std::fs::write(&path, bytes).unwrap();
    let options = serde_yaml::from_str(&format!("{{{options}}}")).unwrap();
    let dictionary = Dictionary::read(&path, &options, &warnings).map_err(|e| e.to_string())?;
    Ok((dictionary.pairs, warnings.text()))
}

/// What `read` makes of a file with these bytes, or its error.
fn with_file<T>(
    bytes: impl AsRef<[u8]>,
    read: impl FnOnce(&std::path::Path) -> lexmap_core::error::Result<T>,
) -> Result<T, String> {
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|error| error.to_string())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Vec<WordPair> {
    read_with(bytes, "").unwrap().0
}

fn pairs(pairs: &[(&str, &str)]) -> Vec<WordPair> {
    pairs.iter().map(|&(source, target)| (source.to_owned(), target.to_owned())).collect()
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{message:?} lacks {part:?}");
    }
}

static NO_DETAILS: std::sync::LazyLock<lexmap_core::details::Details> =
    std::sync::LazyLock::new(Default::default);

fn heading(languages: [&str; 2]) -> Preamble<'_> {
    Preamble { languages, has_details: false, book: None }
}

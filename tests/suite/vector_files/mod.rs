//! Vector files as people bring them, through the public API.

mod binary;
mod lists;
mod packing;
mod tables;
mod text;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use lexmap::{Embeddings, Progress, ReadOptions};
use tempfile::TempDir;

/// The words and vectors of the fixtures that gensim and NumPy wrote.
const CLEAN: &str = "3 4\nhouse 0.5 -1.25 2 0\nStraße 0.125 3 -4 0.75\n猫 -8 0.25 1 6\n";

#[derive(Default)]
struct Warnings(Mutex<Vec<String>>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push(message.to_owned());
    }
}

#[derive(Debug, PartialEq)]
struct Read {
    words: Vec<String>,
    values: Vec<f32>,
    /// Empty if there was none.
    warning: String,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats").join(name)
}

fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

fn read_path(path: &Path, options: &ReadOptions) -> Result<Read, String> {
    let warnings = Warnings::default();
    let space = Embeddings::read(path, options, &warnings).map_err(|error| error.to_string())?;
    let warnings = warnings.0.into_inner().unwrap();
    assert!(warnings.len() <= 1, "one warning for a file, not {warnings:?}");
    Ok(Read {
        words: space.words().map(str::to_owned).collect(),
        values: space.vectors().iter().copied().collect(),
        warning: warnings.concat(),
    })
}

/// The file's name says nothing of its format.
fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Read, String> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("input");
    fs::write(&path, bytes).unwrap();
    read_path(&path, options)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Read {
    read_with(bytes, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, &ReadOptions::default()).unwrap_err()
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{message:?} lacks {part:?}");
    }
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{found:?} is not {expected:?}");
}

/// A headed file of several megabytes, which is read in many blocks.
fn large_text() -> String {
    let row = |row: usize| {
        let number = |column: usize| format!(" {:.4}", ((row * 40 + column) as f32).sin());
        format!("word{row}{}\n", (0..40).map(number).collect::<String>())
    };
    format!("12000 40\n{}", (0..12_000).map(row).collect::<String>())
}

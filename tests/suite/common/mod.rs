//! A scratch folder with two small spaces in it, and the real binary to run there.

pub mod demo;

use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, Output};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::TempDir;

pub const WORDS: usize = 400;
pub const DIMENSION: usize = 12;
/// Three lines. `Scratch::config` adds to it.
pub const BASE: &str = "\
source: en.vec
target: de.vec
dictionary: { train: train.tsv, test: test.tsv }
";

pub struct Scratch(TempDir);

/// What a call printed.
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Scratch {
    /// `enN` translates to `deN`. Words 0 to 199 are in train.tsv, 200 to 299 in dev.tsv and the
    /// rest in test.tsv; all.tsv has them all. exp.yaml has [`BASE`].
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("en.vec", space("en", DIMENSION, 0, 0.0));
        // Two rows change places, since pairs that all join row i to row i get a warning.
        let target = space("de", DIMENSION, 5, 0.8);
        let mut lines: Vec<&str> = target.split_inclusive('\n').collect();
        lines.swap(11, 12);
        scratch.write("de.vec", lines.concat());
        for (name, words) in
            [("train", 0..200), ("dev", 200..300), ("test", 300..WORDS), ("all", 0..WORDS)]
        {
            scratch.write(&format!("{name}.tsv"), pairs(words));
        }
        scratch.config("");
        scratch
    }

    /// Writes exp.yaml, which saves to runs/exp. Unless `more` says otherwise, its map is the quickest.
    pub fn config(&self, more: &str) {
        let mapping = if more.contains("mapping") { "" } else { "mapping: linear\n" };
        let end = if more.is_empty() || more.ends_with('\n') { "" } else { "\n" };
        self.write("exp.yaml", format!("{BASE}{more}{end}{mapping}"));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The arguments are split at spaces. The cache is the folder's own, never the user's.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lexmap"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("LEXMAP_CACHE", self.path("cache")).env_remove("LEXMAP_CACHE_MB");
        command
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Printed {
        finish(&mut self.command(arguments), 0)
    }

    /// Expects exit status 1, and each of the phrases on standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &str, phrases: &[&str]) -> Printed {
        let printed = finish(&mut self.command(arguments), 1);
        assert_says(&printed.err, phrases);
        printed
    }

    /// What a call prints with `--json`.
    #[track_caller]
    pub fn results(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).out).unwrap()
    }
}

#[track_caller]
pub fn finish(command: &mut Command, expected: i32) -> Printed {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{out}\n{err}");
    Printed { out, err }
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn precision(results: &Value) -> f64 {
    results["test"]["precision_at"]["1"].as_f64().unwrap()
}

pub fn pairs(words: Range<usize>) -> String {
    words.map(|word| format!("en{word}\tde{word}\n")).collect()
}

/// Every space holds the same points, with its axes shifted by `turn` and uniform noise added.
pub fn space(prefix: &str, dimension: usize, turn: usize, noise: f64) -> String {
    let [mut points, mut jitter] = [0, 1 + turn as u64].map(ChaCha8Rng::seed_from_u64);
    let mut text = format!("{WORDS} {dimension}\n");
    for word in 0..WORDS {
        let point: [f64; DIMENSION] = std::array::from_fn(|_| points.random_range(-1.0..1.0));
        text += &format!("{prefix}{word}");
        for axis in 0..dimension {
            let value = point[(axis + turn) % DIMENSION] + noise * jitter.random_range(-1.0..1.0);
            text += &format!(" {value:.4}");
        }
        text += "\n";
    }
    text
}

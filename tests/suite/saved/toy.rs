//! Small made-up languages in a scratch folder. Word `n` of each means the same.

use std::collections::HashMap;
use std::fs::File;
use std::ops::{Deref, Range};

use lexmap::ndarray::Array2;
use lexmap::{Embeddings, ReadOptions, Silent};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::{Printed, Scratch};
pub use crate::common::{assert_says, finish};

pub const WORDS: usize = 600;
/// The first words are the seed, and the next as many the test.
pub const SEEDS: usize = 200;
pub const DIMENSION: usize = 12;

pub type Row = HashMap<String, String>;

/// A scratch folder with toy languages in it.
pub struct Toy(Scratch);

impl Deref for Toy {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

/// Spelled so that the letters do not give the translation away.
pub fn word(language: &str, number: usize) -> String {
    let step = language.bytes().map(usize::from).sum::<usize>();
    format!("{language}{:03}", (number + 1) * step % 997)
}

fn random(seed: u64) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Array2::from_shape_simple_fn((WORDS, DIMENSION), || rng.random_range(-1.0..1.0))
}

/// The common meanings with noise, an offset, and the axes turned by `turn` places.
pub fn vectors(turn: usize, noise: f32) -> Array2<f32> {
    let noisy = random(0) + random(turn as u64 + 1) * noise + 0.2;
    Array2::from_shape_fn(noisy.dim(), |(row, column)| noisy[(row, (column + turn) % DIMENSION)])
}

impl Toy {
    /// `en` and `de` with a config between them, noisy enough that some translations are wrong.
    pub fn new() -> Self {
        let toy = Self(Scratch::new());
        toy.language("en.vec", "en", vectors(0, 0.0));
        toy.language("de.vec", "de", vectors(1, 0.6));
        toy.dictionary("train.tsv", ["en", "de"], 0..SEEDS);
        toy.dictionary("test.tsv", ["en", "de"], SEEDS..2 * SEEDS);
        let config = "source: en.vec\ntarget: de.vec\noutput: run\nmapping: linear\n\
                      dictionary: { train: train.tsv, test: test.tsv }\n";
        toy.write("config.yaml", config);
        toy
    }

    /// With `run/` made by these further arguments.
    pub fn trained(arguments: &str) -> Self {
        let toy = Self::new();
        toy.ok(&format!("run config.yaml {arguments}"));
        toy
    }

    pub fn language(&self, file: &str, language: &str, vectors: Array2<f32>) {
        let words = (0..vectors.nrows()).map(|number| word(language, number)).collect();
        Embeddings::new(words, vectors).unwrap().write(self.path(file)).unwrap();
    }

    pub fn dictionary(&self, file: &str, [from, to]: [&str; 2], numbers: Range<usize>) {
        let line = |number| format!("{}\t{}\n", word(from, number), word(to, number));
        self.write(file, numbers.map(line).collect::<String>());
    }

    /// Fills a TSV sheet in as a reviewer who knows the right answers would.
    pub fn answer(&self, sheet: &str) -> Vec<Row> {
        let right: HashMap<_, _> = (0..WORDS).map(|n| (word("en", n), word("de", n))).collect();
        let rows = rows(&self.read(sheet));
        let line = |row: &Row| {
            let (source, target) = (&row["source"], &row["target"]);
            let answer = if right[source] == *target {
                "yes\t".into()
            } else {
                format!("no\t{}", right[source])
            };
            format!("{source}\t{target}\t{answer}\t{}\n", row["aim"])
        };
        let lines: String = rows.iter().map(line).collect();
        self.write(sheet, format!("source\ttarget\tverdict\tcorrection\taim\n{lines}"));
        rows
    }

    /// Each candidate of one English word, as `target origin`.
    pub fn entry(&self, number: usize, flags: &str) -> Vec<String> {
        let rows = self.ok(&format!("translate run {} {flags}", word("en", number))).rows();
        rows.iter().map(|row| format!("{} {}", row["target"], row["origin"])).collect()
    }

    pub fn embeddings(&self, name: &str) -> Embeddings {
        Embeddings::read(self.path(name), &ReadOptions::default(), &Silent).unwrap()
    }

    pub fn results(&self) -> Value {
        self.json("run/results.json")
    }

    pub fn piped(&self, line: &str, input: &str) -> Printed {
        self.write("input", input);
        finish(self.command(line).stdin(File::open(self.path("input")).unwrap()), 0)
    }

    /// The error of a call that must fail before it prints any result.
    pub fn fails(&self, line: &str) -> String {
        let printed = finish(&mut self.command(line), 1);
        assert_eq!(printed.out, "");
        printed.err
    }
}

impl Printed {
    pub fn rows(&self) -> Vec<Row> {
        rows(&self.out)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn rows(tsv: &str) -> Vec<Row> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>());
    let header = lines.next().unwrap();
    let row = |cells: Vec<String>| {
        assert_eq!(cells.len(), header.len());
        header.iter().cloned().zip(cells).collect()
    };
    lines.map(row).collect()
}

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// The share of rows that pair two words of the same meaning.
pub fn precision(rows: &[Row], [from, to]: [&str; 2]) -> f64 {
    let right: HashMap<_, _> = (0..WORDS).map(|n| (word(from, n), word(to, n))).collect();
    let hits = rows.iter().filter(|row| right[&row["source"]] == row["target"]);
    hits.count() as f64 / rows.len() as f64
}

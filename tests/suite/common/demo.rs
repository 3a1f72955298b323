//! The demo's real vectors.

use std::path::Path;

use lexmap::ndarray::Array2;
use lexmap::{Embeddings, ReadOptions, Silent};
use serde_json::Value;

use super::Scratch;

pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");

pub fn demo_space(language: &str) -> (Vec<String>, Array2<f32>) {
    let path = Path::new(DATA).join(format!("{language}.vec.gz"));
    let space = Embeddings::read(path, &ReadOptions::default(), &Silent).unwrap();
    (space.words().map(String::from).collect(), space.vectors().to_owned())
}

pub fn save(scratch: &Scratch, name: &str, words: Vec<String>, vectors: Array2<f32>) {
    Embeddings::new(words, vectors).unwrap().write(scratch.path(name)).unwrap();
}

/// The demo, cut down to be quick. The two sides differ in dimension.
pub fn demo() -> Scratch {
    let scratch = Scratch::new();
    let config = format!(
        "source: {{ path: {DATA}/en.vec.gz, max_words: 1500, normalize: [unit, pca: 80, unit] }}\n\
         target: {{ path: {DATA}/de.vec.gz, max_words: 2000, normalize: [unit, pca: 64, unit] }}\n\
         dictionary: {{ path: {DATA}/en-de.tsv, split: {{ test: 0.4 }} }}\n\
         mapping: auto\n"
    );
    scratch.write("demo.yaml", config);
    scratch
}

pub fn number(results: &Value, pointer: &str) -> f64 {
    results.pointer(pointer).and_then(Value::as_f64).unwrap()
}

/// The demo's dictionary.
pub fn demo_pairs() -> Vec<[String; 2]> {
    let text = std::fs::read_to_string(Path::new(DATA).join("en-de.tsv")).unwrap();
    text.lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(en, de)| [en.into(), de.into()])
        .collect()
}

//! What the targets in `.fuzz/` call. It exists only in their builds.

use std::path::Path;

use lexmap_core::progress::Silent;
use lexmap_dictionary::{Dictionary, TableOptions};
use lexmap_vectors::Embeddings;

use crate::{Config, ReadOptions};

/// Reads a vector file and, if that works, checks what every caller relies on.
pub fn vectors(path: &Path, options: &ReadOptions) {
    let Ok(space) = Embeddings::read(path, options, &Silent) else { return };
    assert_eq!(space.words().len(), space.vectors.nrows());
    assert!(space.vectors.iter().all(|value| value.is_finite()));
    assert!(space.words().zip(0..).all(|(word, row)| space.vocabulary.row(word) == Some(row)));
    let unknown = space.subwords.as_ref().and_then(|subwords| subwords.vector("größer"));
    assert!(unknown.is_none_or(|vector| vector.len() == space.vectors.ncols()));
}

/// Reads a dictionary and, if that works, checks what every caller relies on.
pub fn dictionary(path: &Path) {
    let Ok(dictionary) = Dictionary::read(path, &TableOptions::default(), &Silent) else { return };
    assert!(dictionary.pairs.iter().all(|pair| !pair.0.is_empty() && !pair.1.is_empty()));
}

/// Plans a config in each way it can be run. A plan must read back from its own YAML.
pub fn config(text: &str) {
    let Ok(config) = Config::parse(text, "/") else { return };
    let _ = (config.sweep(), config.languages());
    let Ok(saved) = config.plan().and_then(|plan| plan.to_yaml()) else { return };
    let again = Config::parse(&saved, "/").and_then(|config| config.plan()?.to_yaml());
    assert_eq!(again.map_err(|error| error.to_string()), Ok(saved));
}

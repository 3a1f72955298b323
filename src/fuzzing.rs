//! What the targets in `.fuzz/` call. It exists only in their builds.

use std::path::Path;

use crate::dictionary::{Dictionary, TableOptions};
use crate::{Embeddings, ReadOptions, Silent};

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

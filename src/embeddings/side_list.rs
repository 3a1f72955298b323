//! Writing a matrix's word list without harming another matrix that goes by the same name.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Embeddings, ReadOptions, word_list};
use crate::error::{Error, Result};
use crate::io::output::Output;
use crate::progress::Silent;

/// The text of a list, a word on each line.
pub(super) fn text(words: impl Iterator<Item = impl AsRef<str>>) -> String {
    let text: String = words.map(|word| format!("{}\n", word.as_ref())).collect();
    // Reading drops one byte order mark, so a first word that begins with one needs two.
    if text.starts_with('\u{FEFF}') { format!("\u{FEFF}{text}") } else { text }
}

/// Where this list is to be written for `matrix`, or `None` if it is there already.
pub(super) fn output(matrix: &Output, text: &str) -> Result<Option<Output>> {
    let path = word_list::usual_path(matrix.path());
    let is_same = |list: &Path| fs::read(list).is_ok_and(|old| old == text.as_bytes());
    if is_same(&path) {
        return Ok(None);
    }
    let refuse = |reason: String| {
        let matrix = matrix.path().display();
        let message = format!("the words of {matrix} would go here, {reason}; choose another name");
        Err(Error::in_file(&path, message))
    };
    let has_other_words =
        |other: &PathBuf| word_list::find(other, true).is_some_and(|l| !is_same(&l));
    if let Some(other) = namesakes(matrix.path(), &path).find(has_other_words) {
        return refuse(format!("and would replace those of {}", other.display()));
    }
    let output = matrix.beside(&path)?;
    if path.exists() && !is_list_of(&path, matrix.path()) {
        return refuse("and would replace a file that is not its word list".into());
    }
    Ok(Some(output))
}

/// The other matrices that look for their words in this list first.
fn namesakes<'a>(matrix: &'a Path, list: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
    let compressed = |kind| ["", ".gz", ".bz2", ".xz", ".zst"].map(|end| format!("{kind}{end}"));
    let names = ["npy", "floret"].into_iter().flat_map(compressed);
    names
        .map(|end| list.with_extension(end))
        .filter(move |other| other != matrix && other.is_file())
}

fn is_list_of(list: &Path, matrix: &Path) -> bool {
    let options =
        ReadOptions { max_words: Some(1), words: Some(list.into()), ..ReadOptions::default() };
    matrix.is_file() && Embeddings::read(matrix, &options, &Silent).is_ok()
}

/// The files that reading these vectors may open: themselves and their word list.
pub(crate) fn files_read(vectors: &Path, words: Option<&Path>) -> Vec<PathBuf> {
    let is_npy = vectors.to_string_lossy().contains(".npy");
    let list = words.map(Path::to_owned).or_else(|| word_list::find(vectors, is_npy));
    [vectors.to_owned()].into_iter().chain(list).collect()
}

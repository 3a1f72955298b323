//! Writing a matrix's word list without harming another matrix that goes by the same name.

use std::fs::File;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Silent;
use lexmap_io::output::Output;

use crate::word_list;
use crate::{Embeddings, ReadOptions};

/// Where the list with this hash is to be written for `matrix`, or `None` if it is there already.
pub(crate) fn output(matrix: &Output, hash: blake3::Hash) -> Result<Option<Output>> {
    let path = word_list::usual_path(matrix.path());
    let is_same = |list: &Path| {
        let old = File::open(list)
            .and_then(|old| Ok(blake3::Hasher::new().update_reader(old)?.finalize()));
        old.is_ok_and(|old| old == hash)
    };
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
    let names = ["npy", "floret", "safetensors"].into_iter().flat_map(compressed);
    names
        .map(|end| list.with_extension(end))
        .filter(move |other| other != matrix && other.is_file())
}

fn is_list_of(list: &Path, matrix: &Path) -> bool {
    let options =
        ReadOptions { max_words: Some(1), words: Some(list.into()), ..ReadOptions::default() };
    matrix.is_file() && Embeddings::read(matrix, &options, &Silent).is_ok()
}

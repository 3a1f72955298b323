//! The list of words that goes with a format which has none of its own.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::input::{Compression, Foreign, Input, Repairs};
use crate::limits::MAX_TABLE_BYTES;
use crate::output::write_atomically;

/// The first is the one that is written.
const EXTENSIONS: [&str; 5] = ["vocab", "words", "vocab.txt", "words.txt", "txt"];

fn beside(vectors: &Path, extension: &str) -> PathBuf {
    match Compression::from_path(vectors) {
        Some(_) => vectors.with_extension("").with_extension(extension),
        None => vectors.with_extension(extension),
    }
}

/// Where the list is written, and looked for first.
pub(super) fn usual_path(vectors: &Path) -> PathBuf {
    beside(vectors, EXTENSIONS[0])
}

/// A list that is named after the vector file. `loosely` also takes names that other files may
/// have, which is safe only where the number of words can be checked.
pub(crate) fn find(vectors: &Path, loosely: bool) -> Option<PathBuf> {
    let named = EXTENSIONS.iter().map(|extension| beside(vectors, extension));
    let general = ["vocab.txt", "words.txt"].map(|name| vectors.with_file_name(name));
    let count = if loosely { usize::MAX } else { EXTENSIONS.len() - 1 };
    named.chain(general).take(count).find(|path| path != vectors && path.is_file())
}

pub(super) struct WordList {
    /// One for each line, as bytes, so that words are kept and mended as in any vector file.
    pub words: Vec<Vec<u8>>,
    pub hash: Option<String>,
}

pub(super) fn read(path: &Path) -> Result<WordList> {
    let mut input = Input::open(path)?;
    Foreign::refuse(&mut input)?;
    let mut bytes = input.read_all(MAX_TABLE_BYTES)?;
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&bytes) {
        bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
    }
    let lines = bytes.split(|&byte| byte == b'\n');
    let mut words: Vec<Vec<u8>> =
        lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line).to_vec()).collect();
    while words.pop_if(|word| word.is_empty()).is_some() {}
    Ok(WordList { words, hash: input.finish("text", Repairs::default())?.hash })
}

pub(super) fn write(vectors: &Path, words: impl Iterator<Item = impl AsRef<str>>) -> Result<()> {
    let path = usual_path(vectors);
    write_atomically(&path, |out| {
        for (row, word) in words.enumerate() {
            // Reading drops one byte order mark, so a first word that begins with one needs two.
            let mark =
                if row == 0 && word.as_ref().starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
            writeln!(out, "{mark}{}", word.as_ref()).map_err(Error::writing(&path))?;
        }
        Ok(())
    })
}

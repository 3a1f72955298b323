//! How to read a vector file.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::format::Format;
use crate::error::Result;
use crate::io::input::encoding_named;

/// How to read a vector file. The default reads every word as it is.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's format. By default its content tells.
    pub format: Option<Format>,
    /// Keep only this many words, from the top of the file.
    pub max_words: Option<usize>,
    /// Put every word in lower case. Of words that then agree, the first stays.
    pub lowercase: bool,
    /// Keep a subword model's n-grams, to make vectors for unknown words.
    pub subwords: bool,
    /// The words of a matrix or a floret table, one a line. For a `.npy` matrix or a floret table
    /// the list is by default looked for beside the file.
    pub words: Option<PathBuf>,
    /// The encoding of the words in text, word2vec binary or a word list, such as `windows-1252`
    /// or `gbk`. By default they must be UTF-8.
    pub encoding: Option<String>,
}

impl ReadOptions {
    pub(super) fn named_encoding(&self) -> Result<Option<&'static Encoding>> {
        self.encoding.as_deref().map(|name| encoding_named("encoding", name)).transpose()
    }
}

//! How to read a vector file.

use std::path::PathBuf;

use encoding_rs::Encoding;
use lexmap_core::error::Result;
use lexmap_io::input::encoding_named;

use crate::batch::Outlet;
use crate::format::Format;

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
    /// The tensor to read from a safetensors file that has several matrices.
    pub tensor: Option<String>,
    /// The column of a Parquet table that holds the vectors, if several could.
    pub vector_column: Option<String>,
    /// The column of a Parquet table that holds the words or ids. By default it is the one with
    /// such a name, or else the first of text or whole numbers.
    pub id_column: Option<String>,
    #[doc(hidden)]
    pub naming: Naming,
    /// Keep a row whose word has come before, or is blank.
    #[doc(hidden)]
    pub every_row: bool,
    /// Takes the rows as they are read, so that they need not be held.
    pub(crate) outlet: Option<Outlet>,
}

/// Where the rows' words come from.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Naming {
    /// The file or its list must have them.
    #[default]
    Words,
    /// A matrix may lack them, and its rows then go by their numbers.
    WordsIfAny,
    /// The rows go by their numbers, from 0, whatever words the file has.
    Numbers,
}

impl ReadOptions {
    pub(crate) fn named_encoding(&self) -> Result<Option<&'static Encoding>> {
        self.encoding.as_deref().map(|name| encoding_named("encoding", name)).transpose()
    }
}

//! `lexmap inspect`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::terminal::Context;
use crate::embeddings::{Embeddings, Format, ReadOptions};
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  lexmap inspect data/en.vec.gz
  lexmap inspect matrix.npy --words words.txt --json";

/// Describe a vector file: format, size, norms, repeats and odd words
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Inspect {
    /// Vectors in any format, compressed or not; - for standard input
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub(super) struct Reading {
    /// The input's format: text, glove, word2vec_binary, fasttext, floret, finalfusion or npy
    /// [default: told by its content]
    #[arg(long)]
    format: Option<Format>,
    /// Read only the first N words
    #[arg(long, value_name = "N")]
    max_words: Option<NonZeroUsize>,
    /// Put every word in lower case; of words that then agree, the first stays
    #[arg(long)]
    lowercase: bool,
    /// The word list of a matrix or a floret table [default: found beside a .npy or floret file]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// The encoding of the words, such as windows-1252 or gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl Reading {
    pub fn options(self) -> ReadOptions {
        let Self { format, max_words, lowercase, words, encoding } = self;
        let max_words = max_words.map(NonZeroUsize::get);
        ReadOptions { format, max_words, lowercase, words, encoding, subwords: false }
    }
}

impl Inspect {
    pub fn run(self, context: &Context) -> Result<()> {
        let found = Embeddings::inspect(&self.file, &self.reading.options(), context.progress())?;
        match context.json {
            true => context.print_json(&found),
            false => context.print(|out| write!(out, "{found}")),
        }
    }
}

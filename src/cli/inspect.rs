//! `lexmap inspect`

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;
use lexmap_dictionary::{Column, Dictionary, TableOptions, is_dictionary};
use lexmap_io::input::{Input, shards};
use lexmap_vectors::{Embeddings, Format, ReadOptions};
use serde::Serialize;

use super::terminal::Context;

const EXAMPLES: &str = "\
Examples:
  lexmap inspect data/en.vec.gz
  lexmap inspect matrix.npy --words words.txt --json
  lexmap inspect seeds.tsv
  lexmap inspect kaikki-English.jsonl.gz --columns en,fi";

/// The flags that only vectors have.
const FOR_VECTORS: [&str; 4] = ["format", "max_words", "lowercase", "words"];

/// Describe a vector file or a dictionary: format, size, repairs and a sample
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct InspectCommand {
    /// Vectors or a dictionary in any format, compressed or not; - for standard input
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// A dictionary's two columns, by number, name or language code, as in 2,1 or en,fi
    #[arg(long, value_name = "A,B", value_parser = columns, conflicts_with_all = FOR_VECTORS)]
    columns: Option<[Column; 2]>,
    /// The sheet of a dictionary in a workbook [default: the first visible one with a table]
    #[arg(long, value_name = "NAME", conflicts_with_all = FOR_VECTORS)]
    sheet: Option<String>,
}

pub(super) fn columns(text: &str) -> Result<[Column; 2], &'static str> {
    let column =
        |name: &str| name.parse().map_or_else(|_| Column::Name(name.into()), Column::Number);
    let names = text.split_once(',').ok_or("give two columns, as in 2,1 or en,fi")?;
    Ok([column(names.0.trim()), column(names.1.trim())])
}

#[derive(Args)]
pub(super) struct Reading {
    /// The input's format: text, glove, word2vec_binary, fasttext, floret, finalfusion, npy,
    /// safetensors or parquet [default: told by its content]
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
    /// The matrix to read from a safetensors file [default: its only one]
    #[arg(long, value_name = "NAME")]
    tensor: Option<String>,
    /// The column of a Parquet table that holds the vectors [default: its only list of floats]
    #[arg(long, value_name = "NAME")]
    vector_column: Option<String>,
    /// The column of a Parquet table that holds the words or ids [default: told by its name]
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
}

impl Reading {
    pub fn options(self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.format = self.format;
        options.max_words = self.max_words.map(NonZeroUsize::get);
        options.lowercase = self.lowercase;
        options.words = self.words;
        options.encoding = self.encoding;
        options.tensor = self.tensor;
        options.vector_column = self.vector_column;
        options.id_column = self.id_column;
        options
    }
}

impl InspectCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { file, reading, columns, sheet } = self;
        let says_dictionary = columns.is_some() || sheet.is_some();
        let says_vectors = reading.format.is_some()
            || reading.max_words.is_some()
            || reading.lowercase
            || reading.words.is_some();
        if !shards(&file).is_empty() {
            let space = Embeddings::read(&file, &reading.options(), context.progress())?;
            return show(&space.describe(), context);
        }
        // A pipe can be read only once, so the input that was peeked at is handed on.
        let mut input = Input::open(&file)?;
        if says_dictionary || (!says_vectors && is_dictionary(&mut input)?) {
            let encoding = reading.encoding;
            let options = TableOptions { columns, sheet, encoding, ..TableOptions::default() };
            return show(&Dictionary::inspect(input, &options, context.progress())?, context);
        }
        show(&Embeddings::inspect(input, &reading.options(), context.progress())?, context)
    }
}

fn show(found: &(impl Serialize + Display), context: &Context) -> Result<()> {
    match context.json {
        true => context.print_json(found),
        false => context.print(|out| write!(out, "{found}")),
    }
}

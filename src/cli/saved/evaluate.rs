//! `lexmap evaluate`

use std::path::PathBuf;

use serde::Deserialize;

use super::Context;
use crate::embeddings::{Match, ReadOptions};
use crate::error::Result;
use crate::evaluation::Evaluation;
use crate::experiment::aligned::{self, AlignedFiles};
use crate::report::table;
use crate::search::Retrieval;

const EXAMPLES: &str = "\
Examples:
  lexmap evaluate en.mapped.vec de.mapped.vec test.tsv
  lexmap evaluate en.align.vec de.align.vec en-de.txt --retrieval csls --max-words 200000";

/// Score two spaces that are aligned already
///
/// The vectors are taken as they are, with no normalisation and no map. --json has the shape of a
/// run's results.json.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// The vectors to translate from
    source: PathBuf,
    /// The vectors to translate into
    target: PathBuf,
    /// The test pairs
    dictionary: PathBuf,
    /// cosine, csls, euclidean or inverted_softmax; or in full, "{method: csls, neighbors: 5}"
    #[arg(long, value_name = "M", default_value = "cosine", value_parser = retrieval)]
    retrieval: Retrieval,
    /// The cut-offs of precision and reciprocal rank
    #[arg(short, value_name = "N,..", value_delimiter = ',', value_parser = super::count)]
    #[arg(default_values_t = Evaluation::default().k)]
    k: Vec<usize>,
    /// The cosine thresholds of the table
    #[arg(long, value_name = "T,..", value_delimiter = ',', value_parser = super::cosine)]
    #[arg(default_values_t = Evaluation::default().thresholds, allow_hyphen_values = true)]
    thresholds: Vec<f64>,
    /// Read only the first N words of each space [default: all]
    #[arg(long, value_name = "N", value_parser = super::count)]
    max_words: Option<usize>,
    /// Put the vectors' words in lower case; of words that then agree, the first stays
    #[arg(long)]
    lowercase: bool,
    /// The encoding of the vectors' words, such as windows-1252 or gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How dictionary words are looked up: lenient or exact
    #[arg(long = "match", value_name = "HOW", default_value = "lenient", value_parser = matching)]
    matching: Match,
    /// Seeds the bootstrap intervals
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn retrieval(text: &str) -> Result<Retrieval, String> {
    match text.contains(':') {
        true => serde_yaml::from_str(text).map_err(|error| error.to_string()),
        false => Retrieval::deserialize(serde_json::json!({ "method": text }))
            .map_err(|error| error.to_string()),
    }
}

fn matching(text: &str) -> Result<Match, serde_json::Error> {
    Match::deserialize(serde_json::Value::from(text))
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { source, target, dictionary, retrieval, k, thresholds, matching, seed, .. } =
            self;
        let Self { max_words, lowercase, encoding, .. } = self;
        let read = ReadOptions { max_words, lowercase, encoding, ..ReadOptions::default() };
        let evaluation = Evaluation { k, thresholds };
        let job = AlignedFiles {
            source,
            target,
            dictionary,
            read,
            matching,
            retrieval,
            evaluation,
            seed,
        };
        let record = aligned::evaluate(&job, context.progress())?;
        match context.json {
            true => context.print_json(&record),
            false => context.print(|out| table::write(&record, out)),
        }
    }
}

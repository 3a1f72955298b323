//! `lexmap evaluate` and `lexmap score`, which test other systems.

use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;
use lexmap_core::vocabulary::Match;
use lexmap_evaluation::{Evaluation, ResultsFile};
use lexmap_search::Retrieval;
use lexmap_vectors::ReadOptions;
use serde::Deserialize;

use super::saved::{cosine, count};
use super::terminal::{Context, shown};
use crate::experiment::aligned::{self, AlignedFiles};
use crate::experiment::outside::Test;
use crate::experiment::predictions::{self, Missing};
use crate::report::table;

const EVALUATE_EXAMPLES: &str = "\
Examples:
  lexmap evaluate en.mapped.vec de.mapped.vec test.tsv --out runs/vecmap
  lexmap evaluate en.align.vec de.align.vec en-de.txt --retrieval csls --max-words 200000";

const SCORE_EXAMPLES: &str = "\
Example:
  lexmap score predictions.tsv test.tsv --out runs/other
  lexmap compare runs/other runs/demo";

/// Score two spaces that are aligned already
///
/// The vectors are taken as they are, with no normalisation and no map. --json has the shape of a
/// run's results.json.
#[derive(Args)]
#[command(after_help = EVALUATE_EXAMPLES)]
pub(super) struct EvaluateCommand {
    /// The vectors to translate from
    source: PathBuf,
    /// The vectors to translate into
    target: PathBuf,
    #[command(flatten)]
    test: TestArgs,
    /// cosine, csls, euclidean or inverted_softmax; or in full, "{method: csls, neighbors: 5}"
    #[arg(long, value_name = "M", default_value = "cosine", value_parser = retrieval)]
    retrieval: Retrieval,
    /// The cosine thresholds of the table
    #[arg(long, value_name = "T,..", value_delimiter = ',', value_parser = cosine)]
    #[arg(default_values_t = Evaluation::default().thresholds, allow_hyphen_values = true)]
    thresholds: Vec<f64>,
    /// Read only the first N words of each space [default: all]
    #[arg(long, value_name = "N", value_parser = count)]
    max_words: Option<usize>,
    /// Put the vectors' words in lower case; of words that then agree, the first stays
    #[arg(long)]
    lowercase: bool,
    /// The encoding of the vectors' words, such as windows-1252 or gbk [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

/// Score the translations that another system has listed
///
/// --json has the shape of a run's results.json.
#[derive(Args)]
#[command(after_help = SCORE_EXAMPLES)]
pub(super) struct ScoreCommand {
    /// A source word and one translation on each row, with each word's best translation first
    /// unless a column is called `rank` or `score`
    predictions: PathBuf,
    #[command(flatten)]
    test: TestArgs,
    /// How a test word without a prediction is counted
    #[arg(long, value_enum, value_name = "HOW", default_value = "uncovered")]
    missing: Missing,
}

#[derive(Args)]
struct TestArgs {
    /// The test pairs
    dictionary: PathBuf,
    /// Save the results in this folder, for `compare` and `table --add`
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The cut-offs of precision and reciprocal rank
    #[arg(short, value_name = "N,..", value_delimiter = ',', value_parser = count)]
    #[arg(default_values_t = Evaluation::default().k)]
    k: Vec<usize>,
    /// Score classes of words too: a source word and its class on each row
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// How dictionary words are looked up: lenient or exact
    #[arg(long = "match", value_name = "HOW", default_value = "lenient", value_parser = matching)]
    matching: Match,
    /// Seeds the resampling for the interval of MRR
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

impl TestArgs {
    fn with(self, thresholds: Vec<f64>, context: &Context) -> Test {
        let Self { dictionary, out, k, groups, matching, seed } = self;
        Test {
            dictionary,
            matching,
            evaluation: Evaluation { k, thresholds, groups },
            seed,
            out,
            force: context.force,
        }
    }
}

impl EvaluateCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { source, target, retrieval, max_words, lowercase, encoding, .. } = self;
        let mut read = ReadOptions::default();
        read.max_words = max_words;
        read.lowercase = lowercase;
        read.encoding = encoding;

        let (job, test) = (
            AlignedFiles { source, target, read, retrieval },
            self.test.with(self.thresholds, context),
        );
        report(&aligned::evaluate(&job, &test, context.progress())?, &test, context)
    }
}

impl ScoreCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let test = self.test.with(Vec::new(), context);
        let record =
            predictions::score(&self.predictions, self.missing, &test, context.progress())?;
        report(&record, &test, context)
    }
}

fn report(record: &ResultsFile, test: &Test, context: &Context) -> Result<()> {
    match context.json {
        true => context.print_json(record)?,
        false => context.print(|out| table::write(record, out))?,
    }
    test.out.iter().for_each(|out| context.note(&format!("Saved the results in {}", shown(out))));
    Ok(())
}

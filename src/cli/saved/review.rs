//! `lexmap review`

use lexmap_saved::review;
use std::path::PathBuf;

use lexmap_core::error::Result;
use lexmap_io::paths::is_standard;
use lexmap_saved::{Aim, ReviewOptions};
use serde_json::json;

use super::{Context, CutArgs, FilterArgs, ReviewArgs, RunArgs, read_words};

const EXAMPLES: &str = "\
Examples:
  lexmap review runs/demo --words 1000 -o round-1.xlsx
  lexmap review runs/demo --words 1000 -n 100 -o round-1.html
  lexmap review runs/demo --aim gaps --precision 0.8 -n 50 -o gaps.html
  lexmap review runs/demo --aim proof --precision 0.8 -k 2 -o proof.xlsx";

/// Write a sheet of entries for a speaker to judge
///
/// The speaker writes yes, no or drop (for no headword) under `verdict`, and right translations under `correction`. Give the
/// sheet back with --reviews, or under `dictionary.reviews` in the config. Choose the words as you
/// will for `induce`, so that the sample measures that dictionary.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct ReviewCommand {
    #[command(flatten)]
    run: RunArgs,
    /// The sheet: .tsv, .csv, .xlsx, or .html for a page that needs no tools
    #[arg(short, long, value_name = "SHEET")]
    output: PathBuf,
    /// How many entries
    #[arg(short, value_name = "N", default_value_t = ReviewOptions::default().n, value_parser = super::count)]
    n: usize,
    /// Choose among the first N words outside the seed [default: all]
    #[arg(long, value_name = "N", value_parser = super::count)]
    words: Option<usize>,
    /// Choose among this file's words instead, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// What the review is for
    #[arg(long, value_enum, default_value = "measure")]
    aim: AimName,
    /// Ask about this many translations of each word
    #[arg(short, value_name = "N", default_value_t = 1, value_parser = super::count)]
    k: usize,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    reviews: ReviewArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Another seed draws another sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum AimName {
    /// A random sample, from which precision can be estimated without bias
    Measure,
    /// The commonest words that the filters leave without an entry
    Gaps,
    /// The induced entries that the filters keep, least sure first
    Proof,
}

impl ReviewCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let (mut run, progress) = (self.run.open(context)?, context.progress());
        self.reviews.add_to(&mut run, progress)?;
        let mut options = ReviewOptions::default();
        options.n = self.n;
        options.aim = match self.aim {
            AimName::Measure => Aim::Measure,
            AimName::Gaps => Aim::Gaps,
            AimName::Proof => Aim::Proof,
        };
        options.k = self.k;
        CutArgs {
            threshold: options.threshold,
            precision: options.precision,
            best: options.best,
            min_confidence: options.min_confidence,
            mutual: options.mutual,
            one_to_one: options.one_to_one,
        } = self.cut;
        options.words = self.words;
        options.list = self.list.as_deref().map(read_words).transpose()?;
        options.targets = self.filter.targets()?;
        options.exclude = self.filter.exclude()?;
        options.letters_only = self.filter.letters_only;
        options.seed = self.seed;

        let inputs = self.filter.inputs(&self.list, &self.reviews);
        let output = run.output(Some(&self.output), inputs)?;
        let entries = review(&mut run.saved, &options, &output, progress)?;
        if context.json && !is_standard(&self.output) {
            return context.print_json(&json!({ "entries": entries }));
        }
        let whole = self.words.is_none() && self.list.is_none() && self.aim == AimName::Measure;
        let from =
            if whole { ", drawn from the whole vocabulary (--words N narrows it)" } else { "" };
        context.note(&format!("Wrote {entries} entries to {}{from}", self.output.display()));
        Ok(())
    }
}

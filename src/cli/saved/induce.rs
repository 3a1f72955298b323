//! `lexmap induce`

use lexmap_learn::space::Side;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use lexmap_core::error::{Result, ensure};
use lexmap_dictionary::ExportFormat;
use lexmap_evaluation::MeasuredPrecision;
use lexmap_saved::{InduceOptions, Induced, export_format, induction, write_pairs};

use super::{Context, FilterArgs, ReviewArgs, RunArgs, output_file, read_words};

const EXAMPLES: &str = "\
Examples:
  lexmap induce runs/demo --words 1000 > dictionary.tsv
  lexmap induce runs/demo --precision 0.8 -o dictionary.csv
  lexmap induce runs/demo --reviews round-1.xlsx --precision 0.9 --with-known -o dictionary.lift
  lexmap induce runs/demo --list terms.txt -k 3 -o glossary.tbx
  lexmap induce runs/demo --mutual --one-to-one --format muse";

/// Make a dictionary for the source words outside the seed
///
/// Prints TSV: source, rank, target, cosine, score, confidence, origin. `lexmap review` has a sample
/// judged, and --reviews then measures the precision.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct InduceCommand {
    #[command(flatten)]
    run: RunArgs,
    /// Only the first N words [default: all]
    #[arg(long, value_name = "N", value_parser = super::count)]
    words: Option<usize>,
    /// Translate this file's words instead, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Candidates for each word
    #[arg(short, value_name = "N", default_value_t = 1, value_parser = super::count)]
    k: usize,
    /// Keep only pairs whose cosine is above this
    #[arg(long, value_name = "T", value_parser = super::cosine, allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Keep as many pairs as are expected to have this share of right ones, such as 0.9
    #[arg(long, value_name = "P", value_parser = share, conflicts_with = "threshold")]
    precision: Option<f64>,
    /// Keep only the N surest induced pairs
    #[arg(long, value_name = "N", value_parser = super::count)]
    best: Option<usize>,
    /// Keep only induced pairs that have at least this confidence
    #[arg(long, value_name = "C", value_parser = probability)]
    min_confidence: Option<f64>,
    /// Give the whole dictionary: the seeds and accepted pairs, and then the induced ones
    #[arg(long)]
    with_known: bool,
    #[command(flatten)]
    reviews: ReviewArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Keep a pair only if the source is also among the target's -k best
    #[arg(long)]
    mutual: bool,
    /// Use each word of either language once, best pairs first
    #[arg(long)]
    one_to_one: bool,
    /// Fill the confidence column, calibrating it if the run has none
    #[arg(long)]
    confidence: bool,
    /// Translate from the target language into the source language
    #[arg(long)]
    reverse: bool,
    /// Write to this file; its extension picks the format (.txt is muse)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// tsv, jsonl, muse, csv or xlsx (for spreadsheets), tbx, lift or tei
    #[arg(long)]
    format: Option<ExportFormat>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let is_share = |value: &f64| *value > 0.0 && *value <= 1.0;
    text.parse().ok().filter(is_share).ok_or("give a share above 0 and at most 1, such as 0.9")
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or("give a number from 0 to 1, such as 0.8")
}

impl InduceCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let (file, progress) = (output_file(&self.output), context.progress());
        let format = self.format.map_or_else(|| export_format(file), Ok)?;
        let is_shown = file.is_none() && io::stdout().is_terminal();
        ensure!(format != ExportFormat::Xlsx || !is_shown, "a workbook is no text; add -o FILE");
        let mut run = self.run.open()?;
        self.reviews.add_to(&mut run, progress)?;
        let output = run.output(file, self.filter.inputs(&self.list, &self.reviews))?;
        let Self { precision, mutual, confidence, reverse, .. } = self;
        let mut options = InduceOptions::default();
        options.words = self.words;
        options.list = self.list.as_deref().map(read_words).transpose()?;
        options.k = self.k;
        options.threshold = self.threshold;
        options.precision = precision;
        options.mutual = mutual;
        options.one_to_one = self.one_to_one;
        options.confidence = confidence;
        options.reverse = reverse;
        options.best = self.best;
        options.min_confidence = self.min_confidence;
        options.targets = self.filter.targets()?;
        options.exclude = self.filter.exclude()?;
        options.letters_only = self.filter.letters_only;
        options.with_known = self.with_known;

        if run.saved.must_calibrate(reverse, confidence || options.needs_confidence(), progress)?
            || (mutual && run.saved.must_calibrate(!reverse, false, progress)?)
        {
            context.note("calibrating confidence, once for this run");
        }
        if context.json && file.is_none() {
            ensure!(
                self.format.is_none(),
                "--json and --format both shape the output; add -o FILE"
            );
            return context.print_json(&run.induce(&options, progress)?);
        }

        let names = run.saved.languages.names(Side::translating(reverse));
        format.check_languages(&names, progress);
        let induction = induction(&mut run.saved, &options, progress)?;
        let mut summary = Induced::default();
        write_pairs(&output, format, &names, |write| {
            induction.stream(write, progress).map(|all| summary = all)
        })?;
        if context.json {
            return context.print_json(&summary);
        }
        context.note(&describe(&summary, precision));
        Ok(())
    }
}

fn describe(summary: &Induced, precision: Option<f64>) -> String {
    let Induced { kept, known, words, .. } = *summary;
    let mut text = format!("kept {} pairs for {words} words", kept - known);
    if known > 0 {
        text += &format!(", beside {known} seeds and accepted pairs");
    }
    match (summary.estimated_precision, &summary.basis, precision) {
        (Some(estimate), Some(basis), _) => {
            text += &format!("; estimated precision {estimate:.3}, calibrated on {basis}");
        }
        (None, Some(basis), Some(wanted)) => {
            text += &format!(": none has a confidence of {wanted}, calibrated on {basis}");
        }
        _ => {}
    }
    if let Some(MeasuredPrecision { estimate, low, high, reviewed, .. }) =
        summary.measured_precision
    {
        text += &format!(
            "\nmeasured precision {estimate:.3} (95% interval {low:.3} to {high:.3}), from {reviewed} \
             verdicts on such pairs"
        );
    }
    text
}

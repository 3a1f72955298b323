//! `lexmap induce`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use lexmap_core::error::{Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_dictionary::ExportFormat;
use lexmap_evaluation::{MeasuredPart, MeasuredPrecision};
use lexmap_saved::{InduceOptions, Induced, induction};

use super::{Context, CutArgs, FilterArgs, ReviewArgs, RunArgs, output_file, read_words};

const EXAMPLES: &str = "\
Examples:
  lexmap induce runs/demo --words 1000 > dictionary.tsv
  lexmap induce runs/demo --precision 0.8 -o dictionary.csv
  lexmap induce runs/demo --reviews round-1.xlsx --precision 0.9 --with-known -o dictionary.lift
  lexmap induce runs/demo --entries --precision 0.8 -o book.xlsx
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
    #[command(flatten)]
    cut: CutArgs,
    /// Write the book: known and induced entries in alphabetical order, as a sheet for --reviews
    #[arg(long)]
    entries: bool,
    /// Sentences of the run's text for each pair [default: 1 with --entries, and otherwise 0]
    #[arg(long, value_name = "N")]
    examples: Option<usize>,
    /// Give the whole dictionary: the seeds and accepted pairs, and then the induced ones
    #[arg(long)]
    with_known: bool,
    #[command(flatten)]
    reviews: ReviewArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// Fill the confidence column, calibrating it if the run has none
    #[arg(long)]
    confidence: bool,
    /// Translate from the target language into the source language
    #[arg(long)]
    reverse: bool,
    /// Write to this file; its extension picks the format (.txt is muse)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// tsv, jsonl, muse, csv or xlsx (for spreadsheets), html (with --entries), tbx, lift or tei
    #[arg(long)]
    format: Option<ExportFormat>,
}

impl InduceCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let (file, progress) = (output_file(&self.output), context.progress());
        let format = self.format.map_or_else(|| ExportFormat::of_file(file), Ok)?;
        let is_shown = file.is_none() && io::stdout().is_terminal();
        ensure!(format != ExportFormat::Xlsx || !is_shown, "a workbook is no text; add -o FILE");
        let mut run = self.run.open(context)?;
        self.reviews.add_to(&mut run, progress)?;
        let output = run.output(file, self.filter.inputs(&self.list, &self.reviews))?;
        let Self { cut: CutArgs { precision, mutual, .. }, confidence, reverse, .. } = self;
        let mut options = InduceOptions::default();
        options.words = self.words;
        options.list = self.list.as_deref().map(read_words).transpose()?;
        options.k = self.k;
        options.threshold = self.cut.threshold;
        options.precision = precision;
        options.mutual = mutual;
        options.one_to_one = self.cut.one_to_one;
        options.confidence = confidence;
        options.reverse = reverse;
        options.best = self.cut.best;
        options.min_confidence = self.cut.min_confidence;
        options.targets = self.filter.targets()?;
        options.exclude = self.filter.exclude()?;
        options.letters_only = self.filter.letters_only;
        options.with_known = self.with_known;
        options.entries = self.entries;
        options.examples = self.examples;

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

        let induction = induction(&mut run.saved, &options, progress)?;
        let layout = induction.layout();
        format.check_languages(&layout.languages, progress);
        format.check_rows(induction.least_pairs()).map_err(output.failed())?;
        let mut summary = Induced::default();
        layout.write(&output, format, |write| {
            induction.stream(write, progress).map(|all| summary = all)
        })?;
        if context.json {
            return context.print_json(&summary);
        }
        context.note(&describe(&summary, precision));
        if !summary.left_out.is_empty() && (self.entries || options.list.is_none()) {
            context.note(&describe_gaps(&summary, options.list.is_some() && self.entries));
        }
        Ok(())
    }
}

fn describe_gaps(
    Induced { left_out, common_left_out, words, .. }: &Induced,
    has_blanks: bool,
) -> String {
    let first = Vec::from_iter(left_out.iter().take(5).map(|word| quoted(word))).join(", ");
    let what = match has_blanks {
        true => format!("{} of the words have a blank to fill", left_out.len()),
        false => format!(
            "the cut leaves out {} words, and {common_left_out} of the {} commonest",
            left_out.len(),
            words.min(&100)
        ),
    };
    format!(
        "{what} (such as {first}); `lexmap review --aim gaps` with the same filters asks about them"
    )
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
    if let Some(MeasuredPart { pairs, words: [first, last], precision, .. }) = summary.measured_part
    {
        let MeasuredPrecision { estimate, low, high, reviewed, .. } = precision;
        text += &format!(
            "\nthe sample covers only {pairs} of these pairs, the first candidates of words {first} to \
             {last}: in that range {estimate:.3} are right (95% interval {low:.3} to {high:.3}), from \
             {reviewed} verdicts; to measure the rest, review a sample of the same words"
        );
    }
    text
}

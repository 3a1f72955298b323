//! `lexmap induce`

use std::path::{Path, PathBuf};

use super::{Context, RunArgs, output_file, read_words};
use crate::dictionary::{ExportFormat, ExportRow, Exporter};
use crate::error::{Error, Result, ensure};
use crate::saved::{InduceOptions, Induced, Pair, Side};

const EXAMPLES: &str = "\
Examples:
  lexmap induce runs/demo --words 1000 > dictionary.tsv
  lexmap induce runs/demo --precision 0.8 -o dictionary.csv
  lexmap induce runs/demo --list terms.txt -k 3 -o glossary.tbx
  lexmap induce runs/demo --mutual --one-to-one --format muse";

/// Make a dictionary for the source words outside the seed
///
/// Prints TSV: source, rank, target, cosine, score, confidence. Any export can be corrected and
/// used as the next run's seed dictionary.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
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
    /// tsv, jsonl, muse, csv (for spreadsheets) or tbx
    #[arg(long)]
    format: Option<ExportFormat>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let is_share = |value: &f64| *value > 0.0 && *value <= 1.0;
    text.parse().ok().filter(is_share).ok_or("give a share above 0 and at most 1, such as 0.9")
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (file, progress) = (output_file(&self.output), context.progress());
        let format = self.format.map_or_else(|| format_of(file), Ok)?;
        let mut run = self.run.open()?;
        let output = run.output(file, self.list.clone())?;
        let Self {
            words, k, threshold, precision, mutual, one_to_one, confidence, reverse, ..
        } = self;
        let list = self.list.as_deref().map(read_words).transpose()?;
        let options = InduceOptions {
            words,
            list,
            k,
            threshold,
            precision,
            mutual,
            one_to_one,
            confidence,
            reverse,
        };
        if run.must_calibrate(reverse, confidence || precision.is_some(), progress)?
            || (mutual && run.must_calibrate(!reverse, false, progress)?)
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

        let names = [reverse, !reverse].map(|reverse| run.name(Side::translating(reverse)));
        format.check_languages(&names, progress);
        let induction = run.induction(&options, progress)?;
        let mut summary = Induced::default();
        let failed = &output.failed();
        output.write(|out| {
            let mut exporter =
                Exporter::new(out, format, [&names[0], &names[1]]).map_err(failed)?;
            let mut export = |Pair { source, rank, target, cosine, score, confidence }| {
                let (source, target) = (source.as_str(), target.as_str());
                let row = ExportRow { source, rank, target, cosine, score, confidence };
                exporter.write(&row).map_err(failed)
            };
            summary = induction.stream(&mut export, progress)?;
            exporter.finish().map_err(failed)
        })?;
        if context.json {
            return context.print_json(&summary);
        }
        context.note(&describe(&summary, precision));
        Ok(())
    }
}

fn format_of(file: Option<&Path>) -> Result<ExportFormat> {
    let Some(path) = file.filter(|path| path.extension().is_some()) else {
        return Ok(ExportFormat::Tsv);
    };
    ExportFormat::from_path(path).ok_or_else(|| {
        let message = "the name does not tell the format; end it in .tsv, .jsonl, .txt, .csv or \
                       .tbx, or give --format";
        Error::in_file(path, message)
    })
}

fn describe(summary: &Induced, precision: Option<f64>) -> String {
    let kept = format!("kept {} pairs for {} words", summary.kept, summary.words);
    match (summary.estimated_precision, &summary.basis, precision) {
        (Some(estimate), Some(basis), _) => {
            format!("{kept}; estimated precision {estimate:.3}, calibrated on {basis}")
        }
        (None, Some(basis), Some(wanted)) => {
            format!("{kept}: none has a confidence of {wanted}, calibrated on {basis}")
        }
        _ => kept,
    }
}

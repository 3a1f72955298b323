//! `lexmap translate`

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_dictionary::tsv_field;
use lexmap_io::output::Output;
use lexmap_learn::glossary::PairOrigin;
use lexmap_learn::space::Side;
use lexmap_saved::{Pair, Status, TranslateOptions, Translation};
use lexmap_search::batch_size;
use serde::Serializer;
use serde::ser::SerializeSeq;

use super::{Context, ReviewArgs, RunArgs, decimals, read_words, write_columns};
use crate::api::Run;

const HEADER: &str = "source\trank\ttarget\tcosine\tconfidence\tstatus\tsuggestions\torigin";

const EXAMPLES: &str = "\
Examples:
  lexmap translate runs/demo house water
  lexmap translate runs/demo haus --reverse -k 1
  lexmap translate runs/text agua -k 1 --examples 2
  lexmap translate runs/demo --threshold 0.6 < words.txt > translations.tsv
  lexmap translate runs/languages --from de --to ru haus";

/// Translate words with a saved run
///
/// Prints TSV: source, rank, target, cosine, confidence, status, suggestions, origin. Seeds and
/// accepted pairs come first. A word that is unknown, or has no candidate above the threshold, gets one row that says so.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct TranslateCommand {
    #[command(flatten)]
    run: RunArgs,
    /// Without any, words come from standard input, one a line, or from a prompt on a terminal
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Candidates for each word
    #[arg(short, value_name = "N", default_value_t = 5, value_parser = super::count)]
    k: usize,
    /// Keep only candidates whose cosine is above this
    #[arg(long, value_name = "T", value_parser = super::cosine, allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Translate from the target language into the source language
    #[arg(long)]
    reverse: bool,
    /// Leave confidence empty, and skip calibrating it unless re-ranking in reverse needs that
    #[arg(long)]
    no_confidence: bool,
    #[command(flatten)]
    reviews: ReviewArgs,
    /// Ignore the seeds and the verdicts, to see what the model alone says
    #[arg(long)]
    map_only: bool,
    /// Sentences of the run's text for each candidate, in two more columns
    #[arg(long, value_name = "N", default_value_t = 0)]
    examples: usize,
}

impl TranslateCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut run = self.run.open(context)?;
        self.reviews.add_to(&mut run, context.progress())?;
        let Self { k, threshold, reverse, no_confidence, map_only, .. } = self;
        let mut options = TranslateOptions::default();
        options.k = k;
        options.threshold = threshold;
        options.reverse = reverse;
        options.confidence = !no_confidence;
        options.map_only = map_only;
        options.examples = self.examples;

        let words = match self.words.is_empty() {
            true if io::stdin().is_terminal() => return prompt(&mut run, &options, context),
            true => read_words(Path::new("-"))?,
            false => self.words,
        };
        prepare(&mut run, &options, context)?;
        if context.json {
            return write_json(&mut run, &words, &options, context);
        }
        let (mut unknown, mut outranked) = (Vec::new(), false);
        let (output, has_examples) = (Output::standard(), options.examples > 0);
        let failed = &output.failed();
        output.write(|out| {
            writeln!(
                out,
                "{HEADER}{}",
                if has_examples { "\texample\texample_translation" } else { "" }
            )
            .map_err(failed)?;
            for words in words.chunks(batch_size(k)) {
                let translations = run.translate(words, &options, context.progress())?;
                translations
                    .iter()
                    .try_for_each(|word| write_rows(out, word, has_examples))
                    .map_err(failed)?;
                outranked |= translations.iter().any(is_outranked);
                let missed = translations.into_iter().filter(|word| word.status == Status::Unknown);
                unknown.extend(missed.map(|word| word.source));
            }
            Ok(())
        })?;
        if outranked {
            context.note(
                "a later candidate is likelier than the first; `rerank: true` in the config would \
                 put it first",
            );
        }
        if unknown.len() == words.len()
            && run.saved.languages.has_all(
                Side::translating(!reverse),
                &unknown,
                context.progress(),
            )?
        {
            let remedy = if reverse { "leave out" } else { "add" };
            context.note(&format!("the other language has these words; {remedy} --reverse"));
        }
        Ok(())
    }
}

/// Writes one array, a batch of words at a time.
fn write_json(
    run: &mut Run,
    words: &[String],
    options: &TranslateOptions,
    context: &Context,
) -> Result<()> {
    let output = Output::standard();
    let failed = |error: serde_json::Error| output.failed()(error.into());
    output.write(|out| {
        let mut json = serde_json::Serializer::pretty(&mut *out);
        let mut array = json.serialize_seq(Some(words.len())).map_err(failed)?;
        for words in words.chunks(batch_size(options.k)) {
            let translations = run.translate(words, options, context.progress())?;
            translations
                .iter()
                .try_for_each(|word| array.serialize_element(word))
                .map_err(failed)?;
        }
        array.end().map_err(failed)?;
        writeln!(out).map_err(output.failed())
    })
}

fn is_outranked(translation: &Translation) -> bool {
    translation.candidates.iter().any(|pair| pair.rank > 1 && pair.confidence > Some(0.5))
        && translation.candidates[0].confidence < Some(0.5)
}

/// Loads and calibrates, so that a failure comes before any output.
fn prepare(run: &mut Run, options: &TranslateOptions, context: &Context) -> Result<()> {
    if run.saved.must_calibrate(options.reverse, false, context.progress())? {
        context.note("learning to re-rank in this direction, once for this run");
    } else if run.saved.must_calibrate(options.reverse, options.confidence, context.progress())? {
        context.note("calibrating confidence, once for this run; --no-confidence skips it");
    }
    run.translate(&[""; 0], options, context.progress()).map(drop)
}

fn cosine_of(pair: &Pair) -> Option<f32> {
    Some(pair.cosine).filter(|cosine| !cosine.is_nan())
}

fn write_rows(
    out: &mut dyn Write,
    translation: &Translation,
    has_examples: bool,
) -> io::Result<()> {
    let (source, status) = (tsv_field(&translation.source), <&str>::from(translation.status));
    if translation.candidates.is_empty() {
        let suggestions = translation.suggestions.join(", ");
        writeln!(
            out,
            "{source}\t\t\t\t\t{status}\t{}\t{}",
            tsv_field(&suggestions),
            if has_examples { "\t\t" } else { "" }
        )?;
    }
    for pair in &translation.candidates {
        let (rank, target, cosine) =
            (pair.rank, tsv_field(&pair.target), decimals(cosine_of(pair)));
        let (confidence, origin) = (decimals(pair.confidence), <&str>::from(pair.origin));
        write!(out, "{source}\t{rank}\t{target}\t{cosine}\t{confidence}\t{status}\t\t{origin}")?;
        if has_examples {
            let [.., sources, targets] = pair.details.cells();
            write!(out, "\t{}\t{}", tsv_field(&sources), tsv_field(&targets))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn prompt(run: &mut Run, options: &TranslateOptions, context: &Context) -> Result<()> {
    prepare(run, options, context)?;
    let (from, to) = (Side::translating(options.reverse), Side::translating(!options.reverse));
    context.note(&format!("{} to {}. Type a word; Ctrl-D ends.", run.name(from), run.name(to)));
    loop {
        write!(io::stderr(), "> ").ok();
        let mut line = Vec::new();
        let read = io::stdin().lock().read_until(b'\n', &mut line);
        if read.map_err(Error::reading(Path::new("standard input")))? == 0 {
            writeln!(io::stderr()).ok();
            return Ok(());
        }
        let typed = String::from_utf8_lossy(line.trim_ascii());
        if typed.is_empty() {
            continue;
        }
        for translation in run.translate(&[typed], options, context.progress())? {
            match context.json {
                true => context.print_json(&translation)?,
                false => context.print(|out| write_answer(out, &translation))?,
            }
        }
    }
}

fn write_answer(out: &mut dyn Write, translation: &Translation) -> io::Result<()> {
    let remark = match translation.status {
        Status::Subwords => Some("unknown, so built from its n-grams".to_owned()),
        Status::BelowThreshold => Some("no candidate is above the threshold".to_owned()),
        Status::Unknown if translation.suggestions.is_empty() => Some("unknown".to_owned()),
        Status::Unknown => Some(format!("unknown; try {}", translation.suggestions.join(", "))),
        _ => None,
    };
    write_columns(out, &Vec::from_iter(remark.map(|remark| vec![remark])))?;
    let rows = translation.candidates.iter().map(|pair| {
        let confidence = match pair.origin {
            PairOrigin::Induced => pair.confidence.map(|value| format!("confidence {value:.2}")),
            origin => Some(<&str>::from(origin).to_owned()),
        };
        let cosine =
            cosine_of(pair).map(|cosine| format!("cosine {cosine:.2}")).unwrap_or_default();
        vec![pair.rank.to_string(), pair.target.clone(), cosine, confidence.unwrap_or_default()]
    });
    write_columns(out, &rows.collect::<Vec<_>>())?;
    let mut examples = translation.candidates.iter().flat_map(|pair| &pair.details.examples);
    examples.try_for_each(|example| {
        write_columns(out, &[vec![], vec![example.marked(0)], vec![example.marked(1)]])
    })
}

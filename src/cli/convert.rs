//! `lexmap convert`

use std::path::{Path, PathBuf};

use crate::api::convert_dictionary;
use clap::Args;
use lexmap_core::error::{Error, Result};
use lexmap_dictionary::{Column, ExportFormat, TableOptions, is_dictionary};
use lexmap_io::input::Input;
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;
use lexmap_vectors::{Format, Stream, WriteOptions, files_read, vector_output};
use serde_json::json;

use super::inspect::Reading;
use super::terminal::Context;
use crate::report::text::count;

const EXAMPLES: &str = "\
Examples:
  lexmap convert data/en.vec.gz runs/en.fifu
  lexmap convert cc.en.300.bin en.vec.zst --max-words 200000 --decimals 4
  lexmap convert book.xlsx book.lift
  lexmap convert pairs.tsv book.html --languages en,es";

/// Write a vector file or a dictionary in another format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ConvertCommand {
    /// Vectors or a dictionary in any format, compressed or not; - for standard input
    input: PathBuf,
    /// Its extension picks the format (.vec, .bin, .fifu, .npy, .parquet), then any compression (.gz, .zst);
    /// for a dictionary .xlsx, .csv, .tsv, .html, .lift, .tei, .tbx, .jsonl or .txt; - is standard output
    output: PathBuf,
    /// The output's format, whatever its name: text, glove, word2vec_binary, finalfusion, npy or parquet
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Round the numbers of a text file [default: the digits that read back exactly]
    #[arg(long, value_name = "N")]
    decimals: Option<u8>,
    /// The codes of a dictionary's two languages [default: those that it names]
    #[arg(long, value_name = "SOURCE,TARGET", value_parser = two)]
    languages: Option<[String; 2]>,
    /// A dictionary's two columns or languages, by name or by number
    #[arg(long, value_name = "SOURCE,TARGET", value_parser = super::inspect::columns)]
    columns: Option<[Column; 2]>,
    #[command(flatten)]
    reading: Reading,
}

fn two(text: &str) -> Result<[String; 2], &'static str> {
    let (source, target) = text.split_once(',').ok_or("give two codes, as in en,es")?;
    Ok([source, target].map(|code| code.trim().to_owned()))
}

impl ConvertCommand {
    /// The format of the output, if a dictionary is to be converted. Where vectors could be written
    /// under that name too, the input decides.
    fn dictionary_format(&self) -> Result<Option<ExportFormat>> {
        let named = ExportFormat::from_path(&self.output);
        let format = named.or(is_standard(&self.output).then_some(ExportFormat::Tsv));
        let could_be_vectors = Format::for_output(&self.output).is_ok();
        let is_pairs = || {
            Ok::<_, Error>(self.input.is_file() && is_dictionary(&mut Input::open(&self.input)?)?)
        };
        let says_pairs = self.languages.is_some() || self.columns.is_some();
        let takes_pairs = format.is_some()
            && self.to.is_none()
            && (says_pairs || (!could_be_vectors && !self.input.is_file()) || is_pairs()?);
        Ok(format.filter(|_| takes_pairs))
    }

    fn write_dictionary(self, format: ExportFormat, context: &Context) -> Result<()> {
        let output = match is_standard(&self.output) {
            true => Output::standard(),
            false => Output::editable(&self.output, vec![self.input.clone()], context.force)?,
        };
        let options = TableOptions {
            columns: self.columns,
            encoding: self.reading.options().encoding,
            ..TableOptions::default()
        };
        let languages = self.languages.as_ref().map(|codes| codes.each_ref().map(String::as_str));
        let entries = convert_dictionary(
            Input::open(&self.input)?,
            options,
            (&output, format),
            languages,
            context.progress(),
        )?;
        if context.json && !is_standard(&self.output) {
            return context.print_json(&json!({ "entries": entries }));
        }
        context.note(&format!("Wrote {} entries to {}", count(entries), self.output.display()));
        Ok(())
    }

    pub fn run(self, context: &Context) -> Result<()> {
        if let Some(format) = self.dictionary_format()? {
            return self.write_dictionary(format, context);
        }
        let options = WriteOptions { format: self.to, decimals: self.decimals };
        let format = options.format_for(&self.output)?;
        let reading = self.reading.options();
        let inputs = files_read(&self.input, reading.words.as_deref());
        let output = vector_output(&self.output, inputs, context.force)?;
        let stream = Stream {
            input: &self.input,
            read: &reading,
            output: &output,
            write: &options,
            dimension: None,
        };
        let size = stream.run(&mut Ok, context.progress())?;
        report_written(&self.output, format, size, context)
    }
}

/// Says what a command wrote to a vector file.
pub(super) fn report_written(
    output: &Path,
    format: Format,
    (words, dimension): (usize, usize),
    context: &Context,
) -> Result<()> {
    if context.json && !is_standard(output) {
        return context
            .print_json(&json!({ "words": words, "dimension": dimension, "format": format }));
    }
    let (words, output) = (count(words), output.display());
    context.note(&format!("Wrote {words} words of {dimension} dimensions to {output} ({format})"));
    Ok(())
}

//! Writing an induced dictionary, row by row, in forms that read back as the same pairs.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use super::{delimited, header, jsonl, tbx};
use crate::error::{Error, Result};

const COLUMNS: [&str; 6] = ["source", "rank", "target", "cosine", "score", "confidence"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum ExportFormat {
    /// Plain and unquoted, for `cut` and `awk`.
    #[default]
    Tsv,
    Jsonl,
    /// Two words and a space on each line.
    Muse,
    /// For spreadsheets.
    Csv,
    /// For translation tools.
    Tbx,
}

impl ExportFormat {
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Muse),
            "ndjson" => Some(Self::Jsonl),
            extension => extension.parse().ok(),
        }
    }
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "tsv" => Ok(Self::Tsv),
            "jsonl" => Ok(Self::Jsonl),
            "muse" => Ok(Self::Muse),
            "csv" => Ok(Self::Csv),
            "tbx" => Ok(Self::Tbx),
            _ => Err(Error::invalid(format!(
                "unknown dictionary format `{name}`; use tsv, jsonl, muse, csv or tbx"
            ))),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct ExportRow<'a> {
    pub source: &'a str,
    /// Counted from 1.
    pub rank: usize,
    pub target: &'a str,
    pub cosine: f32,
    pub score: f32,
    pub confidence: Option<f32>,
}

pub(crate) struct Exporter<'a> {
    out: &'a mut dyn Write,
    format: ExportFormat,
    languages: [String; 2],
    first_row: bool,
}

impl<'a> Exporter<'a> {
    /// Writes the header. Only TBX records the languages.
    pub fn new(
        out: &'a mut dyn Write,
        format: ExportFormat,
        languages: [&str; 2],
    ) -> io::Result<Self> {
        match format {
            ExportFormat::Tsv => writeln!(out, "{}", COLUMNS.join("\t"))?,
            // Without the byte order mark, Excel takes UTF-8 for the local legacy encoding.
            ExportFormat::Csv => write!(out, "\u{FEFF}{}\r\n", COLUMNS.join(","))?,
            ExportFormat::Tbx => tbx::write_start(out, languages[0])?,
            ExportFormat::Jsonl | ExportFormat::Muse => {}
        }
        Ok(Self { out, format, languages: languages.map(str::to_owned), first_row: true })
    }

    pub fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let first_row = std::mem::take(&mut self.first_row);
        let words = [row.source, row.target];
        let ([source, target], gap, end) = match self.format {
            ExportFormat::Tsv => (words.map(tsv_field), '\t', "\n"),
            ExportFormat::Csv => (words.map(csv_field), ',', "\r\n"),
            ExportFormat::Tbx => return tbx::write_entry(self.out, row, &self.languages),
            ExportFormat::Jsonl => {
                serde_json::to_writer(&mut *self.out, row)?;
                return writeln!(self.out);
            }
            ExportFormat::Muse => return writeln!(self.out, "{}", muse_line(words, first_row)),
        };
        let ExportRow { rank, cosine, score, .. } = row;
        write!(self.out, "{source}{gap}{rank}{gap}{target}{gap}{cosine:.4}{gap}{score:.4}{gap}")?;
        if let Some(confidence) = row.confidence {
            write!(self.out, "{confidence:.4}")?;
        }
        self.out.write_all(end.as_bytes())
    }

    pub fn finish(self) -> io::Result<()> {
        if self.format == ExportFormat::Tbx {
            tbx::write_end(self.out)?;
        }
        self.out.flush()
    }
}

/// The word, with a space for any tab or line end in it.
pub(crate) fn tsv_field(word: &str) -> Cow<'_, str> {
    let breaks = ['\t', '\n', '\r'];
    if word.contains(breaks) { word.replace(breaks, " ").into() } else { word.into() }
}

/// Indented if it could be taken for anything but a pair. MUSE and VecMap ignore an indent.
fn muse_line(words: [&str; 2], first_row: bool) -> String {
    let [source, target] = words.map(|word| word.replace([' ', '\t', '\n', '\r'], "_"));
    let line = format!("{source} {target}");
    let quoted = |word: &str| word.len() > 1 && word.starts_with('"');
    let opens_another_format = || {
        header::names_columns(&source, &target)
            || jsonl::recognizes(&line)
            || tbx::recognizes(&line)
            || line.starts_with('\u{FEFF}')
    };
    let misleading = line.starts_with('#')
        || quoted(&source)
        || quoted(&target)
        || [';', ',', '|'].iter().any(|&delimiter| delimited::parts(&line, delimiter))
        || (first_row && opens_another_format());
    if misleading { format!(" {line}") } else { line }
}

pub(crate) fn csv_field(word: &str) -> Cow<'_, str> {
    let mut field = tsv_field(word);
    if needs_guard(&field) {
        field = format!("'{field}").into();
    }
    // Where the list separator is a semicolon, a bare one would start a cell, perhaps a formula.
    if field.contains([',', ';', '"']) {
        field = format!("\"{}\"", field.replace('"', "\"\"")).into();
    }
    field
}

/// Whether a spreadsheet would run the word as a formula, or rewrite it as a number or a date.
/// Apostrophes before such a word count too, so that [`unguard`] can always take off just one.
fn needs_guard(word: &str) -> bool {
    let word = word.trim_start_matches(['\'', ' ']);
    let numeric = word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || ".,/:-%$eE".contains(c));
    let plain_number = word.parse::<u32>().is_ok_and(|number| number.to_string() == word);
    word.starts_with(['=', '+', '-', '@']) || (numeric && !plain_number)
}

pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|word| needs_guard(word)).unwrap_or(cell)
}

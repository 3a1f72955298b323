//! Writing an induced dictionary, row by row, in forms that read back as the same pairs.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use serde::Serialize;

use super::guard::csv_field;
use super::tbx_export::{Termbase, language_tag};
use super::{delimited, header, jsonl, separator, tbx};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::progress::Progress;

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

    /// Warns if this format records languages, and the names of the spaces do not tell them.
    pub fn check_languages(self, names: &[String; 2], progress: &dyn Progress) {
        let unknown = names.iter().filter(|name| language_tag(name).is_none());
        let unknown: Vec<String> = unknown.map(|name| quoted(name)).collect();
        if self == Self::Tbx && !unknown.is_empty() {
            progress.warn(&format!(
                "TBX needs language codes, so `und` (undetermined) is written for {}; set \
                 `source.name` and `target.name` to codes such as en or pt-BR, and run again",
                unknown.join(" and ")
            ));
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
    termbase: Option<Termbase>,
    first_row: bool,
}

impl<'a> Exporter<'a> {
    /// Writes the header. Only TBX records the languages.
    pub fn new(
        out: &'a mut dyn Write,
        format: ExportFormat,
        languages: [&str; 2],
    ) -> io::Result<Self> {
        let mut termbase = None;
        match format {
            ExportFormat::Tsv => writeln!(out, "{}", COLUMNS.join("\t"))?,
            // Without the byte order mark, Excel takes UTF-8 for the local legacy encoding.
            ExportFormat::Csv => write!(out, "\u{FEFF}{}\r\n", COLUMNS.join(","))?,
            ExportFormat::Tbx => termbase = Some(Termbase::start(out, languages)?),
            ExportFormat::Jsonl | ExportFormat::Muse => {}
        }
        Ok(Self { out, format, termbase, first_row: true })
    }

    pub fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let first_row = std::mem::take(&mut self.first_row);
        let words = [row.source, row.target];
        let ([source, target], gap, end) = match self.format {
            ExportFormat::Tsv => (words.map(tsv_field), '\t', "\n"),
            ExportFormat::Csv => (words.map(csv_field), ',', "\r\n"),
            ExportFormat::Tbx => {
                return self.termbase.as_mut().map_or(Ok(()), |tbx| tbx.write(self.out, row));
            }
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
        if let Some(termbase) = self.termbase {
            termbase.finish(self.out)?;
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
            || header::are_defaults(&[&source, &target])
            || jsonl::recognizes(&line)
            || tbx::recognizes(&line)
            || line.starts_with('\u{FEFF}')
    };
    let misleading = line.starts_with('#')
        || quoted(&source)
        || quoted(&target)
        || [';', ',', '|'].iter().any(|&delimiter| delimited::parts(&line, delimiter))
        || separator::mark_in(&line, None).is_some()
        || (first_row && opens_another_format());
    if misleading { format!(" {line}") } else { line }
}

//! Writing an induced dictionary, row by row, in forms that read back as the same pairs.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use super::export_row::ExportRow;
use super::guard::{csv_field, tsv_field};
use super::languages::language_tag;
use super::lift_export::Lift;
use super::tbx_export::Tbx;
use super::tei_export::Tei;
use super::workbook::{Cell, Workbook};
use super::xml_export::{Markup, XmlExport};
use super::{delimited, header, jsonl, separator, xml};
use crate::error::{Error, Result};
use crate::io::input::quoted;
use crate::progress::Progress;

/// Each column's name, and its width in a workbook.
const COLUMNS: [(&str, f64); 7] = [
    ("source", 28.0),
    ("rank", 7.0),
    ("target", 28.0),
    ("cosine", 10.0),
    ("score", 10.0),
    ("confidence", 12.0),
    ("origin", 10.0),
];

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
    /// For Excel and LibreOffice.
    Xlsx,
    /// For FieldWorks and WeSay.
    Lift,
    /// For FreeDict's tools.
    Tei,
}

impl ExportFormat {
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Muse),
            "ndjson" => Some(Self::Jsonl),
            "xml" => Self::from_path(&path.with_extension("")).filter(|&inner| inner == Self::Tei),
            extension => extension.parse().ok(),
        }
    }

    fn markup(self) -> Option<&'static dyn Markup> {
        match self {
            Self::Tbx => Some(&Tbx),
            Self::Lift => Some(&Lift),
            Self::Tei => Some(&Tei),
            Self::Tsv | Self::Jsonl | Self::Muse | Self::Csv | Self::Xlsx => None,
        }
    }

    /// Warns if this format records languages, and the names of the spaces do not tell them.
    pub fn check_languages(self, names: &[String; 2], progress: &dyn Progress) {
        let unknown = names.iter().filter(|name| language_tag(name).is_none());
        let unknown: Vec<String> = unknown.map(|name| quoted(name)).collect();
        if let Some(markup) = self.markup().filter(|_| !unknown.is_empty()) {
            progress.warn(&format!(
                "{} needs language codes, so `und` (undetermined) is written for {}; set \
                 `source.name` and `target.name` to codes such as en or pt-BR, and run again",
                markup.name(),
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
            "xlsx" => Ok(Self::Xlsx),
            "lift" => Ok(Self::Lift),
            "tei" => Ok(Self::Tei),
            _ => Err(Error::invalid(format!(
                "unknown dictionary format `{name}`; use tsv, jsonl, muse, csv, xlsx, tbx, lift or tei"
            ))),
        }
    }
}

pub(crate) struct Exporter<'a> {
    out: &'a mut dyn Write,
    writer: Writer,
}

enum Writer {
    Tsv,
    Csv,
    Jsonl,
    Muse { first_row: bool },
    Workbook(Box<Workbook>),
    Xml(XmlExport),
}

impl<'a> Exporter<'a> {
    /// Writes the header. Only the XML formats record the languages.
    pub fn new(
        out: &'a mut dyn Write,
        format: ExportFormat,
        languages: [&str; 2],
    ) -> io::Result<Self> {
        let names = COLUMNS.map(|(name, _)| name);
        let writer = match (format, format.markup()) {
            (_, Some(markup)) => Writer::Xml(XmlExport::start(out, markup, languages)?),
            (ExportFormat::Xlsx, _) => {
                Writer::Workbook(Box::new(Workbook::new("Dictionary", &COLUMNS)?))
            }
            (ExportFormat::Jsonl, _) => Writer::Jsonl,
            (ExportFormat::Muse, _) => Writer::Muse { first_row: true },
            (ExportFormat::Csv, _) => {
                // Without the byte order mark, Excel takes UTF-8 for the local legacy encoding.
                write!(out, "\u{FEFF}{}\r\n", names.join(","))?;
                Writer::Csv
            }
            _ => {
                writeln!(out, "{}", names.join("\t"))?;
                Writer::Tsv
            }
        };
        Ok(Self { out, writer })
    }

    /// The rows of one source word must come one after another.
    pub fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let words = [row.source, row.target];
        let ([source, target], gap, end) = match &mut self.writer {
            Writer::Tsv => (words.map(tsv_field), '\t', "\n"),
            Writer::Csv => (words.map(csv_field), ',', "\r\n"),
            Writer::Xml(document) => return document.write(self.out, row),
            Writer::Workbook(workbook) => return workbook.row(&cells(row)),
            Writer::Jsonl => {
                serde_json::to_writer(&mut *self.out, row)?;
                return writeln!(self.out);
            }
            Writer::Muse { first_row } => {
                return writeln!(self.out, "{}", muse_line(words, std::mem::take(first_row)));
            }
        };
        write!(self.out, "{source}{gap}{}{gap}{target}{gap}", row.rank)?;
        for figure in row.figures() {
            match figure {
                Some(figure) => write!(self.out, "{figure:.4}{gap}")?,
                None => write!(self.out, "{gap}")?,
            }
        }
        write!(self.out, "{}{end}", row.origin)
    }

    pub fn finish(self) -> io::Result<()> {
        match self.writer {
            Writer::Xml(document) => document.finish(self.out)?,
            Writer::Workbook(workbook) => workbook.finish(self.out)?,
            Writer::Tsv | Writer::Csv | Writer::Jsonl | Writer::Muse { .. } => {}
        }
        self.out.flush()
    }
}

/// The figures have four decimals, as in the other tables.
fn cells<'a>(row: &ExportRow<'a>) -> [Cell<'a>; 7] {
    let rounded = |figure: f32| Cell::Number((f64::from(figure) * 1e4).round_ties_even() / 1e4);
    let [cosine, score, confidence] = row.figures().map(|f| f.map_or(Cell::Empty, rounded));
    let [source, target, origin] = [row.source, row.target, row.origin].map(Cell::Text);
    [source, Cell::Number(row.rank as f64), target, cosine, score, confidence, origin]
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
            || xml::recognizes(&line)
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

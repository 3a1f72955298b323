//! The formats that a dictionary can be written in.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;

use super::book::BookTable;
use super::lift::Lift;
use super::muse::Muse;
use super::page::BookPage;
use super::tables::{Csv, Jsonl, Tsv, Xlsx};
use super::tbx::Tbx;
use super::tei::Tei;
use super::writer::Exporter;
use super::writer::{ExportRow, Preamble};
use super::xml::{Markup, XmlExport};
use crate::languages::language_tag;
use crate::table::sheet::SheetFormat;
use crate::table::workbook::Workbook;
use lexmap_io::output::Output;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum ExportFormat {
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
    /// A book to search and to print.
    Html,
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

    /// The format that a file's name asks for. Without an extension it is TSV.
    pub fn of_file(file: Option<&Path>) -> Result<Self> {
        let Some(path) = file.filter(|path| path.extension().is_some()) else {
            return Ok(Self::Tsv);
        };
        Self::from_path(path).ok_or_else(|| {
            let message = "the name does not tell the format; end it in .tsv, .csv, .xlsx, .html, .jsonl, .txt, \
                           .tbx, .lift or .tei, or give --format";
            Error::in_file(path, message)
        })
    }

    /// Writes the rows that `produce` hands over.
    pub fn write(
        self,
        output: &Output,
        heading: Preamble,
        produce: impl FnOnce(&mut dyn FnMut(&ExportRow) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let failed = &output.failed();
        output.write(|out| {
            let mut exporter = self.start(out, heading).map_err(failed)?;
            produce(&mut |row| {
                // These formats hold nothing but pairs.
                if row.target.is_empty() && matches!(self, Self::Muse | Self::Jsonl) {
                    return Ok(());
                }
                if self == Self::Muse && row.origin == "induced" {
                    output.note_guesses();
                }
                exporter.write(row).map_err(failed)
            })?;
            exporter.finish().map_err(failed)
        })
    }

    pub(crate) fn start<'a>(
        self,
        out: &'a mut dyn Write,
        heading: Preamble<'a>,
    ) -> io::Result<Box<dyn Exporter + 'a>> {
        let Preamble { languages, has_details, book } = heading;
        let table = [
            (Self::Tsv, SheetFormat::Tsv),
            (Self::Csv, SheetFormat::Csv),
            (Self::Xlsx, SheetFormat::Xlsx),
        ];
        if let Some((earlier, (_, format))) =
            book.zip(table.into_iter().find(|table| table.0 == self))
        {
            return Ok(Box::new(BookTable { out, format, languages, earlier, rows: Vec::new() }));
        }
        Ok(match self {
            Self::Html => Box::new(BookPage::start(out, languages)?),
            Self::Tsv => Box::new(Tsv::start(out, has_details)?),
            Self::Csv => Box::new(Csv::start(out, has_details)?),
            Self::Xlsx => Box::new(Xlsx::start(out, has_details)?),
            Self::Jsonl => Box::new(Jsonl(out)),
            Self::Muse => Box::new(Muse::start(out)),
            Self::Tbx => Box::new(XmlExport::start(out, &Tbx, languages)?),
            Self::Lift => Box::new(XmlExport::start(out, &Lift, languages)?),
            Self::Tei => Box::new(XmlExport::start(out, &Tei, languages)?),
        })
    }

    /// Fails if the format cannot hold so many pairs.
    pub fn check_rows(self, rows: usize) -> io::Result<()> {
        if self == Self::Xlsx { Workbook::check_rows(rows) } else { Ok(()) }
    }

    fn markup(self) -> Option<&'static dyn Markup> {
        match self {
            Self::Tbx => Some(&Tbx),
            Self::Lift => Some(&Lift),
            Self::Tei => Some(&Tei),
            Self::Tsv | Self::Jsonl | Self::Muse | Self::Csv | Self::Xlsx | Self::Html => None,
        }
    }

    /// Warns if this format records languages, and the names of the spaces do not tell them.
    pub fn check_languages(self, names: &[String; 2], progress: &dyn Progress) {
        let unknown = names.iter().filter(|name| language_tag(name).is_none());
        let unknown: Vec<String> = unknown.map(|name| quoted(name)).collect();
        if let Some(markup) = self.markup().filter(|_| !unknown.is_empty()) {
            progress.warn(&format!(
                "{} needs language codes, so `und` (undetermined) is written for {}; set \
                 `source.name` and `target.name` to codes such as en or pt-BR and run again, or give `convert` --languages",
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
            "html" | "htm" => Ok(Self::Html),
            _ => Err(Error::invalid(format!(
                "unknown dictionary format `{name}`; use tsv, jsonl, muse, csv, xlsx, html, tbx, lift or tei"
            ))),
        }
    }
}

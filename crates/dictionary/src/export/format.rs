//! The formats that a dictionary can be written in.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;

use super::lift::Lift;
use super::muse::Muse;
use super::tables::{Csv, Jsonl, Tsv, Xlsx};
use super::tbx::Tbx;
use super::tei::Tei;
use super::writer::Exporter;
use super::xml::{Markup, XmlExport};
use crate::languages::language_tag;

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

    /// Writes the header. Only the XML formats record the languages.
    pub fn start<'a>(
        self,
        out: &'a mut dyn Write,
        languages: [&str; 2],
    ) -> io::Result<Box<dyn Exporter + 'a>> {
        Ok(match self {
            Self::Tsv => Box::new(Tsv::start(out)?),
            Self::Csv => Box::new(Csv::start(out)?),
            Self::Xlsx => Box::new(Xlsx::start(out)?),
            Self::Jsonl => Box::new(Jsonl(out)),
            Self::Muse => Box::new(Muse::start(out)),
            Self::Tbx => Box::new(XmlExport::start(out, &Tbx, languages)?),
            Self::Lift => Box::new(XmlExport::start(out, &Lift, languages)?),
            Self::Tei => Box::new(XmlExport::start(out, &Tei, languages)?),
        })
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

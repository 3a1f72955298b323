//! Opening a file of rows, whichever format its content is.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TABLE_BYTES;
use lexmap_core::memory::has_room;
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_io::input::{Foreign, Input, decode, encoding_named};

use super::aligners::AlignerTable;
use super::anki::AnkiNotes;
use super::delimited::Delimited;
use super::jsonl::{self, JsonLines};
use super::records::{Table, TableFormat};
use super::spreadsheet::Sheet;
use crate::{TableOptions, xml};

/// Delimited text, a workbook, JSON Lines or XML, read but not yet parsed.
pub struct TableFile {
    input: Input,
    content: Content,
}

enum Content {
    Text(String, &'static Encoding),
    Workbook(Vec<u8>),
}

impl TableFile {
    pub fn open(path: &Path, options: &TableOptions, repairs: &mut Repairs) -> Result<Self> {
        Self::read(Input::open(path)?, options, repairs)
    }

    /// Takes over an input that has been peeked at.
    pub(crate) fn read(
        mut input: Input,
        options: &TableOptions,
        repairs: &mut Repairs,
    ) -> Result<Self> {
        let named = |name| encoding_named("dictionary.encoding", name);
        let wanted = options.encoding.as_deref().map(named).transpose()?;
        Foreign::refuse(&mut input)?;
        let bytes = input.read_all(MAX_TABLE_BYTES)?;
        if !has_room(3 * bytes.len()) {
            return Err(input.error("out of memory for a file of this size; give a smaller one"));
        }
        let content = if input.is_spreadsheet() {
            Content::Workbook(bytes)
        } else {
            let (text, encoding) = decode(&bytes, wanted, input.path(), repairs)?;
            Content::Text(text, encoding)
        };
        Ok(Self { input, content })
    }

    /// The file's name in messages.
    pub fn path(&self) -> &Path {
        self.input.path()
    }

    /// The text, unless this is a workbook.
    pub(crate) fn text(&self) -> Option<&str> {
        if let Content::Text(text, _) = &self.content { Some(text) } else { None }
    }

    /// The text, if it is XML, which has no rows.
    pub(crate) fn xml(&self) -> Option<&str> {
        self.text().filter(|text| xml::recognizes(text))
    }

    /// Finds the delimiter or the sheet, and the header.
    pub fn table(&self, options: &TableOptions, advice: &mut Vec<String>) -> Result<Table<'_>> {
        let path = self.path();
        let plain = |name, rows, has_header| TableFormat { name, rows, has_header, guarded: false };
        if let Some(rows) = self.text().and_then(AlignerTable::open) {
            return Table::new(plain(rows.name, Box::new(rows), true), options, path);
        }
        if let Some(rows) = self.text().and_then(|text| AnkiNotes::open(text, path)) {
            return Table::new(plain("anki", Box::new(rows), false), options, path);
        }
        let format = match &self.content {
            Content::Workbook(bytes) => {
                let sheet = Sheet::open(bytes, options, path, advice)?;
                let guarded = sheet.may_have_guards();
                TableFormat {
                    name: "spreadsheet",
                    rows: Box::new(sheet),
                    has_header: false,
                    guarded,
                }
            }
            Content::Text(..) if self.xml().is_some() => {
                return Err(self.input.error("this is XML, not a table; export it as CSV"));
            }
            Content::Text(text, _) if jsonl::recognizes(text) => {
                plain("jsonl", Box::new(JsonLines::open(text, path)?), true)
            }
            Content::Text(text, encoding) => {
                let rows = Delimited::open(text, options, path)?;
                // A tab-separated export has no guards, unless it is a CSV saved as "Unicode text".
                let guarded = rows.name() == "csv" || *encoding != UTF_8;
                TableFormat { name: rows.name(), rows: Box::new(rows), has_header: false, guarded }
            }
        };
        Table::new(format, options, path)
    }

    /// Warns of the repairs, and says where the data came from.
    pub fn finish(
        self,
        format: &str,
        repairs: Repairs,
        advice: &[String],
        progress: &dyn Progress,
    ) -> Result<Origin> {
        let path = self.path().to_owned();
        let origin = self.input.finish(format, repairs)?;
        origin.warn_and_advise(&path, advice, progress);
        Ok(origin)
    }
}

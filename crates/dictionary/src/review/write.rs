//! The sheets that a speaker fills in. None shows the model's confidence, which would bias them.

use crate::table::csv_writer::spreadsheet_csv;
use std::io::{self, Write};
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_io::output::Output;
use serde::Serialize;
use serde_json::json;

use super::read::SHEET_COLUMNS;
use crate::table::guard::{csv_field, guarded_tsv_field};
use crate::table::workbook::{Cell, Workbook};

/// These follow the [`SHEET_COLUMNS`], and are only there to help the reviewer.
const HINTS: [&str; 2] = ["other candidates", "similar words"];

#[derive(Clone, Copy)]
pub enum SheetFormat {
    Tsv,
    Csv,
    Xlsx,
    Html,
}

impl SheetFormat {
    pub fn of(path: &Path) -> Result<Self> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "tsv" | "" => Ok(Self::Tsv),
            "csv" => Ok(Self::Csv),
            "xlsx" => Ok(Self::Xlsx),
            "html" | "htm" => Ok(Self::Html),
            _ => Err(Error::in_file(path, "a sheet's name must end in .tsv, .csv, .xlsx or .html")),
        }
    }
}

#[derive(Serialize)]
pub struct SheetEntry {
    pub source: String,
    pub target: String,
    /// Further candidates.
    pub others: Vec<String>,
    /// Words near the source word, as a hint of its sense.
    pub neighbors: Vec<String>,
}

pub struct BlankSheet<'a> {
    pub languages: [String; 2],
    /// `measure` or `learn`. Every row has it, so that it survives sorting and copying.
    pub aim: &'a str,
    pub entries: &'a [SheetEntry],
}

impl BlankSheet<'_> {
    pub fn write(&self, output: &Output, format: SheetFormat) -> Result<()> {
        let name = output.path().file_stem().unwrap_or_default().to_string_lossy();
        output.write(|out| {
            let written = match format {
                SheetFormat::Tsv => self.tsv(out),
                SheetFormat::Csv => self.csv(out),
                SheetFormat::Xlsx => self.workbook(out),
                SheetFormat::Html => out.write_all(self.page(&name).as_bytes()),
            };
            written.map_err(output.failed())
        })
    }

    fn tsv(&self, out: &mut dyn Write) -> io::Result<()> {
        for row in self.header_and_rows() {
            let fields: Vec<_> = row.iter().map(|text| guarded_tsv_field(text)).collect();
            writeln!(out, "{}", fields.join("\t"))?;
        }
        Ok(())
    }

    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = spreadsheet_csv(out)?;
        for row in self.header_and_rows() {
            writer.write_record(row.iter().map(|text| csv_field(text).into_owned()))?;
        }
        writer.flush()
    }

    fn header_and_rows(&self) -> impl Iterator<Item = Vec<String>> {
        let header = SHEET_COLUMNS.into_iter().chain(HINTS).map(str::to_owned).collect();
        [header].into_iter().chain(self.rows())
    }

    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.entries.iter().map(|SheetEntry { source, target, others, neighbors }| {
            let hints = [others, neighbors].map(|words| words.join(", "));
            [source, target, "", "", self.aim].map(str::to_owned).into_iter().chain(hints).collect()
        })
    }

    fn workbook(&self, out: &mut dyn Write) -> io::Result<()> {
        let widths = [22.0, 26.0, 10.0, 26.0, 10.0, 60.0, 60.0];
        let columns: Vec<_> = SHEET_COLUMNS.into_iter().chain(HINTS).zip(widths).collect();
        let mut book = Workbook::new("Review", &columns)?;
        for row in self.rows() {
            let cells =
                row.iter().map(|text| if text.is_empty() { Cell::Empty } else { Cell::Text(text) });
            book.row(&cells.collect::<Vec<_>>())?;
        }
        book.choices(2, &["yes", "no"])?;
        book.finish(out)
    }

    fn page(&self, name: &str) -> String {
        let entry = |entry: &SheetEntry| {
            let mut entry = json!(entry);
            entry["extra"] = json!([self.aim]);
            entry
        };
        let entries: Vec<_> = self.entries.iter().map(entry).collect();
        let mut data = json!({ "name": name, "languages": self.languages, "columns": SHEET_COLUMNS, "entries": entries });
        // The browser keeps the answers under this, so no other sheet may have it.
        data["id"] = json!(blake3::hash(data.to_string().as_bytes()).to_hex()[..32]);
        // The words come last, so that no marker among them is ever replaced.
        include_str!("sheet.html")
            .replacen("/*STYLE*/", include_str!("sheet.css"), 1)
            .replacen("/*SCRIPT*/", include_str!("sheet.js"), 1)
            .replacen("/*DATA*/", &data.to_string().replace('<', "\\u003c"), 1)
    }
}

//! Writing a table that a person fills in, in any format that a spreadsheet opens.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use lexmap_core::error::{Error, Result};

use super::csv_writer::spreadsheet_csv;
use super::guard::{csv_field, guarded_tsv_field};
use super::workbook::{Cell, Workbook};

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

pub(crate) struct SheetTable<'a> {
    pub name: &'a str,
    /// Each column's name, and its width in a workbook.
    pub columns: &'a [(&'a str, f64)],
    pub rows: &'a [Vec<String>],
}

impl SheetTable<'_> {
    pub fn write(&self, out: &mut dyn Write, format: SheetFormat) -> io::Result<()> {
        let header: Vec<String> = self.columns.iter().map(|column| column.0.to_owned()).collect();
        let rows = [&header].into_iter().chain(self.rows);
        // A guard keeps a word from becoming a number, which a confidence should be.
        let figures = self.place_of("confidence");
        let fields = |row: &Vec<String>, guard: fn(&str) -> Cow<str>| -> Vec<String> {
            let field = |(column, text): (usize, &String)| match Some(column) == figures {
                true => text.clone(),
                false => guard(text).into_owned(),
            };
            row.iter().enumerate().map(field).collect()
        };
        match format {
            SheetFormat::Xlsx => self.workbook(out),
            SheetFormat::Csv => {
                let mut writer = spreadsheet_csv(out)?;
                for row in rows {
                    writer.write_record(fields(row, csv_field))?;
                }
                writer.flush()
            }
            _ => rows
                .into_iter()
                .try_for_each(|row| writeln!(out, "{}", fields(row, guarded_tsv_field).join("\t"))),
        }
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.0 == name)
    }

    fn workbook(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut book = Workbook::new(self.name, self.columns)?;
        let figures = self.place_of("confidence");
        for row in self.rows {
            let cells = row.iter().enumerate().map(|(column, text)| match text.parse() {
                Ok(number) if Some(column) == figures => Cell::Number(number),
                _ if text.is_empty() => Cell::Empty,
                _ => Cell::Text(text),
            });
            book.row(&cells.collect::<Vec<_>>())?;
        }
        self.place_of("verdict")
            .map(|column| book.choices(column, &["yes", "no", "drop"]))
            .transpose()?;
        book.finish(out)
    }
}

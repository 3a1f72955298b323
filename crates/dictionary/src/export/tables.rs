//! Writing a row of figures for each pair: TSV, CSV, JSON Lines or a workbook.

use std::collections::BTreeMap;
use std::io::{self, Write};

use lexmap_core::details::Details;
use serde::Serialize;

use super::writer::{COLUMNS, ExportRow, Exporter};
use crate::table::csv_writer::spreadsheet_csv;
use crate::table::guard::{csv_field, tsv_field};
use crate::table::workbook::{Cell, Workbook};

fn columns(has_details: bool) -> Vec<(&'static str, f64)> {
    let details = Details::COLUMNS.into_iter().filter(|_| has_details).map(|name| (name, 16.0));
    COLUMNS.into_iter().chain(details).collect()
}

fn details(row: &ExportRow, has_details: bool) -> impl Iterator<Item = String> {
    has_details.then(|| row.details.cells()).into_iter().flatten()
}

/// Each table has a switch for the columns of details.
pub(super) struct Tsv<'a>(&'a mut dyn Write, bool);

impl<'a> Tsv<'a> {
    pub fn start(out: &'a mut dyn Write, has_details: bool) -> io::Result<Self> {
        writeln!(
            out,
            "{}",
            Vec::from_iter(columns(has_details).iter().map(|column| column.0)).join("\t")
        )?;
        Ok(Self(out, has_details))
    }
}

impl Exporter for Tsv<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let [source, target] = [row.source, row.target].map(tsv_field);
        let [cosine, score, confidence] = row.figures().map(decimals);
        let ExportRow { rank, origin, .. } = row;
        write!(self.0, "{source}\t{rank}\t{target}\t{cosine}\t{score}\t{confidence}\t{origin}")?;
        details(row, self.1).try_for_each(|cell| write!(self.0, "\t{}", tsv_field(&cell)))?;
        writeln!(self.0)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Csv<'a>(csv::Writer<&'a mut dyn Write>, bool);

impl<'a> Csv<'a> {
    pub fn start(out: &'a mut dyn Write, has_details: bool) -> io::Result<Self> {
        let mut writer = spreadsheet_csv(out)?;
        writer.write_record(columns(has_details).iter().map(|column| column.0))?;
        Ok(Self(writer, has_details))
    }
}

impl Exporter for Csv<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let [source, target] = [row.source, row.target].map(csv_field);
        let [cosine, score, confidence] = row.figures().map(decimals);
        let rank = row.rank.to_string();
        for cell in [&*source, &rank, &target, &cosine, &score, &confidence, row.origin] {
            self.0.write_field(cell)?;
        }
        Ok(self.0.write_record(details(row, self.1).map(|cell| csv_field(&cell).into_owned()))?)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Jsonl<'a>(pub &'a mut dyn Write);

impl Exporter for Jsonl<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            #[serde(flatten)]
            row: &'a ExportRow<'a>,
            #[serde(flatten)]
            details: BTreeMap<&'a str, String>,
        }
        let details = Details::COLUMNS
            .into_iter()
            .zip(row.details.cells())
            .filter(|cell| !cell.1.is_empty())
            .collect();
        serde_json::to_writer(&mut *self.0, &Line { row, details })?;
        writeln!(self.0)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Xlsx<'a> {
    out: &'a mut dyn Write,
    workbook: Workbook,
    has_details: bool,
}

impl<'a> Xlsx<'a> {
    pub fn start(out: &'a mut dyn Write, has_details: bool) -> io::Result<Self> {
        Ok(Self { out, workbook: Workbook::new("Dictionary", &columns(has_details))?, has_details })
    }
}

impl Exporter for Xlsx<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let details = Vec::from_iter(details(row, self.has_details));
        let details =
            details.iter().map(|text| if text.is_empty() { Cell::Empty } else { Cell::Text(text) });
        self.workbook.row(&Vec::from_iter(cells(row).into_iter().chain(details)))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.workbook.finish(self.out)?;
        self.out.flush()
    }
}

fn decimals(figure: Option<f32>) -> String {
    figure.map_or(String::new(), |figure| format!("{figure:.4}"))
}

/// The figures have four decimals, as in the other tables.
fn cells<'a>(row: &ExportRow<'a>) -> [Cell<'a>; 7] {
    let rounded = |figure: f32| Cell::Number((f64::from(figure) * 1e4).round_ties_even() / 1e4);
    let [cosine, score, confidence] = row.figures().map(|f| f.map_or(Cell::Empty, rounded));
    let [source, target, origin] = [row.source, row.target, row.origin].map(Cell::Text);
    [source, Cell::Number(row.rank as f64), target, cosine, score, confidence, origin]
}

//! Writing a row of figures for each pair: TSV, CSV, JSON Lines or a workbook.

use std::io::{self, Write};

use super::writer::{COLUMNS, ExportRow, Exporter};
use crate::table::csv_writer::spreadsheet_csv;
use crate::table::guard::{csv_field, tsv_field};
use crate::table::workbook::{Cell, Workbook};

pub(super) struct Tsv<'a>(&'a mut dyn Write);

impl<'a> Tsv<'a> {
    pub fn start(out: &'a mut dyn Write) -> io::Result<Self> {
        writeln!(out, "{}", COLUMNS.map(|(name, _)| name).join("\t"))?;
        Ok(Self(out))
    }
}

impl Exporter for Tsv<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let [source, target] = [row.source, row.target].map(tsv_field);
        let [cosine, score, confidence] = row.figures().map(decimals);
        let ExportRow { rank, origin, .. } = row;
        writeln!(self.0, "{source}\t{rank}\t{target}\t{cosine}\t{score}\t{confidence}\t{origin}")
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Csv<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Csv<'a> {
    pub fn start(out: &'a mut dyn Write) -> io::Result<Self> {
        let mut writer = spreadsheet_csv(out)?;
        writer.write_record(COLUMNS.map(|(name, _)| name))?;
        Ok(Self(writer))
    }
}

impl Exporter for Csv<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let [source, target] = [row.source, row.target].map(csv_field);
        let [cosine, score, confidence] = row.figures().map(decimals);
        let rank = row.rank.to_string();
        Ok(self.0.write_record([
            &*source,
            &rank,
            &target,
            &cosine,
            &score,
            &confidence,
            row.origin,
        ])?)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Jsonl<'a>(pub &'a mut dyn Write);

impl Exporter for Jsonl<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        serde_json::to_writer(&mut *self.0, row)?;
        writeln!(self.0)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) struct Xlsx<'a> {
    out: &'a mut dyn Write,
    workbook: Workbook,
}

impl<'a> Xlsx<'a> {
    pub fn start(out: &'a mut dyn Write) -> io::Result<Self> {
        Ok(Self { out, workbook: Workbook::new("Dictionary", &COLUMNS)? })
    }
}

impl Exporter for Xlsx<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        self.workbook.row(&cells(row))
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

//! Writing a book as a table, with a row for each translation.

use std::io::{self, Write};

use lexmap_core::details::Details;

use super::writer::{ExportRow, Exporter};
use crate::memory::{self, EarlierVerdict, Trace, TraceKind, as_cell, marks};
use crate::table::sheet::SheetFormat;
use crate::table::sheet::SheetTable;

/// Each with its width in a workbook. The memory is out of sight there.
const COLUMNS: [(&str, f64); 14] = [
    ("source", 22.0),
    ("pos", 11.0),
    ("gender", 7.0),
    ("sense", 16.0),
    ("target", 24.0),
    ("target_gender", 7.0),
    ("verdict", 9.0),
    ("correction", 20.0),
    ("comment", 30.0),
    ("confidence", 11.0),
    ("origin", 9.0),
    ("example", 50.0),
    ("example_translation", 50.0),
    (memory::COLUMN, 0.0),
];

/// The rows wait in memory, because each must remember others.
pub(super) struct BookTable<'a> {
    pub out: &'a mut dyn Write,
    pub format: SheetFormat,
    pub languages: [&'a str; 2],
    pub earlier: &'a [EarlierVerdict],
    pub rows: Vec<(Vec<String>, Trace)>,
}

impl Exporter for BookTable<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let words = [row.source, row.target].map(as_cell);
        let [pos, gender, sense, target_gender, comment, example, translation] =
            Details::cells(row.details);
        let kind = match row.origin {
            "seed" => TraceKind::Seed,
            "review" => TraceKind::Reviewed,
            _ => TraceKind::Induced,
        };
        let confidence = row
            .confidence
            .filter(|_| kind == TraceKind::Induced)
            // Rounding must not make a guess look certain.
            .map(|chance| format!("{:.2}", chance.min(0.99)));
        let origin = if row.target.is_empty() { "" } else { row.origin };
        let ([source, target], [verdict, correction]) = (words.clone(), Default::default());
        let cells = vec![
            source,
            pos,
            gender,
            sense,
            target,
            target_gender,
            verdict,
            correction,
            comment,
            confidence.unwrap_or_default(),
            origin.into(),
            example,
            translation,
        ];
        let record = Trace {
            words,
            kind,
            is_noted: row.is_noted,
            marks: marks(row.details),
            guid: row.details.guid.clone(),
        };
        self.rows.push((cells, record));
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let (mut rows, records): (Vec<_>, Vec<_>) = self.rows.into_iter().unzip();
        for (row, cell) in
            rows.iter_mut().zip(memory::cells(&records, self.earlier, self.languages))
        {
            row.push(cell);
        }
        SheetTable { name: "Dictionary", columns: &COLUMNS, rows: &rows }
            .write(self.out, self.format)?;
        self.out.flush()
    }
}

//! Writing CSV for spreadsheets and for programs.

use std::io::{self, Write};

use csv::{Terminator, Writer, WriterBuilder};

fn builder() -> WriterBuilder {
    let mut builder = WriterBuilder::new();
    // Where the list separator is a semicolon, a bare one would start a cell, perhaps a formula.
    // The writer quotes any cell that holds the comment mark.
    builder.comment(Some(b';'));
    builder
}

/// A writer of CSV as a spreadsheet saves it. Words must go through [`csv_field`](crate::csv_field).
pub fn spreadsheet_csv<W: Write>(mut out: W) -> io::Result<Writer<W>> {
    // Without the byte order mark, Excel takes UTF-8 for the local legacy encoding.
    out.write_all("\u{FEFF}".as_bytes())?;
    Ok(builder().terminator(Terminator::CRLF).from_writer(out))
}

/// The rows as CSV with plain line ends.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = builder().flexible(true).from_writer(Vec::new());
    // Writing rows of any length to memory cannot fail.
    rows.into_iter().try_for_each(|row| writer.write_record(row)).ok();
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

//! The ways of printing that these commands share.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use unicode_width::UnicodeWidthStr;

use crate::error::{Error, Result};
use crate::output::{is_standard, write_atomically};

/// The file that `-o` names, unless it is standard output.
pub(super) fn output_file(output: &Option<PathBuf>) -> Option<&Path> {
    output.as_deref().filter(|path| !is_standard(path))
}

/// Feeds a file, whole or not at all, or else standard output, from work that can itself fail.
/// `write` is given the means to report a failed write.
pub(super) fn write_to(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write, &dyn Fn(io::Error) -> Error) -> Result<()>,
) -> Result<()> {
    let name = file.unwrap_or(Path::new("standard output"));
    write_atomically(file.unwrap_or(Path::new("-")), |out| write(out, &Error::writing(name)))
}

/// A word with nothing in it that a terminal would act on.
fn printable(word: &str) -> Cow<'_, str> {
    if word.contains(char::is_control) {
        word.escape_debug().to_string().into()
    } else {
        word.into()
    }
}

/// Rows of cells, in columns that line up on a terminal.
pub(super) fn write_columns(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(printable(row.get(column)?).width())).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().map(|cell| printable(cell)).zip(&widths) {
            line += &cell;
            line += &" ".repeat(width + 2 - cell.width());
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Four decimals, or nothing.
pub(super) fn decimals(value: Option<impl Into<f64>>) -> String {
    value.map(|value| format!("{:.4}", value.into())).unwrap_or_default()
}

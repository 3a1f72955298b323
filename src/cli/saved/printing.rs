//! The ways of printing that these commands share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lexmap_io::paths::is_standard;

use crate::report::text::columns;

/// The file that `-o` names, unless it is standard output.
pub(super) fn output_file(output: &Option<PathBuf>) -> Option<&Path> {
    output.as_deref().filter(|path| !is_standard(path))
}

/// Rows of words, in columns that line up on a terminal.
pub(super) fn write_columns(out: &mut dyn Write, rows: &[Vec<String>]) -> io::Result<()> {
    columns(out, usize::MAX, rows)
}

/// Four decimals, or nothing.
pub(super) fn decimals(value: Option<impl Into<f64>>) -> String {
    value.map(|value| format!("{:.4}", value.into())).unwrap_or_default()
}

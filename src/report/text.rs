//! Figures and columns as text for a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// Aligns rows. The first `left` columns are text; the rest are figures.
pub(crate) fn columns(out: &mut dyn Write, left: usize, rows: &[Vec<String>]) -> io::Result<()> {
    let clean = |cell: &String| cell.replace(char::is_control, " ");
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(clean).collect()).collect();
    let width = |at: usize| rows.iter().filter_map(|row| Some(row.get(at)?.width())).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in &rows {
        let padded = row.iter().zip(&widths).enumerate().map(|(at, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if at < left { format!("{cell}{gap}") } else { format!("{gap}{cell}") }
        });
        writeln!(out, "{}", padded.collect::<Vec<_>>().join("   ").trim_end())?;
    }
    Ok(())
}

pub(crate) fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// A difference between two shares, with its sign.
pub(crate) fn points(share: f64) -> String {
    format!("{:+.1}", 100.0 * share)
}

pub(crate) fn decimal(value: Option<f64>, digits: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.digits$}"))
}

/// A lowest confidence, rounded down so that it keeps the same words as printed.
pub(crate) fn threshold(confidence: Option<f64>) -> String {
    decimal(confidence.map(|lowest| (1000.0 * lowest).floor() / 1000.0), 3)
}

/// With commas between the thousands.
pub(crate) fn count(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

pub(crate) fn row<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(str::to_owned).into()
}

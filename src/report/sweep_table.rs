//! A sweep's one table, as CSV, Markdown, LaTeX and plain text.

use std::io::{self, Write};

use serde::Serialize;

use super::text;
use crate::dictionary::csv_setting;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SweepTable {
    /// The axes, without `seed`.
    pub keys: Vec<String>,
    /// Paths into the `test` block of results.json, such as `precision_at.1`.
    pub metrics: Vec<String>,
    pub rows: Vec<SweepRow>,
}

/// The cells that differ only in their seed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SweepRow {
    /// One for each key.
    pub values: Vec<String>,
    /// How many of the cells have results.
    pub runs: usize,
    /// One for each metric. Shares are from 0 to 1.
    pub figures: Vec<Option<Figure>>,
    /// The finished cells, relative to the sweep's folder.
    pub folders: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Figure {
    pub mean: f64,
    /// The sample standard deviation, where there are two runs or more.
    pub spread: Option<f64>,
}

impl Figure {
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        // About the first value, so that equal values have exactly that mean and no spread.
        let first = values.first()?;
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self { mean, spread: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()) })
    }
}

impl SweepTable {
    /// For programs: shares from 0 to 1 at full precision, and a `_sd` column after each.
    pub fn csv(&self) -> String {
        let text = |text: &String| match text.parse::<f64>() {
            Ok(number) if number.is_finite() => text.clone(),
            _ => csv_setting(text).into_owned(),
        };
        let number = |number: Option<f64>| number.map_or(String::new(), |n| n.to_string());
        let mut header: Vec<String> = self.keys.iter().map(text).collect();
        header.push("runs".to_owned());
        header.extend(self.metrics.iter().flat_map(|name| [name.clone(), format!("{name}_sd")]));
        header.push("error".to_owned());
        let rows = self.rows.iter().map(|row| {
            let mut cells: Vec<String> = row.values.iter().map(text).collect();
            cells.push(row.runs.to_string());
            for figure in &row.figures {
                cells.extend([figure.map(|f| f.mean), figure.and_then(|f| f.spread)].map(number));
            }
            cells.push(text(&row.errors.join("; ")));
            cells
        });
        [header].into_iter().chain(rows).map(|cells| cells.join(",") + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let escape = |character| match character {
            '\\' | '|' | '*' | '_' | '`' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
                format!("\\{character}")
            }
            _ => character.to_string(),
        };
        let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
        let mut lines: Vec<String> = self.escaped(escape).iter().map(line).collect();
        lines.insert(1, line(&self.alignments("---", "---:")));
        lines.concat()
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let escape = |character| match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
            // After the `\\` that ends a row, these would be read as its options.
            '[' | ']' | '*' => format!("{{{character}}}"),
            '\\' => "\\textbackslash{}".to_owned(),
            '~' => "\\textasciitilde{}".to_owned(),
            '^' => "\\textasciicircum{}".to_owned(),
            '<' | '>' | '|' => format!("${character}$"),
            '±' => "$\\pm$".to_owned(),
            '²' => "$^2$".to_owned(),
            _ => character.to_string(),
        };
        let line = |cells: &Vec<String>| format!("{} \\\\\n", cells.join(" & "));
        let mut lines: Vec<String> = self.escaped(escape).iter().map(line).collect();
        lines.insert(1, "\\hline\n".to_owned());
        let (columns, body) = (self.alignments("l", "r").concat(), lines.concat());
        format!("\\begin{{tabular}}{{{columns}}}\n\\hline\n{body}\\hline\n\\end{{tabular}}\n")
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        text::columns(out, self.keys.len(), &self.readable())
    }

    /// For people: a header, then rows with shares in percent.
    fn readable(&self) -> Vec<Vec<String>> {
        let headings = self.metrics.iter().map(|metric| heading(metric));
        let header = self.keys.iter().cloned().chain(["runs".to_owned()]).chain(headings);
        let row = |row: &SweepRow| {
            let value = |value: &String| if value.is_empty() { "-" } else { value }.to_owned();
            let runs = match row.runs {
                runs if row.errors.is_empty() => runs.to_string(),
                0 => "failed".to_owned(),
                runs => format!("{runs} (others failed)"),
            };
            let figures = self.metrics.iter().zip(&row.figures).map(|(name, f)| shown(name, *f));
            row.values.iter().map(value).chain([runs]).chain(figures).collect()
        };
        [header.collect()].into_iter().chain(self.rows.iter().map(row)).collect()
    }

    fn escaped(&self, escape: impl Fn(char) -> String) -> Vec<Vec<String>> {
        let cell =
            |cell: &String| cell.replace(char::is_control, " ").chars().map(&escape).collect();
        self.readable().iter().map(|row| row.iter().map(cell).collect()).collect()
    }

    fn alignments(&self, left: &str, right: &str) -> Vec<String> {
        [vec![left.to_owned(); self.keys.len()], vec![right.to_owned(); self.metrics.len() + 1]]
            .concat()
    }
}

fn heading(metric: &str) -> String {
    match metric.split_once('.') {
        Some(("precision_at", k)) => format!("P@{k} %"),
        Some((_, k)) => format!("MRR@{k}"),
        None if metric == "r2" => "r²".to_owned(),
        None => format!("{metric} %"),
    }
}

fn shown(metric: &str, figure: Option<Figure>) -> String {
    let (scale, digits) = if heading(metric).ends_with('%') { (100.0, 1) } else { (1.0, 3) };
    let number = |value: Option<f64>| text::decimal(value.map(|value| value * scale), digits);
    match figure {
        Some(Figure { mean, spread: spread @ Some(_) }) => {
            format!("{} ± {}", number(Some(mean)), number(spread))
        }
        _ => number(figure.map(|figure| figure.mean)),
    }
}

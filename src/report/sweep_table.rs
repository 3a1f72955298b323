//! A sweep's one table, as CSV, Markdown, LaTeX and plain text.

use lexmap_dictionary::csv_text;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;

use super::markup::{self, csv, csv_number};
use super::metric::{Figure, heading, is_share, rounded};
use super::text;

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
    /// The seed of each of those, if the sweep varies it.
    pub seeds: Vec<String>,
    pub errors: Vec<String>,
    /// The source words that the runs could really train on, as a mean.
    pub seed_words: Option<f64>,
    /// The same for the pairs.
    pub seed_pairs: Option<f64>,
    pub warnings: Vec<String>,
}

impl SweepTable {
    /// The place among the metrics of the overlap with no map, which only shared items have.
    pub fn baseline(&self) -> Option<usize> {
        self.place_of("source_overlap_at.")
    }

    /// The place of the metric that says which setting is best.
    pub fn deciding(&self) -> Option<usize> {
        self.place_of("neighbor_overlap_at.").or(self.place_of("precision_at."))
    }

    /// The places of the metrics that people are shown. Among shared items, finding an item's own
    /// vector says little about its neighbours, so P@k is only in the CSV.
    pub fn shown(&self) -> Vec<usize> {
        match self.baseline() {
            None => (0..self.metrics.len()).collect(),
            baseline => {
                [self.deciding(), baseline, self.place_of("r2")].into_iter().flatten().collect()
            }
        }
    }

    fn place_of(&self, start: &str) -> Option<usize> {
        self.metrics.iter().position(|metric| metric.starts_with(start))
    }

    /// For programs: shares from 0 to 1 at full precision, and a `_sd` column after each.
    pub fn csv(&self) -> String {
        let mut header: Vec<String> = self.keys.iter().map(|key| csv(key)).collect();
        header.push("runs".to_owned());
        header.extend(self.metrics.iter().flat_map(|name| [name.clone(), format!("{name}_sd")]));
        header.extend(text::row(["error", "seed_words", "seed_pairs", "warnings"]));
        let rows = self.rows.iter().map(|row| {
            let mut cells: Vec<String> = row.values.iter().map(|value| csv(value)).collect();
            cells.push(row.runs.to_string());
            for figure in &row.figures {
                cells.extend(
                    [figure.map(|f| f.mean), figure.and_then(|f| f.spread)].map(csv_number),
                );
            }
            cells.push(csv(&row.errors.join("; ")));
            cells.extend([row.seed_words, row.seed_pairs].map(csv_number));
            cells.push(csv(&row.warnings.join(" | ")));
            cells
        });
        csv_text([header].into_iter().chain(rows))
    }

    pub fn markdown(&self) -> String {
        let table = markup::markdown_table(&self.escaped(markup::markdown), self.keys.len());
        let notes = self.notes(|number, text| format!("{number}. {}\n", markup::markdown(text)));
        if notes.is_empty() { table } else { format!("{table}\nWarnings:\n\n{notes}") }
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let table = markup::tabular(&self.escaped(markup::latex), self.keys.len(), ["hline"; 3]);
        table + &self.notes(|number, text| format!("% Warning {number}: {text}\n"))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        text::columns(out, self.keys.len(), &self.readable())?;
        write!(out, "{}", self.notes(|number, text| format!("\nWarning {number}: {text}\n")))
    }

    /// Each warning once. Rows refer to them by their place here, counted from 1.
    pub fn warnings(&self) -> Vec<&String> {
        let mut seen = HashSet::new();
        self.rows.iter().flat_map(|row| &row.warnings).filter(|text| seen.insert(*text)).collect()
    }

    /// For each row, the numbers of its warnings, as in `1, 3`.
    pub fn warning_numbers(&self) -> Vec<String> {
        let numbers: HashMap<&String, usize> = self.warnings().into_iter().zip(1..).collect();
        let of_row = |row: &SweepRow| {
            row.warnings.iter().map(|text| numbers[text].to_string()).collect::<Vec<_>>().join(", ")
        };
        self.rows.iter().map(of_row).collect()
    }

    fn notes(&self, line: impl Fn(usize, &str) -> String) -> String {
        let numbered = (1..).zip(self.warnings());
        numbered.map(|(number, text)| line(number, &markup::one_line(text))).collect()
    }

    /// For people: a header, then rows with shares in percent.
    fn readable(&self) -> Vec<Vec<String>> {
        let numbers = self.warning_numbers();
        let has_warnings = numbers.iter().any(|numbers| !numbers.is_empty());
        let unit = |metric: &str| if is_share(metric) { " %" } else { "" };
        let mut header = [self.keys.clone(), text::row(["runs"])].concat();
        let places = self.shown();
        let metrics = places.iter().map(|&place| &self.metrics[place]);
        header.extend(metrics.map(|metric| heading(metric) + unit(metric)));
        header.extend(text::row(["seed words", "seed pairs"]));
        header.extend(has_warnings.then(|| "warnings".to_owned()));
        let or_dash = |value: &String| if value.is_empty() { "-" } else { value }.to_owned();
        let row = |(row, numbers): (&SweepRow, &String)| {
            let mut cells: Vec<String> = row.values.iter().map(or_dash).collect();
            cells.push(match row.runs {
                runs if row.errors.is_empty() => runs.to_string(),
                0 => "failed".to_owned(),
                runs => format!("{runs} (others failed)"),
            });
            cells.extend(places.iter().map(|&at| shown(&self.metrics[at], row.figures[at])));
            cells.extend([row.seed_words, row.seed_pairs].map(|count| text::decimal(count, 0)));
            cells.extend(has_warnings.then(|| or_dash(numbers)));
            cells
        };
        [header].into_iter().chain(self.rows.iter().zip(&numbers).map(row)).collect()
    }

    fn escaped(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        self.readable().iter().map(|row| row.iter().map(|cell| escape(cell)).collect()).collect()
    }
}

/// The keys that apply, each with its value.
pub(crate) fn settings(keys: &[String], values: &[String]) -> String {
    let settings = keys.iter().zip(values).filter(|(_, value)| !value.is_empty());
    settings.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
}

fn shown(metric: &str, figure: Option<Figure>) -> String {
    let Some(Figure { mean, spread }) = figure else { return "-".to_owned() };
    let spread = spread.map(|spread| format!(" ± {}", rounded(metric, spread)));
    rounded(metric, mean) + &spread.unwrap_or_default()
}

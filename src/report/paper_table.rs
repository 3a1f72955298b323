//! A table for a paper, as LaTeX, Markdown or CSV.

use lexmap_dictionary::csv_text;
use serde::Serialize;

use super::markup::{self, csv, csv_number};
use super::metric::{Figure, heading, is_share, rounded};

#[derive(Debug, Serialize)]
pub(crate) struct PaperTable {
    /// The keys whose values name the rows.
    pub keys: Vec<String>,
    pub columns: Vec<PaperColumn>,
    pub rows: Vec<PaperRow>,
    /// The value that the marks compare with.
    pub baseline: Option<String>,
    /// The level that an adjusted p-value must be below to get a mark.
    pub alpha: f64,
}

#[derive(Debug, Serialize)]
pub(crate) struct PaperColumn {
    pub name: String,
    /// A path into the `test` block of results.json.
    pub metric: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct PaperRow {
    /// One for each key.
    pub values: Vec<String>,
    /// One for each column.
    pub entries: Vec<Option<PaperCell>>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct PaperCell {
    #[serde(flatten)]
    pub figure: Figure,
    pub runs: usize,
    pub best: bool,
    pub test: Option<PairedTest>,
}

/// An entry against the baseline, on the test words that both cover.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct PairedTest {
    pub words: usize,
    pub difference: f64,
    pub p_value: f64,
    /// After Holm's correction for all the tests in the table.
    pub adjusted_p_value: f64,
}

/// How one format writes an entry.
struct Style {
    escape: fn(&str) -> String,
    bold: [&'static str; 2],
    /// For significantly better, and for significantly worse.
    marks: [&'static str; 2],
    plus_minus: &'static str,
}

impl PaperTable {
    /// A `tabular` for the booktabs package, below comments that a caption can be written from.
    pub fn latex(&self) -> String {
        let style = Style {
            escape: markup::latex,
            bold: ["\\textbf{", "}"],
            marks: ["$^\\dagger$", "$^\\ddagger$"],
            plus_minus: "$\\pm$",
        };
        let comment = |note: String| format!("% {}\n", markup::one_line(&note));
        let notes: String = self.notes(&style, str::to_owned).into_iter().map(comment).collect();
        let rules = ["toprule", "midrule", "bottomrule"];
        let table = markup::tabular(&self.cells(&style), self.keys.len(), rules);
        format!("% This table needs \\usepackage{{booktabs}}.\n{notes}{table}")
    }

    pub fn markdown(&self) -> String {
        let style =
            Style {
                escape: markup::markdown, bold: ["**"; 2], marks: ["†", "‡"], plus_minus: "±"
            };
        let table = markup::markdown_table(&self.cells(&style), self.keys.len());
        format!("{table}\n{}\n", self.notes(&style, markup::markdown).join("\n"))
    }

    /// For programs: the means at full precision, and after them any spreads and p-values.
    pub fn csv(&self) -> String {
        type Part = fn(&PaperCell) -> Option<f64>;
        let parts: [(&str, Part); 4] = [
            ("", |entry| Some(entry.figure.mean)),
            ("_sd", |entry| entry.figure.spread),
            ("_p", |entry| Some(entry.test.as_ref()?.p_value)),
            ("_p_holm", |entry| Some(entry.test.as_ref()?.adjusted_p_value)),
        ];
        let labels = [&self.keys].into_iter().chain(self.rows.iter().map(|row| &row.values));
        let mut lines: Vec<Vec<String>> =
            labels.map(|labels| labels.iter().map(|label| csv(label)).collect()).collect();
        for (suffix, part) in parts {
            for (place, column) in self.columns.iter().enumerate() {
                let values = self.rows.iter().map(|row| part(row.entries[place].as_ref()?));
                if suffix.is_empty() || values.clone().any(|value| value.is_some()) {
                    let name = csv(&format!("{}{suffix}", column.name));
                    let cells = [name].into_iter().chain(values.map(csv_number));
                    lines.iter_mut().zip(cells).for_each(|(line, cell)| line.push(cell));
                }
            }
        }
        csv_text(lines)
    }

    fn cells(&self, style: &Style) -> Vec<Vec<String>> {
        let label = |text: &String| if text.is_empty() { "-".into() } else { (style.escape)(text) };
        let header = self.keys.iter().chain(self.columns.iter().map(|column| &column.name));
        let row = |row: &PaperRow| {
            let entries = row.entries.iter().zip(&self.columns).map(|(entry, column)| {
                entry.as_ref().map_or("-".into(), |entry| self.shown(entry, &column.metric, style))
            });
            row.values.iter().map(label).chain(entries).collect()
        };
        [header.map(label).collect()].into_iter().chain(self.rows.iter().map(row)).collect()
    }

    fn shown(&self, entry: &PaperCell, metric: &str, style: &Style) -> String {
        let [open, close] = if entry.best { style.bold } else { [""; 2] };
        let test = entry.test.as_ref().filter(|test| test.adjusted_p_value < self.alpha);
        let mark = test.map_or("", |test| style.marks[usize::from(test.difference < 0.0)]);
        let spread = |spread| format!(" {} {}", style.plus_minus, rounded(metric, spread));
        let spread = entry.figure.spread.map(spread).unwrap_or_default();
        format!("{open}{}{close}{mark}{spread}", rounded(metric, entry.figure.mean))
    }

    /// What a reader needs to be told about the figures.
    fn notes(&self, style: &Style, escape: fn(&str) -> String) -> Vec<String> {
        let unit = |metric: &str| if is_share(metric) { " in percent" } else { "" };
        let metrics =
            self.columns.iter().map(|column| heading(&column.metric) + unit(&column.metric));
        let mut metrics: Vec<String> = metrics.collect();
        metrics.dedup();
        let entries = || self.rows.iter().flat_map(|row| row.entries.iter().flatten());
        let mut notes = vec![format!("The figures are {}.", escape(&metrics.join(", ")))];
        if entries().any(|entry| entry.best) {
            notes.push("The best is in bold.".to_owned());
        }
        if entries().any(|entry| entry.figure.spread.is_some()) {
            let sign = style.plus_minus;
            notes.push(format!("{sign} gives the standard deviation over random seeds."));
        }
        if let Some(baseline) = &self.baseline {
            let (tests, [better, worse]) = (entries().filter(|e| e.test.is_some()), style.marks);
            notes.push(format!(
                "{better} is significantly better than {}, and {worse} significantly worse, in a \
                 paired test over words at the level {} with Holm's correction for {} tests.",
                escape(baseline),
                self.alpha,
                tests.count()
            ));
        }
        notes
    }
}

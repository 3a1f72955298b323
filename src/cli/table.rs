//! `lexmap table`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use lexmap_core::error::{Error, Result};
use lexmap_io::output::Output;
use lexmap_io::paths::is_standard;

use super::run::key_and_value;
use super::terminal::{Context, shown};
use crate::experiment::folder::run_files;
use crate::experiment::table::{Added, PivotOptions, Selection, pivot};

const EXAMPLES: &str = "\
Examples:
  lexmap table runs/sweep --rows mapping.method --columns dictionary.size --baseline ridge
  lexmap table runs/study --rows system --columns pair --add VecMap en-de runs/vecmap -o table.tex
  lexmap table runs/study --rows threshold --metric coverage,P@1,P@5 --where pair=en-de";

/// Turn a finished sweep into a table for a paper
///
/// Runs that differ only in `seed` give a mean and a standard deviation. The table has an average
/// column, and the best figure of each column in bold.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TableCommand {
    /// The folder that `lexmap sweep` wrote
    sweep: PathBuf,
    /// The keys of the sweep whose values name the rows; `threshold` gives each cosine threshold
    #[arg(long, value_name = "KEY,..", value_delimiter = ',', required = true)]
    rows: Vec<String>,
    /// The keys whose values name the columns [default: a column for each metric]
    #[arg(long, value_name = "KEY,..", value_delimiter = ',')]
    columns: Vec<String>,
    /// P@K, MRR@K, coverage, or any path under `test` in results.json
    #[arg(long, value_name = "M,..", value_delimiter = ',', default_value = "P@1")]
    metric: Vec<String>,
    /// Mark what differs significantly from this row or column, with Holm's correction
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    baseline: Option<String>,
    /// The level of significance
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = level)]
    alpha: f64,
    /// Use only the cells in which a key has this value; may be repeated
    #[arg(long = "where", value_name = "KEY=VALUE", value_parser = key_and_value)]
    held: Vec<(String, String)>,
    /// Add a folder from `run`, `evaluate --out` or `score --out`; may be repeated
    #[arg(long, num_args = 3, value_names = ["ROW", "COLUMN", "DIR"])]
    add: Vec<String>,
    /// Write to a .tex, .md or .csv file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format, whatever the file's name [default: markdown]
    #[arg(long, value_enum)]
    format: Option<TableSyntax>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableSyntax {
    Latex,
    Markdown,
    Csv,
}

fn level(text: &str) -> Result<f64, &'static str> {
    let level = text.parse().ok().filter(|&level| 0.0 < level && level < 1.0);
    level.ok_or("write a number between 0 and 1, such as 0.05")
}

fn format_of(path: &Path) -> Result<TableSyntax> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "tex" | "latex" => Ok(TableSyntax::Latex),
        "md" | "markdown" => Ok(TableSyntax::Markdown),
        "csv" => Ok(TableSyntax::Csv),
        _ => Err(Error::in_file(
            path,
            "cannot tell a format from this name; end it in .tex, .md or .csv, or give `--format`",
        )),
    }
}

impl TableCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = self.output.filter(|path| !is_standard(path));
        let format = match (self.format, &file) {
            (None, Some(path)) => format_of(path)?,
            (format, _) => format.unwrap_or(TableSyntax::Markdown),
        };
        let added = self.add.as_chunks().0.iter().map(|[row, column, folder]| Added {
            labels: [row.clone(), column.clone()],
            folder: folder.into(),
        });
        let selection = Selection {
            sweep: self.sweep.clone(),
            keys: [self.rows, self.columns],
            held: self.held,
            added: added.collect(),
        };
        let options = PivotOptions {
            selection,
            metrics: self.metric,
            baseline: self.baseline,
            alpha: self.alpha,
        };
        let (table, folders) = pivot(&options, context.progress())?;
        let text = match format {
            TableSyntax::Latex => table.latex(),
            TableSyntax::Markdown => table.markdown(),
            TableSyntax::Csv => table.csv(),
        };
        if let Some(file) = &file {
            let inputs = folders.iter().chain([&self.sweep]).flat_map(|folder| run_files(folder));
            Output::editable(file, inputs.collect(), context.force)?
                .write_bytes(text.as_bytes())?;
            context.note(&format!("Wrote {}", shown(file)));
        }
        match (context.json, file) {
            (true, _) => context.print_json(&table),
            (_, None) => context.print(|out| write!(out, "{text}")),
            _ => Ok(()),
        }
    }
}

//! Pivots a finished sweep into a table for a paper.

mod baseline;
mod grid;

use std::path::PathBuf;

use baseline::Baseline;
use lexmap_core::error::{Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_evaluation::significance::holm;
use serde_json::Value;

use crate::report::metric::{Figure, heading, rounded};
use crate::report::paper_table::{PaperCell, PaperColumn, PaperRow, PaperTable};
pub(crate) use grid::{Added, Selection};
use grid::{Grid, Member};

pub(crate) struct PivotOptions {
    pub selection: Selection,
    /// Paths into the `test` block of results.json, or names such as `P@1`.
    pub metrics: Vec<String>,
    pub baseline: Option<String>,
    pub alpha: f64,
}

/// Also gives the folders that were read.
pub(crate) fn pivot(
    options: &PivotOptions,
    progress: &dyn Progress,
) -> Result<(PaperTable, Vec<PathBuf>)> {
    let grid = Grid::read(&options.selection, progress)?;
    let find = |value: &String| Baseline::find(value, &grid);
    let baseline = options.baseline.as_ref().map(find).transpose()?;
    let row = |values: &Vec<String>| PaperRow { values: values.clone(), entries: Vec::new() };
    let mut table = PaperTable {
        keys: grid.keys[0].clone(),
        columns: Vec::new(),
        rows: grid.lines[0].iter().map(row).collect(),
        baseline: options.baseline.clone(),
        alpha: options.alpha,
    };
    for name in &options.metrics {
        let metric = metric_path(name, &grid)?;
        let mut entries = entries(&grid, &metric);
        baseline.iter().try_for_each(|baseline| baseline.test(&grid, &metric, &mut entries))?;
        // With the baseline among the columns, the systems are the columns.
        let across = baseline.as_ref().is_some_and(Baseline::is_column);
        let mut names: Vec<String> = grid.lines[1].iter().map(|line| line.join(", ")).collect();
        if names.len() > 1 && !across {
            names.push("average".to_owned());
            (0..).zip(&mut entries).for_each(|(row, own)| own.push(average(&grid, row, &metric)));
        }
        // Rows by threshold are one system, which does not compete with itself.
        if !grid.has_thresholds {
            mark_best(&mut entries, &metric, across);
        }
        table.columns.extend(names.into_iter().map(|name| {
            let name = match (grid.keys[1].is_empty(), options.metrics.len()) {
                (true, _) => heading(&metric),
                (_, 1) => name,
                _ => format!("{name} {}", heading(&metric)),
            };
            PaperColumn { name, metric: metric.clone() }
        }));
        table.rows.iter_mut().zip(entries).for_each(|(row, own)| row.entries.extend(own));
    }
    ensure!(
        baseline.is_none() || correct_for_many_tests(&mut table) > 0,
        "`--baseline` has nothing to test: it needs another system in the table, and a metric that \
         is a precision or an MRR over all test words"
    );
    Ok((table, grid.members().map(|member| member.folder.clone()).collect()))
}

/// The path that a name stands for. Some run must have a figure there.
fn metric_path(name: &str, grid: &Grid) -> Result<String> {
    let path = match name.to_lowercase().split_once('@') {
        Some(("p", k)) => format!("precision_at.{k}"),
        Some(("mrr", k)) => format!("mrr_at.{k}"),
        Some(("overlap", k)) => format!("neighbor_overlap_at.{k}"),
        _ => name.to_owned(),
    };
    let mut known = Vec::new();
    for (key, value) in grid.members().take(1).filter_map(|m| m.scores.as_object()).flatten() {
        match value {
            Value::Number(_) => known.push(key.clone()),
            Value::Object(inner) => {
                let numbers = inner.iter().filter(|(_, value)| value.is_number());
                known.extend(numbers.map(|(cutoff, _)| format!("{key}.{cutoff}")));
            }
            _ => {}
        }
    }
    ensure!(
        grid.members().any(|member| member.figure(&path).is_some()),
        "no run has a figure for {}; give `--metric` a path under `test` in results.json, such as {}",
        quoted(name),
        known.join(", ")
    );
    Ok(path)
}

fn entry(values: &[f64]) -> Option<PaperCell> {
    Some(PaperCell { figure: Figure::of(values)?, runs: values.len(), best: false, test: None })
}

fn figures(members: &[Member], metric: &str) -> Vec<f64> {
    members.iter().filter_map(|member| member.figure(metric)).collect()
}

fn entries(grid: &Grid, metric: &str) -> Vec<Vec<Option<PaperCell>>> {
    let of_row = |row| {
        (0..grid.lines[1].len())
            .map(|column| entry(&figures(grid.at([row, column]), metric)))
            .collect()
    };
    (0..grid.lines[0].len()).map(of_row).collect()
}

/// The mean of a row's columns, if it has them all. Its spread is that of each seed's own average.
fn average(grid: &Grid, row: usize, metric: &str) -> Option<PaperCell> {
    let places = (0..grid.lines[1].len()).map(|column| grid.at([row, column]));
    let columns: Vec<Vec<f64>> = places.clone().map(|members| figures(members, metric)).collect();
    let mean = |values: Vec<f64>| Some(Figure::of(&values)?.mean);
    let seeds = |members: &[Member]| Vec::from_iter(members.iter().map(|m| m.seed.clone()));
    let (first, runs) = (seeds(grid.at([row, 0])), columns[0].len());
    let are_alike = places.zip(&columns).all(|(at, own)| seeds(at) == first && own.len() == runs);
    let averages: Option<Vec<f64>> = match are_alike {
        true => (0..runs).map(|run| mean(columns.iter().map(|own| own[run]).collect())).collect(),
        false => Some(vec![mean(columns.into_iter().map(mean).collect::<Option<_>>()?)?]),
    };
    entry(&averages?)
}

/// Marks the best of each column, or `across` each row. Figures that print alike tie.
fn mark_best(entries: &mut [Vec<Option<PaperCell>>], metric: &str, across: bool) {
    let sign = if metric.ends_with("rmse") || metric.ends_with("error") { -1.0 } else { 1.0 };
    let mut rivals: Vec<Vec<&mut PaperCell>> = Vec::new();
    for (row, own) in entries.iter_mut().enumerate() {
        for (column, entry) in own.iter_mut().enumerate() {
            let line = if across { row } else { column };
            rivals.resize_with(rivals.len().max(line + 1), Vec::new);
            rivals[line].extend(entry);
        }
    }
    for rivals in rivals.into_iter().filter(|rivals| rivals.len() > 1) {
        let best = rivals.iter().map(|entry| sign * entry.figure.mean).fold(f64::MIN, f64::max);
        let best = rounded(metric, sign * best);
        rivals
            .into_iter()
            .for_each(|entry| entry.best = rounded(metric, entry.figure.mean) == best);
    }
}

/// Gives the number of tests.
fn correct_for_many_tests(table: &mut PaperTable) -> usize {
    let entries = table.rows.iter_mut().flat_map(|row| row.entries.iter_mut().flatten());
    let mut tests: Vec<_> = entries.filter_map(|entry| entry.test.as_mut()).collect();
    let adjusted = holm(&tests.iter().map(|test| test.p_value).collect::<Vec<_>>());
    tests.iter_mut().zip(adjusted).for_each(|(test, p)| test.adjusted_p_value = p);
    tests.len()
}

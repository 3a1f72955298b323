//! A sweep's page: its table, and a plot of each metric.

use lexmap_core::error::Result;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::comparison::{ComparedRun, Comparisons};
use super::page::render;
use super::panel::Panel;
use crate::report::answer::Conclusion;
use crate::report::metric::{heading, is_share};
use crate::report::sweep_table::{SweepRow, SweepTable};

#[derive(Serialize)]
struct Column {
    name: String,
    /// Among the table's metrics.
    place: usize,
    is_share: bool,
    /// `None` where all rows tie.
    best: Option<f64>,
    panel: Option<Panel>,
}

pub(crate) fn sweep(table: &SweepTable) -> Result<String> {
    // A figure that no setting changes is said once, to leave room for the others.
    let coverage = table.shown().into_iter().find(|&place| table.metrics[place] == "coverage");
    let same_coverage =
        coverage.and_then(|place| same(table, |row| Some(row.figures[place]?.mean)));
    let shown = table
        .shown()
        .into_iter()
        .filter(|&place| Some(place) != coverage || same_coverage.is_none());
    let columns = shown.map(|place| column(table, place));
    let page = context! {
        conclusion => Serde(Conclusion::of_sweep(table)),
        same_coverage => same_coverage,
        same_words => same(table, |row| row.seed_words),
        same_pairs => same(table, |row| row.seed_pairs),
        table => Serde(table),
        warnings => Serde(table.warnings()),
        warning_numbers => Serde(table.warning_numbers()),
        columns => Serde(columns.collect::<Result<Vec<_>>>()?),
    };
    render("sweep.html", page)
}

/// The value that all rows have, of those that have any.
fn same(table: &SweepTable, value: impl Fn(&SweepRow) -> Option<f64>) -> Option<f64> {
    let mut values = table.rows.iter().filter_map(value);
    values.next().filter(|&first| values.all(|value| value == first))
}

fn column(table: &SweepTable, place: usize) -> Result<Column> {
    let metric = &table.metrics[place];
    let entry = |row: &SweepRow| {
        let figure = row.figures.get(place)?.as_ref()?;
        Some(ComparedRun { values: row.values.clone(), mean: figure.mean, spread: figure.spread })
    };
    let entries: Vec<ComparedRun> = table.rows.iter().filter_map(entry).collect();
    let means = || entries.iter().map(|entry| entry.mean);
    // Among shared items only the overlap decides.
    let competes = table.baseline().is_none() || table.deciding() == Some(place);
    let best =
        means().reduce(f64::max).filter(|&best| competes && means().any(|mean| mean != best));
    let note = match entries.iter().any(|entry| entry.spread.is_some()) {
        true => "Means over runs; bars reach one standard deviation each way.",
        false => "One run for each point.",
    };
    let plot = Comparisons { keys: &table.keys, metric, entries }.plot();
    let plot = plot.filter(|_| table.baseline() != Some(place));
    let (id, name) = (metric.replace(['.', '_'], "-"), heading(metric));
    let panel = plot.map(|plot| Panel::new(&id, &name, note, &plot)).transpose()?;
    Ok(Column { name, place, is_share: is_share(metric), best, panel })
}

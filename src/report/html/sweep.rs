//! A sweep's page: its table, and a plot of each metric.

use lexmap_core::error::Result;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

use super::comparison::{ComparedRun, Comparisons};
use super::page::render;
use super::panel::Panel;
use crate::report::metric::{heading, is_share};
use crate::report::sweep_table::{SweepRow, SweepTable};

#[derive(Serialize)]
struct Column {
    name: String,
    is_share: bool,
    /// `None` where all rows tie.
    best: Option<f64>,
    panel: Option<Panel>,
}

pub(crate) fn sweep(table: &SweepTable) -> Result<String> {
    let columns = (0..table.metrics.len()).map(|place| column(table, place));
    let page = context! {
        table => Serde(table),
        warnings => Serde(table.warnings()),
        warning_numbers => Serde(table.warning_numbers()),
        columns => Serde(columns.collect::<Result<Vec<_>>>()?),
    };
    render("sweep.html", page)
}

fn column(table: &SweepTable, place: usize) -> Result<Column> {
    let metric = &table.metrics[place];
    let entry = |row: &SweepRow| {
        let figure = row.figures.get(place)?.as_ref()?;
        Some(ComparedRun { values: row.values.clone(), mean: figure.mean, spread: figure.spread })
    };
    let entries: Vec<ComparedRun> = table.rows.iter().filter_map(entry).collect();
    let means = || entries.iter().map(|entry| entry.mean);
    let best = means().reduce(f64::max).filter(|&best| means().any(|mean| mean != best));
    let note = match entries.iter().any(|entry| entry.spread.is_some()) {
        true => "Means over runs; bars reach one standard deviation each way.",
        false => "One run for each point.",
    };
    let plot = Comparisons { keys: &table.keys, metric, entries }.plot();
    // Coverage seldom depends on the settings, and a flat line says nothing.
    let plot = plot.filter(|_| best.is_some() || metric != "coverage");
    let (id, name) = (metric.replace(['.', '_'], "-"), heading(metric));
    let panel = plot.map(|plot| Panel::new(&id, &name, note, &plot)).transpose()?;
    Ok(Column { name, is_share: is_share(metric), best, panel })
}

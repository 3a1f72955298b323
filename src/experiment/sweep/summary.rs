//! From the cells' test scores to the sweep's table.

use std::collections::{BTreeSet, HashMap};

use super::cell::cell_folder;
use crate::config::Sweep;
use crate::error::Result;
use crate::evaluation::Scores;
use crate::report::html;
use crate::report::sweep_table::{Figure, SweepRow, SweepTable};

pub(super) const FILES: [&str; 4] = ["sweep.csv", "sweep.md", "sweep.tex", "report.html"];

pub(super) fn files(table: &SweepTable) -> Result<Vec<(String, Vec<u8>)>> {
    let texts = [table.csv(), table.markdown(), table.latex(), html::sweep(table)?];
    Ok(FILES.map(str::to_owned).into_iter().zip(texts.map(String::into_bytes)).collect())
}

#[derive(Clone, Copy)]
enum Metric {
    Coverage,
    Precision(usize),
    Mrr(usize),
    R2,
}

impl Metric {
    fn name(self) -> String {
        match self {
            Self::Coverage => "coverage".to_owned(),
            Self::Precision(k) => format!("precision_at.{k}"),
            Self::Mrr(k) => format!("mrr_at.{k}"),
            Self::R2 => "r2".to_owned(),
        }
    }

    fn of(self, scores: &Scores) -> Option<f64> {
        match self {
            Self::Coverage => Some(scores.coverage),
            Self::Precision(k) => *scores.precision_at.get(&k)?,
            Self::Mrr(k) => *scores.mrr_at.get(&k)?,
            Self::R2 => scores.r2,
        }
    }
}

/// `results` has an entry for each cell.
pub(super) fn table(sweep: &Sweep, results: &[Result<Option<Scores>>]) -> SweepTable {
    let cutoffs: BTreeSet<usize> =
        sweep.cells.iter().flat_map(|cell| cell.plan.evaluation.k.clone()).collect();
    let mut metrics = vec![Metric::Coverage];
    metrics.extend(cutoffs.iter().copied().map(Metric::Precision));
    metrics.extend(cutoffs.last().copied().map(Metric::Mrr));
    metrics.push(Metric::R2);

    let unseeded = |labels: &[String]| -> Vec<String> {
        let kept = labels.iter().zip(&sweep.keys).filter(|(_, key)| *key != "seed");
        kept.map(|(label, _)| label.clone()).collect()
    };
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (number, cell) in sweep.cells.iter().enumerate() {
        let place = *places.entry(unseeded(&cell.labels)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(number);
    }

    let row = |cells: &Vec<usize>| {
        let (mut tested, mut folders, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for &cell in cells {
            match &results[cell] {
                Ok(scores) => {
                    tested.extend(scores);
                    let folder = cell_folder(sweep, &sweep.cells[cell]);
                    folders.push(folder.to_string_lossy().replace('\\', "/"));
                }
                Err(error) => errors.push(error.to_string()),
            }
        }
        errors.dedup();
        let figure = |metric: &Metric| {
            Figure::of(&tested.iter().filter_map(|scores| metric.of(scores)).collect::<Vec<_>>())
        };
        let (values, runs) = (unseeded(&sweep.cells[cells[0]].labels), folders.len());
        SweepRow { values, runs, figures: metrics.iter().map(figure).collect(), folders, errors }
    };
    SweepTable {
        keys: unseeded(&sweep.keys),
        rows: groups.iter().map(row).collect(),
        metrics: metrics.into_iter().map(Metric::name).collect(),
    }
}

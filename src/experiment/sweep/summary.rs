//! From the cells' results to the sweep's table.

use std::collections::{BTreeSet, HashMap, HashSet};

use lexmap_core::error::Result;
use lexmap_evaluation::{ResultsFile, Scores, Training};

use super::cell::cell_folder;
use crate::config::Sweep;
use crate::report::html;
use crate::report::metric::Figure;
use crate::report::sweep_table::{SweepRow, SweepTable};

/// The axis that tables take means over.
pub(crate) const SEED: &str = "seed";

pub(super) const FILES: [&str; 4] = ["sweep.csv", "sweep.md", "sweep.tex", "report.html"];

pub(super) fn files(table: &SweepTable) -> Result<Vec<(String, Vec<u8>)>> {
    let texts = [table.csv(), table.markdown(), table.latex(), html::sweep(table)?];
    Ok(FILES.map(str::to_owned).into_iter().zip(texts.map(String::into_bytes)).collect())
}

/// What the table needs of a cell's results.
pub(super) struct Finished {
    pub signature: String,
    test: Option<Scores>,
    train: Option<Training>,
    warnings: Vec<String>,
}

impl Finished {
    pub fn of(record: ResultsFile) -> Self {
        Self {
            warnings: record.all_warnings(),
            test: record.test,
            // The pairs that a text's run is fitted on are mostly links, and no seeds.
            train: record.train.filter(|_| record.corpus.is_none()),
            signature: record.signature,
        }
    }
}

#[derive(Clone, Copy)]
enum Metric {
    Coverage,
    Precision(usize),
    Mrr(usize),
    R2,
    Overlap(usize),
    Unmapped(usize),
}

impl Metric {
    fn name(self) -> String {
        match self {
            Self::Coverage => "coverage".to_owned(),
            Self::Precision(k) => format!("precision_at.{k}"),
            Self::Mrr(k) => format!("mrr_at.{k}"),
            Self::R2 => "r2".to_owned(),
            Self::Overlap(k) => format!("neighbor_overlap_at.{k}"),
            Self::Unmapped(k) => format!("source_overlap_at.{k}"),
        }
    }

    fn of(self, scores: &Scores) -> Option<f64> {
        match self {
            Self::Coverage => Some(scores.coverage),
            Self::Precision(k) => *scores.precision_at.get(&k)?,
            Self::Mrr(k) => *scores.mrr_at.get(&k)?,
            Self::R2 => scores.r2,
            Self::Overlap(k) => *scores.neighbor_overlap_at.get(&k)?,
            Self::Unmapped(k) => *scores.source_overlap_at.get(&k)?,
        }
    }
}

/// `results` has an entry for each cell.
pub(super) fn table(sweep: &Sweep, results: &[Result<Finished>]) -> SweepTable {
    let cutoffs: BTreeSet<usize> =
        sweep.cells.iter().flat_map(|cell| cell.plan.evaluation.k.clone()).collect();
    let mut metrics = vec![Metric::Coverage];
    metrics.extend(cutoffs.iter().copied().map(Metric::Precision));
    metrics.extend(cutoffs.last().copied().map(Metric::Mrr));
    metrics.push(Metric::R2);
    if sweep.cells.iter().any(|cell| cell.plan.dictionary.shared.is_some()) {
        // With few held-out items, the largest cut-off has no value.
        let tests = results.iter().flatten().flat_map(|cell| &cell.test);
        let k = tests.filter_map(Scores::overlap_cutoff).min().or(cutoffs.last().copied());
        metrics.extend(k.into_iter().flat_map(|k| [Metric::Overlap(k), Metric::Unmapped(k)]));
    }

    let unseeded = |labels: &[String]| -> Vec<String> {
        let kept = labels.iter().zip(&sweep.keys).filter(|(_, key)| *key != SEED);
        kept.map(|(label, _)| label.clone()).collect()
    };
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (number, cell) in sweep.cells.iter().enumerate() {
        let place = *places.entry(unseeded(&cell.labels)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(number);
    }

    let seed_key = sweep.keys.iter().position(|key| key == SEED);
    let row = |cells: &Vec<usize>| {
        let (mut finished, mut folders, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let mut seed_labels = Vec::new();
        for &cell in cells {
            match &results[cell] {
                Ok(result) => {
                    finished.push(result);
                    seed_labels.extend(seed_key.map(|key| sweep.cells[cell].labels[key].clone()));
                    folders.push(cell_folder(&sweep.keys, &sweep.cells[cell].labels));
                }
                Err(error) => {
                    errors.push(sweep.cells[cell].plan.without_folders(&error.to_string()))
                }
            }
        }
        errors.dedup();
        let figure = |of: &dyn Fn(&Finished) -> Option<f64>| {
            Figure::of(&finished.iter().filter_map(|cell| of(cell)).collect::<Vec<_>>())
        };
        let seeds = |of: fn(&Training) -> usize| {
            Some(figure(&|cell| Some(of(cell.train.as_ref()?) as f64))?.mean)
        };
        let mut seen = HashSet::new();
        let warnings = finished.iter().flat_map(|cell| &cell.warnings);
        SweepRow {
            values: unseeded(&sweep.cells[cells[0]].labels),
            runs: folders.len(),
            figures: metrics.iter().map(|m| figure(&|cell| m.of(cell.test.as_ref()?))).collect(),
            folders,
            seeds: seed_labels,
            errors,
            seed_words: seeds(|train| train.words),
            seed_pairs: seeds(|train| train.pairs),
            warnings: warnings.filter(|text| seen.insert(*text)).cloned().collect(),
        }
    };
    SweepTable {
        keys: unseeded(&sweep.keys),
        rows: groups.iter().map(row).collect(),
        metrics: metrics.into_iter().map(Metric::name).collect(),
    }
}

//! Paired differences between saved runs on the same test words.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lexmap_core::error::{Result, ensure};
use lexmap_evaluation::paired_interval;
use lexmap_evaluation::significance::{mcnemar, paired_t};
use serde::Serialize;

use super::tested::{Paired, Tested};

/// How one run differs from the baseline.
#[derive(Debug, Serialize)]
pub(crate) struct Comparison {
    pub baseline: String,
    pub run: String,
    /// The test words that both cover. All figures are over these.
    pub words: usize,
    /// The test words that only one of them covers.
    pub left_out: usize,
    pub precision_at: BTreeMap<usize, Difference>,
    /// At the largest cut-off that both have.
    pub mrr_at: BTreeMap<usize, Difference>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Difference {
    pub baseline: f64,
    pub run: f64,
    pub difference: f64,
    /// The 95% interval of the difference.
    pub interval: [f64; 2],
    /// Whether the p-value is below 0.05.
    pub significant: bool,
    /// The words on which the run does better.
    pub won: Vec<String>,
    pub lost: Vec<String>,
    /// Two-sided: from McNemar's exact test for a precision, and the paired t-test for MRR.
    pub p_value: f64,
}

/// Compares each of the others with the baseline.
pub(crate) fn compare(baseline: &Path, others: &[PathBuf]) -> Result<Vec<Comparison>> {
    let baseline = Tested::read(baseline)?;
    others.iter().map(|folder| Comparison::of(&baseline, &Tested::read(folder)?)).collect()
}

impl Comparison {
    fn of(baseline: &Tested, run: &Tested) -> Result<Self> {
        let (paired, first, second) =
            (baseline.paired_with(run, false)?, &baseline.name, &run.name);
        let mut cutoffs = baseline.cutoffs.clone();
        cutoffs.retain(|k| run.cutoffs.contains(k));
        ensure!(!cutoffs.is_empty(), "{first} and {second} share no cut-off in `evaluation.k`");
        let difference = |&k: &usize, reciprocal| (k, Difference::of(&paired, k, reciprocal));
        Ok(Self {
            baseline: first.clone(),
            run: second.clone(),
            words: paired.words.len(),
            left_out: paired.left_out,
            precision_at: cutoffs.iter().map(|k| difference(k, false)).collect(),
            mrr_at: cutoffs.last().map(|k| difference(k, true)).into_iter().collect(),
        })
    }
}

impl Difference {
    fn of(Paired { words, .. }: &Paired, k: usize, reciprocal: bool) -> Self {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let scores = words.iter().map(|(_, a, b)| (a.score(k, reciprocal), b.score(k, reciprocal)));
        let (before, after): (Vec<f64>, Vec<f64>) = scores.unzip();
        let gains: Vec<f64> =
            after.iter().zip(&before).map(|(after, before)| after - before).collect();
        let interval = paired_interval(&gains).unwrap_or_default();
        let [won, lost] = [1.0, -1.0].map(|sign: f64| {
            let chosen = words.iter().zip(&gains).filter(|(_, gain)| *gain * sign > 0.0);
            chosen.map(|(word, _)| word.0.to_owned()).collect::<Vec<_>>()
        });
        let p_value = if reciprocal { paired_t(&gains) } else { mcnemar(won.len(), lost.len()) };
        Self {
            baseline: mean(&before),
            run: mean(&after),
            difference: mean(&gains),
            interval,
            significant: p_value < 0.05,
            p_value,
            won,
            lost,
        }
    }
}

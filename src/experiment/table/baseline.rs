//! Tests each entry of a table against a baseline, word by word.

use std::collections::BTreeMap;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_evaluation::significance::{mcnemar, paired_t};

use super::grid::{Grid, Member, distinct, listed};
use crate::experiment::tested::Tested;
use crate::report::paper_table::{PairedTest, PaperCell};

pub(super) struct Baseline {
    /// 0 if it is among the rows, and 1 if among the columns.
    axis: usize,
    /// For each row or column, the one that it is tested against.
    against: Vec<Option<usize>>,
}

impl Baseline {
    /// Where there are several keys, a line is tested against the baseline that has its own values
    /// of the others.
    pub fn find(value: &str, grid: &Grid) -> Result<Self> {
        ensure!(!grid.has_thresholds, "`--baseline` cannot be used in a table by `threshold`");
        for (axis, lines) in grid.lines.iter().enumerate() {
            let numbers = || 0..lines.len();
            let key = lines.iter().find_map(|line| line.iter().position(|own| own == value));
            let has_value = |&line: &usize| match key {
                Some(key) => lines[line][key] == value,
                None => lines[line].join(",") == value.replace(", ", ","),
            };
            let baselines: Vec<usize> = numbers().filter(has_value).collect();
            let against = |line: usize| {
                let agrees = |&&other: &&usize| {
                    let mut values = lines[line].iter().zip(&lines[other]).enumerate();
                    values.all(|(at, (a, b))| {
                        Some(at) == key || a == b || a.is_empty() || b.is_empty()
                    })
                };
                match (&baselines[..], &Vec::from_iter(baselines.iter().filter(agrees))[..]) {
                    _ if baselines.contains(&line) => Ok(None),
                    ([only], _) | (_, &[only]) => Ok(Some(*only)),
                    _ => Err(Error::invalid(format!(
                        "`--baseline` {} does not name one system to test {} against; give all its \
                         values, as in {}",
                        quoted(value),
                        quoted(&lines[line].join(", ")),
                        quoted(&lines[baselines[0]].join(","))
                    ))),
                }
            };
            if !baselines.is_empty() {
                return Ok(Self { axis, against: numbers().map(against).collect::<Result<_>>()? });
            }
        }
        Err(Error::invalid(format!(
            "`--baseline`: no row or column is called {}; give one of {}",
            quoted(value),
            listed(&distinct(grid.lines.iter().flatten().flatten()))
        )))
    }

    pub fn is_column(&self) -> bool {
        self.axis == 1
    }

    /// Fills in the entries' tests, if the metric has a value for each word.
    pub fn test(
        &self,
        grid: &Grid,
        metric: &str,
        entries: &mut [Vec<Option<PaperCell>>],
    ) -> Result<()> {
        let (reciprocal, k) = match metric.split_once('.').map(|(name, k)| (name, k.parse())) {
            Some(("precision_at", Ok(k))) => (false, k),
            Some(("mrr_at", Ok(k))) => (true, k),
            _ => return Ok(()),
        };
        let measured =
            |place| Vec::from_iter(grid.at(place).iter().filter(|m| m.figure(metric).is_some()));
        for (row, own) in entries.iter_mut().enumerate() {
            for (column, entry) in own.iter_mut().enumerate() {
                let mut other = [row, column];
                let (Some(entry), Some(line)) = (entry, self.against[other[self.axis]]) else {
                    continue;
                };
                other[self.axis] = line;
                entry.test = paired(&measured(other), &measured([row, column]), k, reciprocal)?;
            }
        }
        Ok(())
    }
}

/// The word is the unit. Its gain is a mean over the pairs of runs that test it, so that more seeds
/// do not pass for more words.
fn paired(
    baselines: &[&Member],
    runs: &[&Member],
    k: usize,
    reciprocal: bool,
) -> Result<Option<PairedTest>> {
    let read = |members: &[&Member]| {
        let read =
            members.iter().map(|member| Ok((member.seed.clone(), Tested::read(&member.folder)?)));
        read.collect::<Result<Vec<_>>>()
    };
    let (baselines, runs) = (read(baselines)?, read(runs)?);
    // A seed may draw the test words too, so runs that share one are compared only with each other.
    let share_seeds = runs.iter().any(|run| baselines.iter().any(|baseline| baseline.0 == run.0));
    let mut sums = BTreeMap::<&str, (f64, f64)>::new();
    for (seed, run) in &runs {
        for (_, baseline) in baselines.iter().filter(|other| !share_seeds || other.0 == *seed) {
            for (word, before, after) in baseline.paired_with(run, true)?.words {
                let (sum, count) = sums.entry(word).or_default();
                *sum += after.score(k, reciprocal) - before.score(k, reciprocal);
                *count += 1.0;
            }
        }
    }
    let gains: Vec<f64> = sums.into_values().map(|(sum, count)| sum / count).collect();
    let count = |gain: f64| gains.iter().filter(|&&own| own == gain).count();
    let is_binary = !reciprocal && gains.iter().all(|gain| gain.fract() == 0.0);
    let p_value = if is_binary { mcnemar(count(1.0), count(-1.0)) } else { paired_t(&gains) };
    let (words, difference) = (gains.len(), gains.iter().sum::<f64>() / gains.len() as f64);
    Ok((words > 0).then_some(PairedTest { words, difference, p_value, adjusted_p_value: p_value }))
}

//! Sorts a sweep's runs, and any added ones, into rows and columns.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Progress, WarnOnce};
use serde_json::Value;

use crate::experiment::sweep::index::SweepIndex;
use crate::experiment::sweep::summary::SEED;
use crate::experiment::tested::{Tested, record, test_scores};

/// A key that every run has, though no sweep varies it: each of `evaluation.thresholds`.
const THRESHOLD: &str = "threshold";
/// Stands for the seed of a run from outside the sweep.
const ADDED: &str = "added";

/// Which runs go where.
pub(crate) struct Selection {
    pub sweep: PathBuf,
    /// The keys of the rows, and those of the columns.
    pub keys: [Vec<String>; 2],
    /// Keys that are held at one value.
    pub held: Vec<(String, String)>,
    pub added: Vec<Added>,
}

/// A run from outside the sweep.
pub(crate) struct Added {
    /// Its row and its column. Several keys have commas between their values.
    pub labels: [String; 2],
    pub folder: PathBuf,
}

/// Pairs are of the rows and the columns.
pub(super) struct Grid {
    pub keys: [Vec<String>; 2],
    /// The values that name each row and each column, in the sweep's order.
    pub lines: [Vec<Vec<String>>; 2],
    pub has_thresholds: bool,
    places: BTreeMap<[usize; 2], Vec<Member>>,
    numbers: [HashMap<Vec<String>, usize>; 2],
}

/// One run in one place of the table.
pub(super) struct Member {
    pub seed: String,
    pub folder: PathBuf,
    /// The `test` block of its results, or one threshold's part of that.
    pub scores: Value,
}

impl Member {
    pub fn figure(&self, metric: &str) -> Option<f64> {
        self.scores.pointer(&format!("/{}", metric.replace('.', "/")))?.as_f64()
    }
}

impl Grid {
    pub fn read(selection: &Selection, progress: &dyn Progress) -> Result<Self> {
        let SweepIndex { mut keys, mut cells } = SweepIndex::read(&selection.sweep)?;
        let axes = keys.len();
        keys.push(THRESHOLD.to_owned());
        let [rows, columns] = selection.keys.each_ref().map(|names| {
            names.iter().map(|name| find_key(name, &keys)).collect::<Result<Vec<usize>>>()
        });
        let shown = [rows?, columns?];
        ensure!(
            !shown[0].iter().any(|key| shown[1].contains(key)),
            "`--rows` and `--columns` must name different keys"
        );
        for (name, value) in &selection.held {
            let key = find_key(name, &keys[..axes])?;
            let known = distinct(cells.iter().map(|cell| &cell.values[key]));
            ensure!(
                known.contains(&value),
                "`--where`: `{name}` is never {}; give one of {}",
                quoted(value),
                listed(&known)
            );
            cells.retain(|cell| cell.values[key] == *value || cell.values[key].is_empty());
        }
        for key in (0..axes).filter(|key| keys[*key] != SEED && !shown.concat().contains(key)) {
            let mut first = HashMap::new();
            for cell in &cells {
                let place: Vec<_> = shown.concat().iter().map(|&k| cell.values.get(k)).collect();
                let (name, value) = (&keys[key], &cell.values[key]);
                let other = *first.entry(place).or_insert(value);
                ensure!(
                    other == value,
                    "the sweep also varies `{name}`, whose values would be mixed in one figure; add \
                     it to `--rows` or `--columns`, or choose one value, as with `--where {name}={}`",
                    if other.is_empty() { value } else { other }
                );
            }
        }

        let mut grid = Self {
            keys: shown.each_ref().map(|own| own.iter().map(|&key| keys[key].clone()).collect()),
            lines: Default::default(),
            has_thresholds: shown.concat().contains(&axes),
            places: BTreeMap::new(),
            numbers: Default::default(),
        };
        let progress = &WarnOnce::new(progress);
        let seed = keys.iter().position(|key| key == SEED);
        for cell in cells {
            let Some(folder) = cell.folder.map(|folder| selection.sweep.join(folder)) else {
                progress.warn("some of the sweep's cells failed, and are missing from the table");
                continue;
            };
            for (threshold, scores) in
                grid.parts(scores(&folder, cell.signature.as_deref(), progress)?)
            {
                let value = |&key: &usize| cell.values.get(key).unwrap_or(&threshold).clone();
                let labels = shown.each_ref().map(|own| own.iter().map(value).collect());
                let seed = seed.as_ref().map(value).unwrap_or_default();
                grid.insert(labels, Member { seed, folder: folder.clone(), scores });
            }
        }
        selection.added.iter().try_for_each(|added| grid.add(added, progress))?;
        ensure!(!grid.places.is_empty(), "no cell has results; mend the sweep and run it again");
        grid.score_on_the_same_words(progress)?;
        Ok(grid)
    }

    pub fn at(&self, place: [usize; 2]) -> &[Member] {
        self.places.get(&place).map_or(&[], Vec::as_slice)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.places.values().flatten()
    }

    fn parts(&self, scores: Value) -> Vec<(String, Value)> {
        if !self.has_thresholds {
            return vec![(String::new(), scores)];
        }
        let rows = scores["thresholds"].as_array().into_iter().flatten();
        rows.map(|row| (row[THRESHOLD].to_string(), row.clone())).collect()
    }

    fn insert(&mut self, labels: [Vec<String>; 2], member: Member) {
        let place = [0, 1].map(|axis| {
            *self.numbers[axis].entry(labels[axis].clone()).or_insert_with(|| {
                self.lines[axis].push(labels[axis].clone());
                self.lines[axis].len() - 1
            })
        });
        self.places.entry(place).or_default().push(member);
    }

    fn add(&mut self, Added { labels, folder }: &Added, progress: &dyn Progress) -> Result<()> {
        ensure!(!self.has_thresholds, "`--add` cannot be used in a table by `{THRESHOLD}`");
        let labels = [0, 1].map(|axis| {
            let count = self.keys[axis].len();
            let parts = labels[axis].splitn(count, ',').map(|part| part.trim().to_owned());
            parts.chain(std::iter::repeat(String::new())).take(count).collect::<Vec<_>>()
        });
        let known = [0, 1].map(|axis| self.numbers[axis].get(&labels[axis]).copied());
        let columns = Vec::from_iter(self.lines[1].iter().map(|line| line.join(", ")));
        ensure!(
            known != [None, None],
            "`--add`: the table has neither the row {} nor the column {}; its columns are {}",
            quoted(&labels[0].join(", ")),
            quoted(&labels[1].join(", ")),
            listed(&Vec::from_iter(&columns))
        );
        // Further runs in one place count as further seeds of a system from outside.
        let taken = known[0].zip(known[1]).map_or(&[][..], |place| self.at(place.into()));
        ensure!(
            taken.iter().all(|member| member.seed == ADDED),
            "`--add`: the sweep already has a figure in that row and column; choose another name"
        );
        let scores = scores(folder, None, progress)?;
        self.insert(labels, Member { seed: ADDED.into(), folder: folder.clone(), scores });
        Ok(())
    }

    /// A system that skips the hard words would look better than it is. So all runs of one test are
    /// scored on the words that any of them covers, and a word without an answer is wrong.
    fn score_on_the_same_words(&mut self, progress: &dyn Progress) -> Result<()> {
        let counts = |member: &Member| {
            ["words", "covered"].map(|name| member.figure(name).unwrap_or(0.0) as usize)
        };
        let sizes: BTreeSet<[usize; 2]> = self.members().map(counts).collect();
        let may_differ = |member: &&mut Member| {
            let [words, covered] = counts(member);
            covered < words
                && (member.seed == ADDED || sizes.range([words, 0]..[words + 1, 0]).count() > 1)
        };
        if self.has_thresholds
            || !self.places.values_mut().flatten().any(|member| may_differ(&member))
        {
            return Ok(());
        }
        let mut tests: Vec<Vec<(&mut Member, Tested)>> = Vec::new();
        for member in self.places.values_mut().flatten() {
            let tested = Tested::read(&member.folder)?;
            match tests.iter_mut().find(|runs| runs[0].1.is_like(&tested)) {
                Some(runs) => runs.push((member, tested)),
                None => tests.push(vec![(member, tested)]),
            }
        }
        for runs in tests {
            let mut by_any = Vec::from_iter(runs[0].1.covered());
            for (_, tested) in &runs {
                by_any.iter_mut().zip(tested.covered()).for_each(|(any, own)| *any |= own);
            }
            let words = by_any.iter().filter(|&&any| any).count();
            for (member, tested) in runs.into_iter().filter(|run| counts(run.0)[1] < words) {
                progress.warn(&format!(
                    "runs that cover only {} of the {words} test words that others answer are counted as \
                     wrong on the rest",
                    counts(member)[1]
                ));
                for &k in &tested.cutoffs {
                    for (name, reciprocal) in [("precision_at", false), ("mrr_at", true)] {
                        member.scores[name][k.to_string()] =
                            (tested.total(k, reciprocal) / words as f64).into();
                    }
                }
            }
        }
        Ok(())
    }
}

/// `signature` is that of the run which must be in the folder, if that is known.
fn scores(folder: &Path, signature: Option<&str>, progress: &dyn Progress) -> Result<Value> {
    let record = record(folder)?;
    if signature.is_some_and(|signature| signature != record.signature) {
        let message =
            "another run has replaced the one that the sweep made here; run `lexmap sweep` again";
        return Err(Error::in_file(folder, message));
    }
    let warnings = record.warnings.iter().chain(&record.data_warnings);
    warnings.for_each(|text| progress.warn(&format!("a run in the table warns: {text}")));
    Ok(serde_json::to_value(test_scores(record, folder)?).unwrap_or_default())
}

/// A name may leave out the start or the end of a key, as `size` and `mapping` do.
fn find_key(name: &str, keys: &[String]) -> Result<usize> {
    let is_near = |key: &String| {
        key.ends_with(&format!(".{name}"))
            || *key == format!("{name}.method")
            || name == format!("{key}.method")
    };
    let near: Vec<usize> = (0..keys.len()).filter(|&key| is_near(&keys[key])).collect();
    let only = near.first().copied().filter(|_| near.len() == 1);
    keys.iter().position(|key| key == name).or(only).ok_or_else(|| {
        let keys = listed(&Vec::from_iter(keys));
        Error::invalid(format!("the sweep has no key {}; give one of {keys}", quoted(name)))
    })
}

pub(super) fn distinct<'a>(values: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut seen = hashbrown::HashSet::new();
    values.filter(|value| !value.is_empty() && seen.insert(*value)).collect()
}

pub(super) fn listed(values: &[&String]) -> String {
    values.iter().take(30).map(|value| quoted(value)).collect::<Vec<_>>().join(", ")
}

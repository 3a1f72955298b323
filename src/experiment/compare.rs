//! Paired differences between saved runs on the same test words.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Error, Result, ensure};
use crate::evaluation::{Record, interval};
use crate::io::input::{quoted, read_text};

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
    /// The 95% paired bootstrap interval of the difference.
    pub interval: [f64; 2],
    /// Whether the interval leaves out zero.
    pub significant: bool,
    /// The words on which the run does better.
    pub won: Vec<String>,
    pub lost: Vec<String>,
}

/// Compares each of the others with the baseline.
pub(crate) fn compare(baseline: &Path, others: &[PathBuf]) -> Result<Vec<Comparison>> {
    let baseline = Tested::read(baseline)?;
    others.iter().map(|folder| baseline.against(&Tested::read(folder)?)).collect()
}

struct Tested {
    name: String,
    cutoffs: Vec<usize>,
    /// Sorted, so that the order of the dictionary's lines does not matter.
    words: BTreeMap<String, Word>,
}

#[derive(Default)]
struct Word {
    expected: String,
    covered: bool,
    /// Of the first right candidate.
    rank: Option<usize>,
}

impl Tested {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("results.json");
        if !path.is_file() {
            let message = "this is not a run's folder, which has a results.json; give the folder \
                           that `lexmap run` saved, or one of a sweep's cells";
            return Err(Error::in_file(folder, message));
        }
        let bytes = fs::read(&path).map_err(Error::reading(&path))?;
        let record: Record = serde_json::from_slice(&bytes).map_err(|_| damaged(&path, None))?;
        let untested = "this run has no test words; run it with `dictionary.test` or `split`";
        let test = record.test.ok_or_else(|| Error::in_file(folder, untested))?;

        let path = folder.join("translations.tsv");
        let words = read_words(&path)?;
        let covered = words.values().filter(|word| word.covered).count();
        let agrees = |(&k, stated): (&usize, &Option<f64>)| {
            let hits = words.values().filter(|word| word.rank.is_some_and(|rank| rank <= k));
            (stated.unwrap_or(0.0) * covered as f64).round() as usize == hits.count()
        };
        if covered != test.covered || !test.precision_at.iter().all(agrees) {
            return Err(damaged(&path, None));
        }
        let cutoffs = test.precision_at.into_keys().collect();
        Ok(Self { name: folder.display().to_string(), cutoffs, words })
    }

    fn against(&self, other: &Self) -> Result<Comparison> {
        let (first, second) = (&self.name, &other.name);
        if let Some(reason) = self.disagreement(other).or_else(|| other.disagreement(self)) {
            return Err(Error::invalid(format!(
                "{first} and {second} have different test sets ({} and {} words; {reason}), so \
                 their scores cannot be paired; give both the same test dictionary, or the same \
                 `split` and `seed`",
                self.words.len(),
                other.words.len()
            )));
        }
        let paired = || self.words.iter().zip(other.words.values());
        let shared: Vec<_> = paired().filter(|((_, a), b)| a.covered && b.covered).collect();
        ensure!(!shared.is_empty(), "{first} and {second} cover no test word in common");
        let mut cutoffs = self.cutoffs.clone();
        cutoffs.retain(|k| other.cutoffs.contains(k));
        ensure!(!cutoffs.is_empty(), "{first} and {second} share no cut-off in `evaluation.k`");

        let difference = |&k: &usize, worth: fn(usize) -> f64| {
            let score = |word: &Word| word.rank.filter(|&rank| rank <= k).map_or(0.0, worth);
            let scores = shared.iter().map(|((word, a), b)| (word.as_str(), score(a), score(b)));
            (k, Difference::of(&scores.collect::<Vec<_>>()))
        };
        let reciprocal = |k| difference(k, |rank| 1.0 / rank as f64);
        Ok(Comparison {
            baseline: first.clone(),
            run: second.clone(),
            words: shared.len(),
            left_out: paired().filter(|((_, a), b)| a.covered != b.covered).count(),
            precision_at: cutoffs.iter().map(|k| difference(k, |_| 1.0)).collect(),
            mrr_at: cutoffs.last().map(reciprocal).into_iter().collect(),
        })
    }

    fn disagreement(&self, other: &Self) -> Option<String> {
        self.words.iter().find_map(|(word, own)| match other.words.get(word) {
            None => Some(format!("only {} has {}", self.name, quoted(word))),
            Some(theirs) if theirs.expected != own.expected => {
                Some(format!("they list different translations of {}", quoted(word)))
            }
            Some(_) => None,
        })
    }
}

impl Difference {
    /// From each word, its score in the baseline, and its score in the run.
    fn of(words: &[(&str, f64, f64)]) -> Self {
        let count = words.len() as f64;
        let gains: Vec<f64> = words.iter().map(|(_, before, after)| after - before).collect();
        let interval = interval(&gains, 0).unwrap_or_default();
        let those = |sign: f64| {
            let chosen = words.iter().zip(&gains).filter(|(_, gain)| *gain * sign > 0.0);
            chosen.map(|(word, _)| word.0.to_owned()).collect()
        };
        Self {
            baseline: words.iter().map(|word| word.1).sum::<f64>() / count,
            run: words.iter().map(|word| word.2).sum::<f64>() / count,
            difference: gains.iter().sum::<f64>() / count,
            interval,
            significant: interval[0] > 0.0 || interval[1] < 0.0,
            won: those(1.0),
            lost: those(-1.0),
        }
    }
}

/// The rows may be in any order, as a spreadsheet leaves them, and the header among them.
fn read_words(path: &Path) -> Result<BTreeMap<String, Word>> {
    const COLUMNS: [&str; 4] = ["source", "rank", "correct", "expected"];
    let text = read_text(path, u64::MAX)?;
    let rows = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let rows = rows.map(|(number, line)| (number, line.split('\t').map(unquoted).collect()));
    let is_header = |row: &Vec<Cow<str>>| COLUMNS.iter().all(|name| row.contains(&(*name).into()));
    let (_, header) =
        rows.clone().find(|(_, row)| is_header(row)).ok_or_else(|| damaged(path, Some(1)))?;
    let columns = COLUMNS.map(|name| header.iter().position(|column| column == name));
    let mut words = BTreeMap::<String, Word>::new();
    for (line, row) in rows.filter(|(_, row)| *row != header) {
        let [Some(source), Some(rank), Some(correct), Some(expected)] =
            columns.map(|column| row.get(column?))
        else {
            return Err(damaged(path, Some(line)));
        };
        let word = words.entry(source.to_string()).or_default();
        if word.expected.is_empty() {
            // The same translations in another order are the same test.
            let mut listed: Vec<&str> = expected.split('|').map(str::trim).collect();
            listed.sort_unstable();
            word.expected = listed.join("|");
        }
        word.covered |= !rank.is_empty();
        let hit = rank.parse().ok().filter(|_| correct == "1");
        word.rank = word.rank.into_iter().chain(hit).min();
    }
    Ok(words)
}

/// A spreadsheet may put quotes around a cell when it saves the file.
fn unquoted(cell: &str) -> Cow<'_, str> {
    let inner = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or(cell.into(), |inner| inner.replace("\"\"", "\"").into())
}

fn damaged(path: &Path, line: Option<u64>) -> Error {
    let message = "this is not as lexmap wrote it; repeat the run from its config.yaml".to_owned();
    Error::Input { path: path.to_owned(), line, message }
}

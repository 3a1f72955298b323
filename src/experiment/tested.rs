//! What a saved run did with each test word, read back from its folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_evaluation::{ResultsFile, Scores};
use lexmap_io::input::read_text;

use super::folder::recover;

pub(super) struct Tested {
    pub name: String,
    pub cutoffs: Vec<usize>,
    /// Sorted, so that the order of the dictionary's lines does not matter.
    words: BTreeMap<String, TestedWord>,
}

#[derive(Default)]
pub(super) struct TestedWord {
    expected: String,
    covered: bool,
    /// Of the first right candidate.
    rank: Option<usize>,
}

impl TestedWord {
    /// Its reciprocal rank, or else whether it is a hit, at a cut-off.
    pub fn score(&self, k: usize, reciprocal: bool) -> f64 {
        let rank = self.rank.filter(|&rank| rank <= k);
        rank.map_or(0.0, |rank| if reciprocal { 1.0 / rank as f64 } else { 1.0 })
    }
}

/// The test words on which two runs are compared.
pub(super) struct Paired<'a> {
    /// Each word, with its outcome in the first run and in the second.
    pub words: Vec<(&'a str, &'a TestedWord, &'a TestedWord)>,
    /// How many words only one of the runs covers.
    pub left_out: usize,
}

pub(super) fn record(folder: &Path) -> Result<ResultsFile> {
    recover(folder);
    let path = folder.join("results.json");
    if !path.is_file() {
        let message = "this is not a run's folder, which has a results.json; give the folder that \
                       `run`, `evaluate` or `score` saved, or one of a sweep's cells";
        return Err(Error::in_file(folder, message));
    }
    let bytes = fs::read(&path).map_err(Error::reading(&path))?;
    serde_json::from_slice(&bytes).map_err(|_| damaged(&path, None))
}

pub(super) fn test_scores(record: ResultsFile, folder: &Path) -> Result<Scores> {
    let untested = "this run has no test words; run it with `dictionary.test` or `split`";
    record.test.ok_or_else(|| Error::in_file(folder, untested))
}

impl Tested {
    pub fn read(folder: &Path) -> Result<Self> {
        let test = test_scores(record(folder)?, folder)?;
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

    /// Whether both runs had the same test.
    pub fn is_like(&self, other: &Self) -> bool {
        self.words.len() == other.words.len() && self.disagreement(other).is_none()
    }

    /// In alphabetical order, whether each test word is covered.
    pub fn covered(&self) -> impl Iterator<Item = bool> {
        self.words.values().map(|word| word.covered)
    }

    pub fn total(&self, k: usize, reciprocal: bool) -> f64 {
        self.words.values().map(|word| word.score(k, reciprocal)).sum()
    }

    /// Fails unless both runs had the same test. With `either`, a word counts if one of them covers it.
    pub fn paired_with<'a>(&'a self, other: &'a Self, either: bool) -> Result<Paired<'a>> {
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
        let shared =
            paired().filter(
                |((_, a), b)| if either { a.covered || b.covered } else { a.covered && b.covered },
            );
        let words: Vec<_> = shared.map(|((word, a), b)| (word.as_str(), a, b)).collect();
        ensure!(!words.is_empty(), "{first} and {second} cover no test word in common");
        Ok(Paired {
            words,
            left_out: paired().filter(|((_, a), b)| a.covered != b.covered).count(),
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

/// The rows may be in any order, as a spreadsheet leaves them, and the header among them.
fn read_words(path: &Path) -> Result<BTreeMap<String, TestedWord>> {
    const COLUMNS: [&str; 5] = ["source", "rank", "correct", "status", "expected"];
    let text = read_text(path, u64::MAX)?;
    let rows = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let rows = rows.map(|(number, line)| (number, line.split('\t').map(unquoted).collect()));
    let is_header = |row: &Vec<Cow<str>>| COLUMNS.iter().all(|name| row.contains(&(*name).into()));
    let (_, header) =
        rows.clone().find(|(_, row)| is_header(row)).ok_or_else(|| damaged(path, Some(1)))?;
    let columns = COLUMNS.map(|name| header.iter().position(|column| column == name));
    let mut words = BTreeMap::<String, TestedWord>::new();
    for (line, row) in rows.filter(|(_, row)| *row != header) {
        let [Some(source), Some(rank), Some(correct), Some(status), Some(expected)] =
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
        word.covered |= !rank.is_empty() || status == "covered";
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

pub(super) fn damaged(path: &Path, line: Option<u64>) -> Error {
    let message = "this is not as lexmap wrote it; repeat the run from its config.yaml";
    Error::at_line(path, line, message)
}

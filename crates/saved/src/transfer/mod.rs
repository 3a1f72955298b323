//! Carrying a word list's labels or scores to the other language, by nearest neighbours.

mod agreement;
mod label;

pub use agreement::Agreement;
pub use label::{Carried, Value, ValueKind};

use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::warn_if_alphabetical;
use lexmap_dictionary::{Dictionary, TableOptions};
use lexmap_learn::space::{Query, Side};
use lexmap_search::{Hit, Index, batch_size};
use ndarray::Axis;
use serde::Serialize;

use crate::languages::Languages;

pub struct TransferOptions {
    /// The side of the labelled words.
    pub from: Side,
    pub k: usize,
    /// By default scores, if the values are numbers and more than two differ.
    pub kind: Option<ValueKind>,
    pub table: TableOptions,
    /// The right values for words of the other language, which are then the words to label.
    pub gold: Option<PathBuf>,
    /// The words to label. By default, all.
    pub list: Option<Vec<String>>,
    /// Label only the first this many.
    pub words: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Transfer {
    /// How many labelled words have a vector.
    pub examples: usize,
    /// The words to label that have none.
    pub unknown: Vec<String>,
    /// With the gold values, if there are any.
    pub agreement: Option<Agreement>,
    pub words: Vec<Carried>,
}

pub fn transfer(
    languages: &mut Languages,
    labels: &Path,
    options: &TransferOptions,
    progress: &dyn Progress,
) -> Result<Transfer> {
    ensure!(options.k > 0, "`k` must be at least 1");
    let labelled = read_list(labels, &options.table, progress)?;
    let kind = options.kind.unwrap_or_else(|| kind_of(&labelled));
    let values = parse(&labelled, kind, labels)?;
    let (mut asked, gold) = match (&options.gold, &options.list) {
        (Some(path), _) => {
            let gold = read_list(path, &options.table, progress)?;
            (gold.iter().map(|pair| pair.0.clone()).collect(), parse(&gold, kind, path)?)
        }
        (None, Some(list)) => (list.clone(), Vec::new()),
        (None, None) => {
            let [_, other] = languages.mapped(options.from, progress)?;
            if options.words.is_some_and(|count| count < other.vocabulary.len()) {
                let side = options.from.other().name();
                warn_if_alphabetical(&other.vocabulary, side, "--words", progress);
            }
            (other.vocabulary.iter().map(str::to_owned).collect::<Vec<_>>(), Vec::new())
        }
    };
    asked.truncate(options.words.unwrap_or(usize::MAX));

    let words: Vec<&str> = labelled.iter().map(|pair| pair.0.as_str()).collect();
    let examples = languages.locate(options.from, &words, progress)?;
    let (known, language) = (examples.words.len(), languages.name(options.from));
    if known == 0 {
        let message = format!(
            "none of its words has a vector in {language}; check the language, or use --reverse"
        );
        return Err(Error::in_file(labels, message));
    }
    if known < words.len() {
        let (path, lost) = (labels.display(), words.len() - known);
        progress.warn(&format!("{path}: words with no vector in {language}, skipped: {lost}"));
    }
    if options.k >= known {
        progress.warn(&format!("all {known} labelled words count for every word; lower -k"));
    }

    let asked: Vec<&str> = asked.iter().map(String::as_str).collect();
    let queries = languages.locate(options.from.other(), &asked, progress)?;
    let index = Index::cosine(examples.vectors);
    let example = |hit: &Hit| examples.words[hit.row as usize].place;
    let mut unknown: Vec<Option<&str>> = asked.iter().copied().map(Some).collect();
    let mut carried = Vec::new();
    let size = batch_size(options.k.min(known));
    let batches = queries.words.chunks(size).zip(queries.vectors.axis_chunks_iter(Axis(0), size));
    for (places, vectors) in batches {
        for (&Query { place, .. }, hits) in
            places.iter().zip(&index.search(vectors, options.k, progress)?)
        {
            let Some(first) = hits.first() else { continue };
            let near: Vec<&Value> = hits.iter().map(|hit| &values[example(hit)]).collect();
            let (value, votes) = combine(&near, kind);
            unknown[place] = None;
            carried.push(Carried {
                word: asked[place].to_owned(),
                value,
                votes,
                nearest: words[example(first)].to_owned(),
                cosine: first.score,
                gold: gold.get(place).cloned(),
            });
        }
    }
    if let Some(path) = options.gold.as_ref().filter(|_| carried.is_empty()) {
        let language = languages.name(options.from.other());
        let message = format!("none of its words has a vector in {language}; check the language");
        return Err(Error::in_file(path, message));
    }
    Ok(Transfer {
        examples: known,
        unknown: unknown.into_iter().flatten().map(str::to_owned).collect(),
        agreement: options.gold.as_ref().map(|_| Agreement::of(&carried, kind)),
        words: carried,
    })
}

/// The mean, or the commonest label with its share. Of tied labels the nearest wins.
fn combine(nearest_first: &[&Value], kind: ValueKind) -> (Value, Option<f64>) {
    let count = nearest_first.len() as f64;
    if kind == ValueKind::Scores {
        let sum: f64 = nearest_first.iter().filter_map(|value| value.score()).sum();
        return (Value::Score(sum / count), None);
    }
    let mut tally = HashMap::<String, usize>::new();
    nearest_first.iter().for_each(|label| *tally.entry(label.to_string()).or_default() += 1);
    let votes = |label: &Value| tally[&label.to_string()];
    let winner = nearest_first.iter().rev().max_by_key(|label| votes(label));
    let winner = *winner.unwrap_or(&nearest_first[0]);
    (winner.clone(), Some(votes(winner) as f64 / count))
}

/// Each word with its first value.
fn read_list(
    path: &Path,
    table: &TableOptions,
    progress: &dyn Progress,
) -> Result<Vec<(String, String)>> {
    let mut pairs = Dictionary::read_list(path, table, progress)?;
    let (listed, mut seen) = (pairs.len(), HashSet::new());
    pairs.retain(|(word, _)| seen.insert(word.clone()));
    if pairs.len() < listed {
        let (path, count) = (path.display(), listed - pairs.len());
        progress.warn(&format!("{path}: further values for a word that has one, skipped: {count}"));
    }
    Ok(pairs)
}

fn number(text: &str) -> Option<f64> {
    text.replacen(',', ".", 1).parse().ok().filter(|value: &f64| value.is_finite())
}

/// A stray `n/a` among scores should be an error, and not turn them all into labels.
fn kind_of(pairs: &[(String, String)]) -> ValueKind {
    let numbers = || pairs.iter().map(|pair| &pair.1).filter(|text| number(text).is_some());
    let varied = numbers().collect::<HashSet<_>>().len() > 2;
    if varied && 2 * numbers().count() > pairs.len() {
        ValueKind::Scores
    } else {
        ValueKind::Labels
    }
}

fn parse(pairs: &[(String, String)], kind: ValueKind, path: &Path) -> Result<Vec<Value>> {
    let value = |(word, text): &(String, String)| match kind {
        ValueKind::Labels => Ok(Value::Label(text.clone())),
        ValueKind::Scores => number(text).map(Value::Score).ok_or_else(|| {
            let (word, text) = (quoted(word), quoted(text));
            let message = format!(
                "the score of {word} is {text}, not a number; correct it, or use --as labels"
            );
            Error::in_file(path, message)
        }),
    };
    pairs.iter().map(value).collect()
}

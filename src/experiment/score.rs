//! Translates a dictionary's words and records what happened to each.

use std::collections::HashMap;

use ndarray::{Array1, Array2, Axis};

use super::Side;
use super::spaces::Prepared;
use crate::dictionary::{Entry, Resolved};
use crate::error::Result;
use crate::evaluation::{self, Evaluation, Goodness, Guess, Scores, Status, WordOutcome};
use crate::lexicon::{Query, Translator};
use crate::linalg;
use crate::progress::Progress;
use crate::search::{Candidate, Ranking};

/// Source words' vectors in the shared space, by the word as typed.
type Queries = HashMap<String, Vec<f32>>;

/// Maps only the dictionaries' own words. An unknown one may get a vector from subwords.
pub(super) fn queries<'a>(
    dictionaries: impl Iterator<Item = &'a Resolved>,
    source: &Prepared,
    side: &Side,
) -> Result<Queries> {
    let (known, unknown): (Vec<&Entry>, Vec<&Entry>) =
        dictionaries.flat_map(|resolved| &resolved.entries).partition(|e| e.source.is_some());
    let rows: Vec<u32> = known.iter().filter_map(|entry| entry.source).collect();
    let mapped = side
        .transform
        .projection
        .apply_owned(linalg::gather(source.space.vectors.view(), &rows))?;
    let mut queries: Queries = known
        .iter()
        .zip(mapped.rows())
        .map(|(entry, row)| (entry.word.clone(), row.to_vec()))
        .collect();
    for entry in unknown {
        if let Some(raw) = source.subwords.as_ref().and_then(|ngrams| ngrams.vector(&entry.word)) {
            let mapped = side.transform.apply(Array1::from(raw).insert_axis(Axis(0)))?;
            queries.insert(entry.word.clone(), mapped.into_iter().collect());
        }
    }
    Ok(queries)
}

/// A word that is not among `given` takes its vector from the translator's source space.
pub(crate) fn assess(
    translator: &mut Translator,
    dictionary: &Resolved,
    given: &Queries,
    settings: &Evaluation,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Scores, Vec<WordOutcome>)> {
    let (source, target) = (translator.source.clone(), translator.target.clone());
    let vector = |entry: &Entry| {
        let own = || entry.source.map(|row| source.vectors.row(row));
        given.get(&entry.word).map(Vec::as_slice).or_else(own)
    };
    let answerable = dictionary.entries.iter().filter(|entry| !entry.targets.is_empty());
    let covered: Vec<(&Entry, &[f32])> =
        answerable.filter_map(|entry| Some((entry, vector(entry)?))).collect();
    let stack = |rows: Vec<&[f32]>| {
        Array2::from_shape_fn((rows.len(), target.vectors.dimension()), |(row, column)| {
            rows[row][column]
        })
    };

    let mut queries = Vec::new();
    for (entry, _) in &covered {
        let word = entry.source.map_or(entry.word.as_str(), |row| source.vocabulary.word(row));
        queries.push(Query { word, row: entry.source });
    }
    let vectors = stack(covered.iter().map(|word| word.1).collect());
    let mut rankings =
        translator.translate(&queries, vectors.view(), settings.depth(), progress)?.into_iter();

    let outcome = |entry: &Entry| {
        let status = match (vector(entry), entry.source) {
            (None, _) => Status::NoSourceVector,
            _ if entry.targets.is_empty() => Status::NoTargetVector,
            (_, None) => Status::Subwords,
            _ => Status::Covered,
        };
        let asked = matches!(status, Status::Covered | Status::Subwords);
        let Ranking { candidates, nearest_cosine } =
            asked.then(|| rankings.next()).flatten().unwrap_or_default();
        let guess = |Candidate { row, cosine, score, confidence }| {
            let word = target.vocabulary.word(row).to_owned();
            Guess { word, cosine, score, confidence, correct: entry.targets.contains(&row) }
        };
        WordOutcome {
            word: entry.word.clone(),
            row: entry.source,
            status,
            expected: entry.listed.clone(),
            candidates: candidates.into_iter().map(guess).collect(),
            nearest_cosine,
        }
    };
    let words: Vec<WordOutcome> = dictionary.entries.iter().map(outcome).collect();

    let pairs =
        covered.iter().flat_map(|(entry, vector)| entry.targets.iter().map(|&row| (*vector, row)));
    let (mapped, rows): (Vec<&[f32]>, Vec<u32>) = pairs.unzip();
    let fit = Goodness::of(stack(mapped).view(), target.vectors.gather(&rows).view());
    let mut scores = evaluation::scores(&words, fit, settings, seed);
    scores.confidence = evaluation::confidence_scores(&words);
    Ok((scores, words))
}

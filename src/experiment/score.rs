//! Translates a dictionary's words and records what happened to each.

use std::collections::HashMap;

use ndarray::Array2;

use crate::dictionary::{Entry, Resolved};
use crate::error::Result;
use crate::evaluation::{self, Evaluation, Goodness, Guess, Scores, Status, WordOutcome};
use crate::lexicon::{Query, Translator};
use crate::progress::Progress;
use crate::search::{Candidate, Ranking};

/// `extra` holds shared-space vectors, built from subwords, for words that have no row.
pub(crate) fn assess(
    translator: &mut Translator,
    dictionary: &Resolved,
    extra: &HashMap<String, Vec<f32>>,
    settings: &Evaluation,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Scores, Vec<WordOutcome>)> {
    let (source, target) = (translator.source.clone(), translator.target.clone());
    let vector = |entry: &Entry| match entry.source {
        Some(row) => Some(source.vectors.row(row)),
        None => extra.get(&entry.word).map(Vec::as_slice),
    };
    let answerable = dictionary.entries.iter().filter(|entry| !entry.targets.is_empty());
    let covered: Vec<(&Entry, &[f32])> =
        answerable.filter_map(|entry| Some((entry, vector(entry)?))).collect();
    let stack = |rows: Vec<&[f32]>| {
        Array2::from_shape_fn((rows.len(), source.vectors.dimension()), |(row, column)| {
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

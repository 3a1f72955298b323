//! Translates a dictionary's words and records what happened to each.

use crate::dictionary::{Entry, Resolved};
use crate::error::Result;
use crate::evaluation::{self, Evaluation, FitScores, Guess, Scores, Status, WordOutcome};
use crate::lexicon::Translator;
use crate::linalg;
use crate::progress::Progress;
use crate::search::{Candidate, Ranking};
use crate::space::Queries;

/// `queries` are those of the dictionary's words that have a vector.
pub(crate) fn assess(
    translator: &mut Translator,
    dictionary: &Resolved,
    queries: &Queries,
    settings: &Evaluation,
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Scores, Vec<WordOutcome>)> {
    let (entries, target) = (&dictionary.entries, translator.target.clone());
    let covered = queries.filtered(|query| !entries[query.place].targets.is_empty());
    let mut rankings = translator.translate(&covered, settings.depth(), progress)?.into_iter();
    let mut located = queries.words.iter().peekable();

    let outcome = |(place, entry): (usize, &Entry)| {
        let status = match (located.next_if(|query| query.place == place), entry.source) {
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
    let words: Vec<WordOutcome> = entries.iter().enumerate().map(outcome).collect();

    let pairs = (0u32..).zip(&covered.words).flat_map(|(number, query)| {
        entries[query.place].targets.iter().map(move |&row| (number, row))
    });
    let (numbers, rows): (Vec<u32>, Vec<u32>) = pairs.unzip();
    let mapped = linalg::gather(covered.vectors.view(), &numbers);
    let fit = FitScores::of(mapped.view(), target.vectors.gather(&rows).view());
    Ok((evaluation::scores(&words, fit, settings, seed), words))
}

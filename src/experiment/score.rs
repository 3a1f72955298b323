//! Translates a dictionary's words and records what happened to each.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_dictionary::{Resolved, ResolvedWord};
use lexmap_evaluation as evaluation;
use lexmap_evaluation::{Evaluation, FitScores, Guess, Scores, WordOutcome, WordStatus};
use lexmap_learn::space::Queries;
use lexmap_learn::training::Translator;
use lexmap_linalg as linalg;
use lexmap_search::{Candidate, Ranking};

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

    let outcome = |(place, entry): (usize, &ResolvedWord)| {
        let status = match (located.next_if(|query| query.place == place), entry.source) {
            (None, _) => WordStatus::NoSourceVector,
            _ if entry.targets.is_empty() => WordStatus::NoTargetVector,
            (_, None) => WordStatus::Subwords,
            _ => WordStatus::Covered,
        };
        let asked = matches!(status, WordStatus::Covered | WordStatus::Subwords);
        let Ranking { candidates, nearest_cosine } =
            asked.then(|| rankings.next()).flatten().unwrap_or_default();
        let guess = |Candidate { row, cosine, score, confidence }| {
            let word = target.vocabulary.word(row).to_owned();
            // A dictionary without capitals stands for a word's commonest case, and for its own too.
            let correct =
                entry.targets.contains(&row) || entry.translations().any(|typed| *typed == word);
            Guess { word, cosine, score, confidence, correct }
        };
        WordOutcome {
            word: entry.word.clone(),
            row: entry.source,
            status,
            expected: entry.translations().cloned().collect(),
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

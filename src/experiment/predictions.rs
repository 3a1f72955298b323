//! Scores the translations that another system has listed, as a run scores its own.

use std::path::Path;

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary, fold};
use lexmap_dictionary::{Dictionary, ResolvedWord, TableOptions};
use lexmap_evaluation as evaluation;
use lexmap_evaluation::{FitScores, Guess, ResultsFile, WordOutcome, WordStatus};

use super::digest::digest;
use super::outside::{Scored, Test};
use crate::report::text::percent;

/// How a test word without a prediction is counted.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Missing {
    /// It lowers coverage and is left out of precision, like a word without a vector
    Uncovered,
    /// It counts as a wrong translation
    Wrong,
}

pub(crate) fn score(
    path: &Path,
    missing: Missing,
    test: &Test,
    progress: &dyn Progress,
) -> Result<ResultsFile> {
    test.run([path.to_owned()], progress, |dictionary| {
        let mut listed = Dictionary::read(path, &TableOptions::default(), progress)?;
        if listed.has_another_order() {
            let message = "a column of numbers puts the translations in another order than the lines \
                           do; in a header, call it `rank` if the least is best, or `score` if the \
                           greatest is, or else remove it";
            return Err(Error::in_file(path, message));
        }
        let origin = std::mem::take(&mut listed.origin);
        let words = outcomes(&listed.into_ranked_pairs(), dictionary, missing, test);
        if words.iter().all(|word| word.candidates.is_empty()) {
            let example = words.first().map_or(String::new(), |word| quoted(&word.word));
            let message = format!(
                "it translates none of the {} test words, such as {example}; put a source word, a \
                 tab and one translation on each line, and check the direction of both files",
                words.len()
            );
            return Err(Error::in_file(path, message));
        }
        let scores = evaluation::scores(&words, FitScores::default(), &test.evaluation, test.seed);
        let data_warnings = warnings(&words, missing, test.evaluation.depth());
        data_warnings.iter().for_each(|text| progress.warn(&format!("{}: {text}", path.display())));
        let record = ResultsFile {
            signature: signature(&words, missing, test),
            inputs: [("predictions".to_owned(), origin)].into(),
            test: Some(scores),
            data_warnings,
            ..ResultsFile::default()
        };
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        Ok(Scored { record, words, names: [path, &test.dictionary].map(name) })
    })
}

/// The predicted words stand in for the two vocabularies, so words are matched as in a run.
fn outcomes(
    listed: &[(String, String)],
    dictionary: &Dictionary,
    missing: Missing,
    test: &Test,
) -> Vec<WordOutcome> {
    // Otherwise `Haus` would be wrong for `haus` whenever some other word was given `haus`.
    let spelling =
        |word: &str| if test.matching == Match::Exact { word.into() } else { fold(word) };
    let spellings: Vec<String> = listed.iter().map(|pair| spelling(&pair.1)).collect();
    let sources = Vocabulary::from_words(listed.iter().map(|pair| pair.0.as_str()));
    let targets = Vocabulary::from_words(spellings.iter().map(String::as_str));
    let mut lists = HashMap::<Option<u32>, Vec<(&String, Option<u32>)>>::new();
    for ((source, target), spelling) in listed.iter().zip(&spellings) {
        lists.entry(sources.row(source)).or_default().push((target, targets.row(spelling)));
    }

    let outcome = |entry: ResolvedWord| {
        let guess = |&(word, row): &(&String, Option<u32>)| Guess {
            word: word.clone(),
            cosine: f32::NAN,
            score: f32::NAN,
            confidence: None,
            correct: row.is_some_and(|row| entry.targets.contains(&row)),
        };
        let list = lists.get(&entry.source).into_iter().flatten();
        let candidates: Vec<Guess> = list.take(test.evaluation.depth()).map(guess).collect();
        let counts = !candidates.is_empty() || missing == Missing::Wrong;
        WordOutcome {
            expected: entry.translations().cloned().collect(),
            word: entry.word,
            row: None,
            status: if counts { WordStatus::Covered } else { WordStatus::NoPrediction },
            candidates,
            nearest_cosine: f32::NAN,
        }
    };
    dictionary.resolve(&sources, &targets, test.matching).entries.into_iter().map(outcome).collect()
}

fn warnings(words: &[WordOutcome], missing: Missing, depth: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let unanswered = words.iter().filter(|word| word.candidates.is_empty()).count();
    if unanswered > 0 && missing == Missing::Uncovered {
        let right = words.iter().filter(|word| word.hit(1)).count();
        warnings.push(format!(
            "{unanswered} of {} test words have no prediction, so they lower coverage and are left \
             out of precision; `--missing wrong` counts them as errors, which makes P@1 {}",
            words.len(),
            percent(Some(right as f64 / words.len() as f64))
        ));
    }
    let longest = words.iter().map(|word| word.candidates.len()).max().unwrap_or(0);
    if longest < depth {
        warnings.push(format!(
            "no test word has more than {longest} predicted, so P@{depth} is only P@{longest}; list \
             more translations, or choose the cut-offs with `-k`"
        ));
    }
    warnings
}

fn signature(words: &[WordOutcome], missing: Missing, test: &Test) -> String {
    let mut sorted = Vec::from_iter(words);
    sorted.sort_by_key(|word| &word.word);
    let line = format!(
        "recipe:predictions|missing:{missing:?}|match:{:?}|seed:{}|version:{}|data:{}",
        test.matching,
        test.seed,
        env!("CARGO_PKG_VERSION"),
        digest(&sorted)
    );
    line.to_lowercase()
}

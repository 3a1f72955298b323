//! Matching a dictionary's words to rows, and saying why when few of them match.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Dictionary, key};
use crate::embeddings::{Match, Vocabulary};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::progress::Progress;

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Resolved {
    /// One for each distinct source word, in the file's order.
    pub entries: Vec<Entry>,
    pub counts: Counts,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Entry {
    /// As first typed.
    pub word: String,
    pub source: Option<u32>,
    /// The distinct rows of its translations, whether or not the word itself has a row.
    pub targets: Vec<u32>,
    /// Its translations as typed, with or without a row.
    pub listed: Vec<String>,
}

/// Pairs, counting once those that differ only in spelling. One can be missing on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    pub pairs: usize,
    pub usable: usize,
    pub missing_source: usize,
    pub missing_target: usize,
}

impl Dictionary {
    pub fn resolve(&self, source: &Vocabulary, target: &Vocabulary, matching: Match) -> Resolved {
        // A word is known by its row or, lacking one, by its spelling.
        let identify = |word: &str, vocabulary: &Vocabulary| {
            vocabulary.find(word, matching).ok_or_else(|| key(word, matching))
        };
        let mut resolved = Resolved::default();
        let (mut places, mut seen) = (HashMap::new(), HashSet::new());
        for (word, translation) in &self.pairs {
            let (from, to) = (identify(word, source), identify(translation, target));
            let (source, target) = (from.as_ref().ok().copied(), to.as_ref().ok().copied());
            let place = *places.entry(from).or_insert_with(|| {
                resolved.entries.push(Entry { word: word.clone(), source, ..Entry::default() });
                resolved.entries.len() - 1
            });
            if seen.insert((place, to)) {
                resolved.entries[place].targets.extend(target);
                resolved.entries[place].listed.push(translation.clone());
                let counts = &mut resolved.counts;
                counts.pairs += 1;
                counts.usable += usize::from(source.is_some() && target.is_some());
                counts.missing_source += usize::from(source.is_none());
                counts.missing_target += usize::from(target.is_none());
            }
        }
        resolved
    }

    /// Fails if the columns are the wrong way round.
    pub fn check_order(
        &self,
        resolved: &Resolved,
        path: &Path,
        [source, target]: [&Vocabulary; 2],
        matching: Match,
    ) -> Result<()> {
        let Counts { pairs, usable, .. } = resolved.counts;
        if usable > 0 && 3 * usable >= 2 * pairs {
            return Ok(());
        }
        // Large vocabularies hold many foreign words, so a swapped file still matches in part.
        let swapped = self.resolve(target, source, matching).counts.usable;
        let far_more = 2 * swapped > 3 * usable && (usable == 0 || swapped >= usable + 3);
        if !far_more || 20 * swapped < pairs {
            return Ok(());
        }
        let [first, second] = self.columns.unwrap_or([0, 1]).map(|column| column + 1);
        let message = format!(
            "the columns seem to be the wrong way round: {usable} of {pairs} pairs have vectors, \
             and {swapped} would if they were swapped; swap them in the file, or for all \
             dictionaries set `dictionary.columns: [{second}, {first}]`"
        );
        Err(Error::in_file(path, message))
    }

    /// Fails if no pair is usable, and warns if most are lost.
    pub fn check_losses(
        &self,
        resolved: &Resolved,
        path: &Path,
        [source, target]: [&Vocabulary; 2],
        progress: &dyn Progress,
    ) -> Result<()> {
        let Counts { pairs, usable, missing_source, missing_target } = resolved.counts;
        if usable == 0 {
            let lenient = self.resolve(source, target, Match::Lenient).counts.usable;
            let remedy = if lenient > 0 {
                "set `dictionary.match: lenient`"
            } else {
                "check the languages, `max_words`, `dictionary.columns`, and that both files spell \
                 their words alike"
            };
            let message = format!(
                "no usable pair: of {pairs}, {missing_source} have no source vector and \
                 {missing_target} no target vector; {remedy}\n  \
                 the dictionary's source words: {}\n  the source vectors' words:     {}\n  \
                 the dictionary's target words: {}\n  the target vectors' words:     {}",
                sample(self.pairs.iter().map(|pair| pair.0.as_str())),
                sample(source.iter()),
                sample(self.pairs.iter().map(|pair| pair.1.as_str())),
                sample(target.iter()),
            );
            return Err(Error::in_file(path, message));
        }
        if 2 * usable < pairs {
            progress.warn(&format!(
                "{}: only {usable} of {pairs} pairs have vectors: {missing_source} have no source \
                 vector and {missing_target} no target vector; check `max_words`, and that the \
                 files spell their words alike",
                path.display()
            ));
        }
        Ok(())
    }
}

fn sample<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut seen = HashSet::new();
    words.filter(|word| seen.insert(*word)).take(5).map(quoted).collect::<Vec<_>>().join(", ")
}

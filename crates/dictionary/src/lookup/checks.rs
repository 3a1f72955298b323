//! Telling the user when a dictionary does not mean what they think it does.

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};

use super::direction::seem_swapped;
use crate::{Counts, Dictionary, Resolved};

/// A dictionary's file, and the vectors that its words are looked up in.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub path: &'a Path,
    pub vocabularies: [&'a Vocabulary; 2],
    pub matching: Match,
    /// Having no usable pair is only a warning.
    pub may_miss: bool,
}

impl Dictionary {
    /// Resolves the pairs. It fails if they cannot be used, and warns if they look misread.
    pub fn look_up(&self, lookup: Lookup, progress: &dyn Progress) -> Result<Resolved> {
        let Lookup { path, vocabularies: [source, target], matching, may_miss } = lookup;
        let mut resolved = self.resolve(source, target, matching);
        let mut warnings: Vec<String> = resolved.repairs.iter().map(ToString::to_string).collect();
        if let Some(message) = self.swapped(lookup) {
            return Err(Error::in_file(path, message));
        }
        match self.losses(resolved.counts, lookup) {
            Some(message) if resolved.counts.usable == 0 && !may_miss => {
                return Err(Error::in_file(path, message));
            }
            message => warnings.extend(message),
        }
        warnings.extend(self.lost_first_pair(lookup));
        for side in [0, 1] {
            warnings.extend(too_few_words(&resolved, side, lookup.vocabularies[side]));
        }
        for warning in &warnings {
            progress.warn(&format!("{}: {warning}", path.display()));
        }
        resolved.warnings = warnings;
        Ok(resolved)
    }

    fn swapped(&self, Lookup { vocabularies, matching, .. }: Lookup) -> Option<String> {
        let pairs = self.pairs.iter().map(|pair| [pair.0.as_str(), &pair.1]);
        let [first, second] = self.columns.unwrap_or([0, 1]).map(|column| column + 1);
        seem_swapped(pairs, vocabularies, matching).then(|| {
            format!(
                "the columns seem to be the wrong way round, since each has the words of the other \
                 language; swap them in the file, or for all dictionaries set \
                 `dictionary.columns: [{second}, {first}]`"
            )
        })
    }

    fn losses(&self, counts: Counts, lookup: Lookup) -> Option<String> {
        let Counts { pairs, usable, missing_source, missing_target } = counts;
        let [source, target] = lookup.vocabularies;
        if usable > 0 {
            return (2 * usable < pairs).then(|| {
                format!(
                    "only {usable} of {pairs} pairs have vectors: {missing_source} have no source \
                     vector and {missing_target} no target vector; check `max_words`, and that the \
                     files spell their words alike"
                )
            });
        }
        let remedy = if self.resolve(source, target, Match::Lenient).counts.usable > 0 {
            "set `dictionary.match: lenient`"
        } else {
            "check the languages, `max_words`, `dictionary.columns`, and that both files spell \
             their words alike"
        };
        Some(format!(
            "no usable pair: of {pairs}, {missing_source} have no source vector and \
             {missing_target} no target vector; {remedy}\n  \
             the dictionary's source words: {}\n  the source vectors' words:     {}\n  \
             the dictionary's target words: {}\n  the target vectors' words:     {}",
            sample(self.words(0)),
            sample(source.iter()),
            sample(self.words(1)),
            sample(target.iter()),
        ))
    }

    /// `no en` may name Norwegian and English, or be a pair like any other.
    fn lost_first_pair(&self, Lookup { vocabularies, matching, .. }: Lookup) -> Option<String> {
        let (source, target) = self.doubtful_header.as_ref()?;
        vocabularies[0].find(source, matching).and(vocabularies[1].find(target, matching))?;
        Some(format!(
            "{} was taken for a header; set `dictionary.header` to false if it is a pair, or to \
             true if it is not",
            quoted(&format!("{source} {target}"))
        ))
    }

    fn words(&self, side: usize) -> impl Iterator<Item = &str> {
        self.pairs.iter().map(move |(source, target)| [source, target][side].as_str())
    }
}

const SIDES: [&str; 2] = ["source", "target"];

/// A column of separators, articles or word classes gives high scores that mean nothing.
fn too_few_words(resolved: &Resolved, side: usize, vocabulary: &Vocabulary) -> Option<String> {
    let mut uses: HashMap<u32, usize> = HashMap::new();
    for entry in &resolved.entries {
        for pair in entry.targets.iter().filter_map(|&target| Some([entry.source?, target])) {
            *uses.entry(pair[side]).or_default() += 1;
        }
    }
    let pairs: usize = uses.values().sum();
    let (&row, &most) = uses.iter().max_by_key(|&(&row, &count)| (count, u32::MAX - row))?;
    let (name, word) = (SIDES[side], quoted(vocabulary.word(row)));
    // One word may well have several translations, so it takes more to doubt the source column.
    let fault = if 2 * most > pairs && most >= [10, 3][side] {
        format!("{most} of {pairs} usable pairs have the same {name} word, {word}")
    } else if side == 1 && uses.len() <= 20 && 5 * uses.len() <= pairs {
        format!("{pairs} usable pairs have only {} {name} words, such as {word}", uses.len())
    } else {
        return None;
    };
    Some(format!(
        "{fault}, so the scores will mean little; check the file, or set `dictionary.columns` or \
         `dictionary.delimiter`"
    ))
}

fn sample<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut seen = HashSet::new();
    words.filter(|word| seen.insert(*word)).take(5).map(quoted).collect::<Vec<_>>().join(", ")
}

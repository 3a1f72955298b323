//! Matching a dictionary's words to rows.

use hashbrown::{HashMap, HashSet};
use lexmap_core::origin::{Repair, Repairs, quoted};
use lexmap_core::vocabulary::{Match, Vocabulary};
use serde::{Deserialize, Serialize};

use crate::Dictionary;
use crate::pairs::{key, note_comment};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Resolved {
    /// One for each distinct source word, in the file's order.
    pub entries: Vec<ResolvedWord>,
    pub counts: Counts,
    /// What only the vectors could settle: cells that list several words, and lines with `#`.
    pub(crate) repairs: Vec<Repair>,
    /// What the lookup has warned of.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct ResolvedWord {
    /// As first typed.
    pub word: String,
    pub source: Option<u32>,
    /// The distinct rows of its translations, whether or not the word itself has a row.
    pub targets: Vec<u32>,
    /// Its translations as typed, with or without a row.
    pub listed: Vec<String>,
    /// Those of `listed` that have no row, in the same order.
    pub missing: Vec<String>,
}

/// Pairs, counting once those that differ only in case or spacing. One can be missing on both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Counts {
    pub pairs: usize,
    pub usable: usize,
    pub missing_source: usize,
    pub missing_target: usize,
}

impl Resolved {
    pub fn new(entries: Vec<ResolvedWord>, counts: Counts) -> Self {
        Self { entries, counts, ..Self::default() }
    }

    /// The pairs in which both words have a vector.
    pub fn rows(&self) -> Vec<(u32, u32)> {
        let entries = self.entries.iter().filter_map(|entry| Some((entry.source?, &entry.targets)));
        entries
            .flat_map(|(source, targets)| targets.iter().map(move |&row| (source, row)))
            .collect()
    }

    /// The source words, as first typed.
    pub fn words(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.word.as_str()).collect()
    }

    /// How many source words share a row with a word of `other` that is spelled differently.
    /// Comparing the files' words, as [`Dictionary::without_sources_of`] does, cannot find these.
    pub fn respelled_in(&self, other: &Self, matching: Match) -> usize {
        let spelling = |entry: &ResolvedWord| Some((entry.source?, key(&entry.word, matching)));
        let theirs: HashMap<u32, String> = other.entries.iter().filter_map(spelling).collect();
        let ours = self.entries.iter().filter_map(spelling);
        ours.filter(|(row, word)| theirs.get(row).is_some_and(|other| other != word)).count()
    }
}

impl Dictionary {
    /// Looks the words up without any check or warning.
    pub fn resolve(&self, source: &Vocabulary, target: &Vocabulary, matching: Match) -> Resolved {
        let (mut resolved, mut repairs) = (Resolved::default(), Repairs::default());
        let (mut places, mut seen, mut linked) = (HashMap::new(), HashSet::new(), HashSet::new());
        let mut add = |(word, source): Found, (translation, target): Found| {
            let spellings = [word, translation].map(|word| key(word, matching));
            // A word is known by its row or, lacking one, by its spelling.
            let place =
                *places.entry(source.ok_or_else(|| spellings[0].clone())).or_insert_with(|| {
                    resolved.entries.push(ResolvedWord {
                        word: word.to_owned(),
                        source,
                        ..ResolvedWord::default()
                    });
                    resolved.entries.len() - 1
                });
            // `Strasse` and `Straße` may share a row, but other tools count both, and so do we.
            if !seen.insert((place, target, spellings)) {
                return;
            }
            let (entry, counts) = (&mut resolved.entries[place], &mut resolved.counts);
            entry.targets.extend(target.filter(|&row| linked.insert((place, row))));
            entry.listed.push(translation.to_owned());
            entry.missing.extend(target.is_none().then(|| translation.to_owned()));
            counts.pairs += 1;
            counts.usable += usize::from(source.is_some() && target.is_some());
            counts.missing_source += usize::from(source.is_none());
            counts.missing_target += usize::from(target.is_none());
        };

        for (word, translation) in &self.pairs {
            let cells = [(word, source), (translation, target)];
            let whole = cells.map(|(cell, words)| (cell.as_str(), words.find(cell, matching)));
            let lists = [0, 1].map(|side| match whole[side] {
                (cell, None) => listed_in(cell, cells[side].1, matching),
                _ => None,
            });
            let listing = match lists {
                [None, Some(parts)] => {
                    parts.into_iter().for_each(|part| add(whole[0], part));
                    translation
                }
                [Some(parts), None] => {
                    parts.into_iter().for_each(|part| add(part, whole[1]));
                    word
                }
                // Commas on both sides are those of a phrase, or of forms as in `go, went, gone`.
                _ => {
                    add(whole[0], whole[1]);
                    continue;
                }
            };
            repairs.note("cells with several words, read as a pair each", || quoted(listing));
        }
        for pair @ (word, translation) in &self.tagged {
            let rows = [source.find(word, matching), target.find(translation, matching)];
            // No comment has a second `#`, but MUSE's dictionaries have pairs like `#the #der`.
            if (word.starts_with('#') && translation.starts_with('#')) || !rows.contains(&None) {
                add((word, rows[0]), (translation, rows[1]));
            } else {
                note_comment(pair, &mut repairs);
            }
        }
        Resolved { repairs: repairs.into_list(), ..resolved }
    }
}

/// A word as typed, and its row.
type Found<'a> = (&'a str, Option<u32>);

/// The parts of a cell like `poistaminen, poisto`.
pub(crate) fn parts_of(cell: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, character) in cell.char_indices() {
        let (before, after) = (&cell[..at], &cell[at + character.len_utf8()..]);
        depth += usize::from("([（".contains(character));
        depth = depth.saturating_sub(usize::from(")]）".contains(character)));
        let divides = match character {
            ',' => !(before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)),
            '/' => before.ends_with(' ') || after.starts_with(' '),
            _ => ";|\n，、；،؛".contains(character),
        };
        if divides && depth == 0 {
            parts.push(cell[start..at].trim());
            start = cell.len() - after.len();
        }
    }
    parts.push(cell[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// The words of a cell, if it lists several.
fn listed_in<'a>(cell: &'a str, words: &Vocabulary, matching: Match) -> Option<Vec<Found<'a>>> {
    let parts = parts_of(cell);
    let find = |part: &'a str| (part, words.find(part, matching));
    if parts.len() > 1 {
        return Some(parts.into_iter().map(find).collect());
    }
    // A bare slash is also part of `km/h`, `Lehrer/in` and paths, so it takes whole words.
    let parts: Vec<Found> = cell.contains('/').then(|| cell.split('/').map(find).collect())?;
    let is_word = |(part, row): &Found| row.is_some() && part.len() > 2;
    parts.iter().all(is_word).then_some(parts)
}

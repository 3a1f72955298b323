//! Matching a dictionary's words to rows.

use hashbrown::{HashMap, HashSet};
use lexmap_core::details::Note;
use lexmap_core::origin::{Repair, Repairs, quoted};
use lexmap_core::vocabulary::{Match, Vocabulary, is_annotation};
use serde::{Deserialize, Serialize};

use super::habits::Habits;
use crate::Dictionary;
use crate::pairs::{key, note_comment};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Resolved {
    /// One for each distinct source word, in the file's order.
    pub entries: Vec<ResolvedWord>,
    pub counts: Counts,
    /// The dictionary's notes, on each of the pairs that a cell lists.
    pub notes: Vec<Note>,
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
    pub listed: Vec<ListedPair>,
}

/// A pair as it was typed. Two spellings of a word, such as `light` and `to light`, share an entry.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct ListedPair {
    pub words: [String; 2],
    /// The row of the translation.
    pub target: Option<u32>,
}

impl ResolvedWord {
    /// Its translations as typed, with or without a row.
    pub fn translations(&self) -> impl Iterator<Item = &String> {
        self.listed.iter().map(|pair| &pair.words[1])
    }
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

    /// The source words as the `vocabulary` spells them, or else as first typed.
    pub fn words<'a>(&'a self, vocabulary: &'a Vocabulary) -> Vec<&'a str> {
        let spelled =
            |entry: &'a ResolvedWord| entry.source.map_or(&*entry.word, |row| vocabulary.word(row));
        self.entries.iter().map(spelled).collect()
    }

    /// Leaves out the source words that `other` has too, however it spells them, and counts them.
    pub fn drop_words_of(&mut self, other: &Self, matching: Match) -> usize {
        // A spelling can have two rows, if only one of the dictionaries has capitals.
        let rows: HashSet<u32> = other.entries.iter().filter_map(|entry| entry.source).collect();
        let words: HashSet<String> =
            other.entries.iter().map(|entry| key(&entry.word, matching)).collect();
        let before = self.entries.len();
        self.entries.retain(|entry| {
            !entry.source.is_some_and(|row| rows.contains(&row))
                && !words.contains(&key(&entry.word, matching))
        });
        self.counts = Counts::of(&self.entries);
        before - self.entries.len()
    }
}

impl Counts {
    fn of(entries: &[ResolvedWord]) -> Self {
        let rows = || {
            entries
                .iter()
                .flat_map(|entry| entry.listed.iter().map(|pair| [entry.source, pair.target]))
        };
        Self {
            pairs: rows().count(),
            usable: rows().filter(|rows| !rows.contains(&None)).count(),
            missing_source: rows().filter(|rows| rows[0].is_none()).count(),
            missing_target: rows().filter(|rows| rows[1].is_none()).count(),
        }
    }
}

impl Dictionary {
    /// Looks the words up without any check or warning.
    pub fn resolve(&self, source: &Vocabulary, target: &Vocabulary, matching: Match) -> Resolved {
        let (mut resolved, mut repairs) = (Resolved::default(), Repairs::default());
        let (mut places, mut seen, mut linked) = (HashMap::new(), HashSet::new(), HashSet::new());
        let mut notes = HashMap::<[&str; 2], Vec<&Note>>::new();
        self.notes.iter().for_each(|note| {
            notes.entry(note.words.each_ref().map(String::as_str)).or_default().push(note)
        });
        let mut add = |cells: [&str; 2], (word, source): Found, (translation, target): Found| {
            let retyped = |&note: &&Note| Note {
                words: [word, translation].map(str::to_owned),
                ..note.clone()
            };
            resolved.notes.extend(notes.get(&cells).into_iter().flatten().map(retyped));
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
            let entry = &mut resolved.entries[place];
            entry.targets.extend(target.filter(|&row| linked.insert((place, row))));
            entry.listed.push(ListedPair { words: [word, translation].map(str::to_owned), target });
        };

        let sides = [
            Habits::of(self.pairs.iter().map(|pair| pair.0.as_str()), source, matching),
            Habits::of(self.pairs.iter().map(|pair| pair.1.as_str()), target, matching),
        ];
        for (word, translation) in &self.pairs {
            let cells = [word.as_str(), translation];
            let lists = [0, 1].map(|side| listed_in(cells[side], &sides[side]));
            let whole = [0, 1].map(|side| (cells[side], sides[side].headword(cells[side])));
            let listing = match lists {
                [None, Some(parts)] => {
                    parts.into_iter().for_each(|part| add(cells, whole[0], part));
                    translation
                }
                [Some(parts), None] => {
                    parts.into_iter().for_each(|part| add(cells, part, whole[1]));
                    word
                }
                // Commas on both sides are those of a phrase, or of forms as in `go, went, gone`.
                _ => {
                    add(cells, whole[0], whole[1]);
                    continue;
                }
            };
            repairs.note("cells with several words, read as a pair each", || quoted(listing));
        }
        for pair @ (word, translation) in &self.tagged {
            let rows = [source.find(word, matching), target.find(translation, matching)];
            // No comment has a second `#`, but MUSE's dictionaries have pairs like `#the #der`.
            if (word.starts_with('#') && translation.starts_with('#')) || !rows.contains(&None) {
                add([word, translation], (word, rows[0]), (translation, rows[1]));
            } else {
                note_comment(pair, &mut repairs);
            }
        }
        Resolved { repairs: repairs.into_list(), counts: Counts::of(&resolved.entries), ..resolved }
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
fn listed_in<'a>(cell: &'a str, side: &Habits) -> Option<Vec<Found<'a>>> {
    let mut parts = parts_of(cell);
    if (parts.len() < 2 && !cell.contains('/')) || side.whole(cell).is_some() {
        return None;
    }
    // `der, die, das` lists articles, but `Hund, der` only gives a gender.
    if parts.first().is_some_and(|first| !is_annotation(first)) {
        parts.retain(|part| !is_annotation(part));
    }
    let find = |part: &'a str| (part, side.headword(part));
    if parts.len() > 1 {
        return Some(parts.into_iter().map(find).collect());
    }
    // A bare slash is also part of `km/h`, `Lehrer/in` and paths, so it takes whole words.
    let parts: Vec<Found> = cell.contains('/').then(|| cell.split('/').map(find).collect())?;
    let is_word = |(part, row): &Found| row.is_some() && part.len() > 2;
    parts.iter().all(is_word).then_some(parts)
}

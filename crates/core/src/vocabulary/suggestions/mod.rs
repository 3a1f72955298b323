//! The words within a typing slip or two of an unknown one.
//!
//! A slip adds, drops or changes a letter, or swaps two neighbours. The first few words are looked
//! for by a scan. After that, two tries are worth building, one of the words and one of the words
//! read backwards: if all slips are in a word's first half, then its second half is right, so each
//! trie is entered with few slips to spend where it branches most.

#[cfg(test)]
mod tests;
mod trie;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use trie::Trie;

use super::folding::fold;
use crate::sorting::Arrange;

/// This many scans take about as long as building the index.
const SCANS: usize = 32;

#[derive(Debug, Clone, Default)]
pub(crate) struct SpellingSuggester {
    asked: Arc<AtomicUsize>,
    index: OnceLock<Index>,
}

impl SpellingSuggester {
    /// Up to `count` rows, the closest and then the earliest first. `words` never changes.
    pub fn near<'a>(
        &self,
        words: impl Iterator<Item = &'a str>,
        word: &str,
        count: usize,
    ) -> Vec<u32> {
        let Some(query) = Query::new(word) else { return Vec::new() };
        let mut found = if self.asked.fetch_add(1, Ordering::Relaxed) < SCANS {
            query.scan(words)
        } else {
            self.index.get_or_init(|| Index::new(words)).search(&query, count)
        };
        found.arrange();
        found.into_iter().take(count).map(|(_, row)| row).collect()
    }
}

/// A word's length in characters, and a bit for each letter in it, whatever its case.
type Outline = (usize, u64);

fn outline(word: &str) -> Outline {
    word.chars().fold((0, 0), |(length, letters), letter| {
        let lower = if letter.is_ascii() {
            letter.to_ascii_lowercase()
        } else {
            letter.to_lowercase().next().unwrap_or(letter)
        };
        (length + 1, letters | 1 << (lower as u32 % 64))
    })
}

struct Query {
    letters: Vec<char>,
    outline: Outline,
    slips: usize,
    /// The slips, or fewer in a word so short that nothing of it would be left.
    reach: usize,
}

impl Query {
    fn new(word: &str) -> Option<Self> {
        let typed = fold(word);
        let letters: Vec<char> = typed.chars().collect();
        let slips = if letters.len() <= 4 { 1 } else { 2 };
        let reach = letters.len().checked_sub(1)?.min(slips);
        Some(Self { letters, outline: outline(&typed), slips, reach })
    }

    /// A slip changes the length by one, and the set of letters by two, at most.
    fn resembles(&self, (length, letters): Outline) -> bool {
        self.outline.0.abs_diff(length) <= self.slips
            && (self.outline.1 ^ letters).count_ones() as usize <= 2 * self.slips
    }

    /// The distance and the row of every word in reach.
    fn scan<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<(usize, u32)> {
        let measure = |(word, row)| {
            let letters: Vec<char> = fold(word).chars().collect();
            Some((distance(&self.letters, &letters, self.reach)?, row))
        };
        let alike = words.zip(0..).filter(|(word, _)| self.resembles(outline(word)));
        alike.filter_map(measure).collect()
    }
}

/// The optimal string alignment distance, if it is at most `most`. It is enough to try each kind
/// of slip at the first difference, so the time is linear in the words' length.
fn distance(one: &[char], other: &[char], most: usize) -> Option<usize> {
    if one.len().abs_diff(other.len()) > most {
        return None;
    }
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[shared..], &other[shared..]);
    if one.is_empty() || other.is_empty() {
        return Some(one.len() + other.len());
    }
    let left = most.checked_sub(1)?;
    let swapped = one.get(1) == other.first() && other.get(1) == one.first();
    let steps = [(1, 1), (1, 0), (0, 1)].into_iter().chain(swapped.then_some((2, 2)));
    steps.filter_map(|(a, b)| distance(&one[a..], &other[b..], left)).min().map(|rest| rest + 1)
}

#[derive(Debug, Clone)]
struct Index {
    /// The folded words, end to end, and where each begins.
    letters: Vec<char>,
    starts: Vec<usize>,
    outlines: Vec<Outline>,
    forward: Trie,
    backward: Trie,
}

impl Index {
    fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let (mut letters, mut starts, mut outlines) = (Vec::new(), vec![0], Vec::new());
        for word in words {
            letters.extend(fold(word).chars());
            starts.push(letters.len());
            outlines.push(outline(word));
        }
        let word = |row: u32| &letters[starts[row as usize]..starts[row as usize + 1]];
        let forward = Trie::new(outlines.len(), |row, at| word(row).get(at).copied());
        let backward = Trie::new(outlines.len(), |row, at| word(row).iter().nth_back(at).copied());
        Self { letters, starts, outlines, forward, backward }
    }

    /// Like [`Query::scan`], but it stops at the least distance that gives `count` words.
    fn search(&self, query: &Query, count: usize) -> Vec<(usize, u32)> {
        let reversed: Vec<char> = query.letters.iter().rev().copied().collect();
        // One letter is in neither half, since a swap may reach across the middle.
        let front = (reversed.len() - 1) / 2;
        let back = reversed.len() - 1 - front;
        let mut found = Vec::new();
        for slips in query.reach.min(1)..=query.reach {
            let mut rows = Vec::new();
            self.forward.gather(&query.letters, slips, (front, 1), &mut rows);
            self.backward.gather(&reversed, slips, (back, slips), &mut rows);
            rows.retain(|&row| query.resembles(self.outlines[row as usize]));
            rows.sort_unstable();
            rows.dedup();
            let measure = |row: u32| {
                let word = &self.letters[self.starts[row as usize]..self.starts[row as usize + 1]];
                Some((distance(&query.letters, word, slips)?, row))
            };
            found = rows.into_iter().filter_map(measure).collect();
            if found.len() >= count {
                break;
            }
        }
        found
    }
}

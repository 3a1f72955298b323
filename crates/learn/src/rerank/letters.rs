//! Similarity of romanised words: fixed measures, and one that learns which letters correspond.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

/// The letters a to z, the ten digits, one symbol for all else, and the gap.
const SYMBOLS: usize = 38;
const GAP: usize = SYMBOLS - 1;
const LONGEST: usize = 32;
/// Pairs at least this alike are taken to be cognates or loans.
const COGNATE: f32 = 0.45;
/// More cognates than this teach nothing new.
const MOST_COGNATES: usize = 1500;

/// How letters beyond ASCII are written in Latin ones. A model keeps those of its vocabularies, so
/// that it does not depend on a later version of the `any_ascii` crate.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Romanization(BTreeMap<char, String>);

impl Romanization {
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let letters: HashSet<char> = words.flat_map(str::chars).filter(|c| !c.is_ascii()).collect();
        Self(letters.into_iter().map(|c| (c, any_ascii::any_ascii_char(c).to_owned())).collect())
    }

    pub fn apply(&self, word: &str) -> Roman {
        let symbol = |byte: u8| match byte.to_ascii_lowercase() {
            letter @ b'a'..=b'z' => letter - b'a',
            digit @ b'0'..=b'9' => digit - b'0' + 26,
            _ => 36,
        };
        let latin = |c: char| {
            let kept = if c.is_ascii() { None } else { self.0.get(&c) };
            kept.map_or_else(|| any_ascii::any_ascii_char(c), String::as_str).bytes()
        };
        let mut roman = Roman { symbols: [0; LONGEST], length: 0 };
        for (slot, byte) in roman.symbols.iter_mut().zip(word.chars().flat_map(latin)) {
            *slot = symbol(byte);
            roman.length += 1;
        }
        roman
    }
}

/// The start of a word in Latin letters, as symbol numbers.
#[derive(Clone, Copy)]
pub struct Roman {
    symbols: [u8; LONGEST],
    length: u8,
}

impl std::ops::Deref for Roman {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.symbols[..self.length.into()]
    }
}

impl Roman {
    /// The length of the common prefix, as a share of the longer word.
    pub fn common_prefix(&self, other: &Self) -> f32 {
        let common = self.iter().zip(other.iter()).take_while(|(a, b)| a == b).count();
        common as f32 / self.len().max(other.len()).max(1) as f32
    }
}

pub fn romanize(word: &str) -> Roman {
    Romanization::default().apply(word)
}

/// The best total of `score` over the alignments of every two prefixes.
fn alignments(
    x: &[u8],
    y: &[u8],
    score: impl Fn(usize, usize) -> f32,
    mut row_done: impl FnMut(&[f32]),
) -> f32 {
    // `f32::max` would spend instructions on NaN, which no score is.
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let mut row = [0.0f32; LONGEST + 1];
    for (j, &b) in y.iter().enumerate() {
        row[j + 1] = row[j] + score(GAP, b.into());
    }
    row_done(&row);
    for a in x.iter().map(|&a| usize::from(a)) {
        let mut diagonal = row[0];
        row[0] += score(a, GAP);
        let mut left = row[0];
        for (j, b) in y.iter().map(|&b| usize::from(b)).enumerate() {
            let from_above = larger(row[j + 1] + score(a, GAP), diagonal + score(a, b));
            left = larger(from_above, left + score(GAP, b));
            diagonal = std::mem::replace(&mut row[j + 1], left);
        }
        row_done(&row);
    }
    row[y.len()]
}

/// A word that others are compared with, all of its letters at once.
pub struct Pattern {
    /// For each symbol, a bit for each place where the word has it.
    places: [u64; SYMBOLS],
    length: usize,
}

impl Pattern {
    pub fn new(word: &[u8]) -> Self {
        let mut places = [0; SYMBOLS];
        word.iter().enumerate().for_each(|(place, &a)| places[usize::from(a)] |= 1 << place);
        Self { places, length: word.len() }
    }

    /// One less the edit distance as a share of the longer word, after Myers (JACM 1999).
    pub fn edit_similarity(&self, other: &[u8]) -> f32 {
        // The places where a column of the distance table rises, and where it falls.
        let (mut rises, mut falls) = (u64::MAX, 0u64);
        for same in other.iter().map(|&b| self.places[usize::from(b)]) {
            let level = ((same & rises).wrapping_add(rises) ^ rises) | same | falls;
            let (up, down) = ((falls | !(level | rises)) << 1 | 1, (rises & level) << 1);
            (rises, falls) = (down | !(level | up), up & level);
        }
        let distance = other.len() + self.count(rises) - self.count(falls);
        1.0 - distance as f32 / self.length.max(other.len()).max(1) as f32
    }

    /// The longest common subsequence as a share of the shorter word, after Crochemore, Iliopoulos,
    /// Pinzon and Reid (2001).
    pub fn common_subsequence(&self, other: &[u8]) -> f32 {
        let unmatched = other.iter().fold(u64::MAX, |unmatched, &b| {
            let found = unmatched & self.places[usize::from(b)];
            unmatched.wrapping_add(found) | (unmatched - found)
        });
        self.count(!unmatched) as f32 / self.length.min(other.len()).max(1) as f32
    }

    fn count(&self, places: u64) -> usize {
        (places & ((1 << self.length) - 1)).count_ones() as usize
    }
}

pub fn edit_similarity(x: &[u8], y: &[u8]) -> f32 {
    Pattern::new(x).edit_similarity(y)
}

/// Log odds of each substitution, insertion and deletion in cognates against unrelated words,
/// after Ristad and Yianilos (1998).
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub(super) struct Letters([[f32; SYMBOLS]; SYMBOLS]);

impl From<Letters> for Vec<f32> {
    fn from(letters: Letters) -> Self {
        letters.0.concat()
    }
}

impl TryFrom<Vec<f32>> for Letters {
    type Error = std::array::TryFromSliceError;

    fn try_from(values: Vec<f32>) -> Result<Self, Self::Error> {
        values.as_chunks().0.try_into().map(Self)
    }
}

impl Letters {
    pub fn learn<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Self {
        let cognates: Vec<_> = pairs
            .filter(|(x, y)| x != y && edit_similarity(x, y) >= COGNATE)
            .take(MOST_COGNATES)
            .collect();
        let start = |a, b| if a == b { 2.0 } else { -1.5 };
        let mut letters = Self(std::array::from_fn(|a| std::array::from_fn(|b| start(a, b))));
        for _ in 0..2 {
            let mut counts: [[f32; SYMBOLS]; SYMBOLS] =
                std::array::from_fn(|a| std::array::from_fn(|b| if a == b { 5.0 } else { 0.1 }));
            cognates.iter().for_each(|(x, y)| letters.count_steps(x, y, &mut counts));
            let total: f32 = counts.as_flattened().iter().sum();
            let share = |count: f32| count / total;
            let rows = counts.map(|row| share(row.iter().sum()));
            let columns: [f32; SYMBOLS] =
                std::array::from_fn(|b| share(counts.iter().map(|row| row[b]).sum()));
            let chance =
                |shares: &[f32; SYMBOLS], symbol| if symbol == GAP { 1.0 } else { shares[symbol] };
            let odds = |a: usize, b: usize| {
                (share(counts[a][b]) / (chance(&rows, a) * chance(&columns, b))).ln()
            };
            letters = Self(std::array::from_fn(|a| std::array::from_fn(|b| odds(a, b))));
        }
        letters
    }

    /// Counts the steps of the best alignment.
    fn count_steps(&self, x: &[u8], y: &[u8], counts: &mut [[f32; SYMBOLS]; SYMBOLS]) {
        let mut table = Vec::new();
        alignments(x, y, |a, b| self.0[a][b], |row| table.push(row[..=y.len()].to_vec()));
        let (mut i, mut j) = (x.len(), y.len());
        while i + j > 0 {
            let last =
                |word: &[u8], end: usize, step| if step == 1 { word[end - 1].into() } else { GAP };
            let total = |&(di, dj): &(usize, usize)| {
                table[i - di][j - dj] + self.0[last(x, i, di)][last(y, j, dj)]
            };
            let steps = [(0, 1), (1, 0), (1, 1)].into_iter().filter(|&(di, dj)| di <= i && dj <= j);
            let Some((di, dj)) = steps.max_by(|a, b| total(a).total_cmp(&total(b))) else { break };
            counts[last(x, i, di)][last(y, j, dj)] += 1.0;
            (i, j) = (i - di, j - dj);
        }
    }

    /// The log odds per letter.
    pub fn similarity(&self, x: &[u8], y: &[u8]) -> f32 {
        alignments(x, y, |a, b| self.0[a][b], |_| ()) / (x.len() + y.len() + 4) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn edit_similarity_agrees_with_strsim_across_scripts() {
        for (a, b, roman) in
            [("system", "Система", "sistema"), ("kitten", "sitting", "sitting"), ("", "ß", "ss")]
        {
            let expected = strsim::normalized_levenshtein(a, roman) as f32;
            assert!((edit_similarity(&romanize(a), &romanize(b)) - expected).abs() < 1e-6);
        }
        assert_eq!(Pattern::new(&romanize("water")).common_subsequence(&romanize("wasser")), 0.8);
    }

    proptest! {
        #![proptest_config(lexmap_testing::seeded(300))]

        #[test]
        fn a_pattern_agrees_with_the_plain_table(x in vec(0..4u8, 0..=LONGEST), y in vec(0..4u8, 0..=LONGEST)) {
            let (pattern, lengths) = (Pattern::new(&x), [x.len(), y.len()].map(|n| n as f32));
            let edits = alignments(&x, &y, |a, b| -f32::from(a != b), |_| ());
            prop_assert_eq!(pattern.edit_similarity(&y), 1.0 + edits / lengths[0].max(lengths[1]).max(1.0));
            let common = alignments(&x, &y, |a, b| f32::from(a == b), |_| ());
            prop_assert_eq!(pattern.common_subsequence(&y), common / lengths[0].min(lengths[1]).max(1.0));
        }
    }

    #[test]
    fn a_regular_correspondence_is_learned() {
        let words = ["contact", "culture", "class", "critic", "camera", "concert", "credit", "act"];
        let pairs = words.map(|word| (romanize(word), romanize(&word.replace('c', "k"))));
        let letters = Letters::learn(pairs.iter().map(|(x, y)| (&x[..], &y[..])));
        let like = |word| letters.similarity(&romanize("canal"), &romanize(word));
        assert!(like("kanal") > like("tanal") + 0.1);
    }
}

//! The words of a space, and finding the row for a word as somebody typed it.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::annotations::readings;
use super::folding::{self, Leniency, fold};
use super::suggestions::SpellingSuggester;

/// How a typed word is matched to the words that have vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Match {
    /// The exact spelling first; then without surrounding spaces, in NFC and lower case, and with
    /// a phrase joined by `_`; then without invisible characters and optional marks, and with
    /// letters that are typed in two ways; then without an article or a note in brackets.
    #[default]
    Lenient,
    /// The exact spelling only.
    Exact,
}

/// Words in row order, kept in one string so that millions of them cost little.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    text: String,
    ends: Vec<usize>,
    rows: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The first row for each folded spelling, among the words that folding changes.
    folded: OnceLock<HashMap<String, u32>>,
    /// The same for the looser spellings, among the words that have any.
    loose: OnceLock<HashMap<String, u32>>,
    suggester: SpellingSuggester,
}

impl Vocabulary {
    /// Every word gets a row. A repeated word is found at its first.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Self {
        let words = words.into_iter();
        let mut vocabulary = Self::with_capacity(words.size_hint().0);
        for word in words {
            if !vocabulary.insert(word) {
                vocabulary.append(word);
            }
        }
        vocabulary
    }

    pub fn with_capacity(words: usize) -> Self {
        let (ends, rows) = (Vec::with_capacity(words), HashTable::with_capacity(words));
        Self { ends, rows, ..Self::default() }
    }

    /// Gives the word the next row, unless it has one already.
    pub fn insert(&mut self, word: &str) -> bool {
        let word_at = |&row: &u32| word_in(&self.text, &self.ends, row);
        let entry = self.rows.entry(
            self.hasher.hash_one(word),
            |row| word_at(row) == word,
            |row| self.hasher.hash_one(word_at(row)),
        );
        let Entry::Vacant(place) = entry else { return false };
        place.insert(self.ends.len() as u32);
        self.append(word);
        true
    }

    fn append(&mut self, word: &str) {
        self.text.push_str(word);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn word(&self, row: u32) -> &str {
        word_in(&self.text, &self.ends, row)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|row| self.word(row))
    }

    /// Identifies the words and their order.
    pub fn hash(&self) -> String {
        let ends: Vec<u8> = self.ends.iter().flat_map(|&end| (end as u64).to_le_bytes()).collect();
        format!(
            "blake3:{}",
            blake3::Hasher::new().update(&ends).update(self.text.as_bytes()).finalize()
        )
    }

    /// The row of exactly this spelling.
    pub fn row(&self, word: &str) -> Option<u32> {
        self.rows.find(self.hasher.hash_one(word), |&row| self.word(row) == word).copied()
    }

    /// The row of the spelling that is closest to what was typed.
    pub fn find(&self, word: &str, matching: Match) -> Option<u32> {
        let exact = self.row(word);
        if exact.is_some() || matching == Match::Exact {
            return exact;
        }
        let loosely = |leniency| self.find_loosely(word, leniency);
        self.find_folded(word).or_else(|| Leniency::ALL.into_iter().find_map(loosely))
    }

    /// As [`Self::find`], for a word that may have an article, a tag or a note in brackets.
    /// `markers` are further words that stand before headwords, in lower case.
    pub fn find_headword(&self, typed: &str, matching: Match, markers: &[String]) -> Option<u32> {
        let found = self.find(typed, matching);
        if found.is_some() || matching == Match::Exact {
            return found;
        }
        readings(typed, markers).iter().find_map(|word| self.find(word, matching))
    }

    /// The first row, and so the commonest, of those that differ from this one only in case.
    pub fn commonest_case(&self, row: u32) -> u32 {
        let folded = fold(self.word(row));
        [self.folded().get(&folded).copied(), self.row(&folded)]
            .into_iter()
            .flatten()
            .fold(row, u32::min)
    }

    fn find_loosely(&self, word: &str, leniency: Leniency) -> Option<u32> {
        // Nothing but case can differ in an ASCII word, and the first step has dealt with that.
        if word.is_ascii() && leniency != Leniency::Invisible {
            return None;
        }
        let bare = leniency.strip(word)?;
        let by_key = |key: String| {
            let loose = || self.loose.get_or_init(|| folding::loose_rows(self.iter())).get(&key);
            self.row(&key).or_else(|| self.folded().get(&key).or_else(loose).copied())
        };
        self.find_folded(&bare).or_else(|| folding::caseless_keys(&bare).find_map(by_key))
    }

    fn find_folded(&self, word: &str) -> Option<u32> {
        let composed: String = word.trim().nfc().collect();
        let joined = composed.split_whitespace().collect::<Vec<_>>().join("_");
        let folded = fold(word);
        let spellings = [word.trim(), &composed, &joined, &composed.to_lowercase(), &folded];
        (spellings.iter().find_map(|spelling| self.row(spelling)))
            .or_else(|| self.folded().get(&folded).copied())
    }

    fn folded(&self) -> &HashMap<String, u32> {
        self.folded.get_or_init(|| self.fold_all())
    }

    fn fold_all(&self) -> HashMap<String, u32> {
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !byte.is_ascii_uppercase();
        let mut rows = HashMap::new();
        for (word, row) in self.iter().zip(0..).filter(|(word, _)| !word.bytes().all(is_plain)) {
            let folded = fold(word);
            if folded != word {
                rows.entry(folded).or_insert(row);
            }
        }
        rows
    }

    /// Up to `count` words within a typing slip or two of this one: the closest first, and then
    /// the earliest, which in most files is the most frequent.
    pub fn near(&self, word: &str, count: usize) -> Vec<&str> {
        let rows = self.suggester.near(self.iter(), word, count);
        rows.into_iter().map(|row| self.word(row)).collect()
    }
}

fn word_in<'a>(text: &'a str, ends: &[usize], row: u32) -> &'a str {
    let row = row as usize;
    &text[row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lenient_matching_prefers_the_closest_spelling() {
        let words =
            ["Häuser", "häuser", "BERLIN", "Berlin", "ice_cream", "new york", "e\u{301}", "\u{A0}"];
        let vocabulary = Vocabulary::from_words(words);
        let cases = [
            ("häuser", 1),
            (" Häuser\u{A0}", 0),
            ("Ha\u{308}user", 0),
            ("HÄUSER", 1),
            ("berlin", 2),
            ("Ice  Cream", 4),
            ("New_York", 5),
            ("É", 6),
            ("\u{A0}", 7),
        ];
        for (typed, row) in cases {
            assert_eq!(vocabulary.find(typed, Match::Lenient), Some(row), "{typed}");
            assert_eq!(vocabulary.find(typed, Match::Exact).is_some(), words.contains(&typed));
        }
        assert_eq!(vocabulary.find("hauser", Match::Lenient), None);
        assert_eq!(vocabulary.find("", Match::Lenient), None);
    }

    #[test]
    fn a_repeated_word_keeps_its_row_and_is_found_at_the_first() {
        let vocabulary = Vocabulary::from_words(["a", "a", "b"]);
        assert_eq!(
            (vocabulary.row("a"), vocabulary.row("b"), vocabulary.word(1)),
            (Some(0), Some(2), "a")
        );
    }

    #[test]
    fn near_spellings_come_closest_first_and_then_in_row_order() {
        let vocabulary = Vocabulary::from_words(["mouse", "horse", "House", "tree", "hose", "a"]);
        assert_eq!(vocabulary.near("huose", 3), ["House", "hose", "mouse"]);
        assert!(vocabulary.near("x", 3).is_empty());
    }
}

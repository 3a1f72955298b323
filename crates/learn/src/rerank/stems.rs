//! Finds the most frequent forms of a word. A map often lands among a word's rarer forms, and leaves
//! the one that a dictionary wants off the shortlist.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap};
use lexmap_core::vocabulary::Vocabulary;

/// Forms are sought among this many first words.
const WORDS: usize = 100_000;
const LONGEST_SUFFIX: usize = 3;
const SHORTEST_STEM: usize = 4;

/// The first two rows that have each stem, by the stem's hash.
pub(super) struct Stems(HashMap<u64, [u32; 2]>, DefaultHashBuilder);

/// The word, and what is left of it as a suffix grows.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    let count = (word.chars().count() + 1).saturating_sub(SHORTEST_STEM).min(LONGEST_SUFFIX + 1);
    let ends = [word.len()].into_iter().chain(word.char_indices().rev().map(|(end, _)| end));
    ends.take(count).map(|end| &word[..end])
}

impl Stems {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let (mut rows, hasher) = (HashMap::new(), DefaultHashBuilder::default());
        for (row, word) in (0..).zip(vocabulary.iter().take(WORDS)) {
            for stem in stems(word) {
                let [first, second] = rows.entry(hasher.hash_one(stem)).or_insert([row; 2]);
                if first == second {
                    *second = row;
                }
            }
        }
        Self(rows, hasher)
    }

    /// The most frequent words with each of the word's stems. Some may be repeated or unrelated.
    pub fn forms(&self, word: &str) -> impl Iterator<Item = u32> {
        stems(word).filter_map(|stem| self.0.get(&self.1.hash_one(stem))).flatten().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_form_leads_to_the_frequent_ones() {
        let words = Vocabulary::from_words(["ja", "voltti", "volttia", "voltin", "volttiteline"]);
        let mut forms: Vec<u32> = Stems::new(&words).forms("voltilla").collect();
        forms.dedup();
        assert_eq!(forms, [3]);
        assert!(Stems::new(&words).forms("voltin").any(|row| row == 1));
        assert_eq!(Stems::new(&words).forms("ja").count(), 0);
    }
}

//! The views of a word that spelling is compared by.

use crate::rerank::letters::{Roman, Romanization};

const LONGEST: usize = 48;

pub(super) type Gram = [char; 4];
/// Up to three last letters, packed into one number of 21 bits a letter.
pub(super) type Ending = u64;

/// A word, ready for comparison.
pub(super) struct Form {
    /// The letters, in lower case.
    pub chars: Vec<char>,
    pub roman: Roman,
    pub capital: bool,
    ending: Ending,
}

impl Form {
    pub fn new(word: &str, romanization: &Romanization) -> Self {
        let mut chars = Vec::with_capacity(word.len().min(LONGEST));
        chars.extend(word.chars().flat_map(char::to_lowercase).take(LONGEST));
        let last = chars.iter().rev().take(3).enumerate();
        Self {
            ending: last.map(|(place, &letter)| u64::from(letter) << (21 * place)).sum(),
            chars,
            roman: romanization.apply(word),
            capital: word.starts_with(char::is_uppercase),
        }
    }

    pub fn ending(&self, length: usize) -> Ending {
        self.ending & ((1 << (21 * length)) - 1)
    }

    /// Every four letters in a row, sorted, with spaces for the word's edges.
    pub fn grams(&self) -> Vec<Gram> {
        let padded = [&[' '], &self.chars[..], &[' ']].concat();
        let mut grams: Vec<Gram> = padded.windows(4).map(|w| [w[0], w[1], w[2], w[3]]).collect();
        grams.sort_unstable();
        grams.dedup();
        grams
    }
}

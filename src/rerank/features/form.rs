//! The views of a word that spelling is compared by.

use crate::rerank::letters::Romanization;

pub(super) type Gram = [char; 4];
/// Up to three last letters, packed into one number of 21 bits a letter.
pub(super) type Ending = u64;

/// A word, ready for comparison.
pub(super) struct Form {
    /// The letters, in lower case.
    pub chars: Vec<char>,
    pub roman: Vec<u8>,
    pub capital: bool,
}

impl Form {
    pub fn new(word: &str, romanization: &Romanization) -> Self {
        Self {
            chars: word.chars().flat_map(char::to_lowercase).take(48).collect(),
            roman: romanization.apply(word),
            capital: word.starts_with(char::is_uppercase),
        }
    }

    /// The length of the common prefix, as a share of the longer word.
    pub fn common_prefix(&self, other: &Self) -> f32 {
        let common = self.roman.iter().zip(&other.roman).take_while(|(a, b)| a == b).count();
        common as f32 / self.roman.len().max(other.roman.len()).max(1) as f32
    }

    pub fn ending(&self, length: usize) -> Ending {
        let last = self.chars.iter().rev().take(length).enumerate();
        last.map(|(place, &letter)| u64::from(letter) << (21 * place)).sum()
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

//! Which words may stand in a dictionary.

use hashbrown::HashSet;
use lexmap_learn::space::{Headwords, WordId};
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Default)]
pub(crate) struct WordFilter {
    /// The only translations allowed.
    pub targets: Option<HashSet<WordId>>,
    /// The words to leave out, for the side that is translated from and for the other.
    excluded: [HashSet<WordId>; 2],
    letters_only: bool,
}

impl WordFilter {
    pub fn new(
        sides: [&Headwords; 2],
        targets: Option<&[String]>,
        exclude: &[String],
        letters_only: bool,
    ) -> Self {
        let targets = targets
            .map(|words| words.iter().map(|word| sides[1].lemma(&sides[1].id(word))).collect());
        Self { targets, excluded: sides.map(|side| side.in_any_case(exclude)), letters_only }
    }

    pub fn is_open(&self) -> bool {
        self.targets.is_none() && self.excluded[0].is_empty() && !self.letters_only
    }

    /// `side` is 0 for a headword and 1 for a translation.
    pub fn excludes(&self, side: usize, word: &WordId) -> bool {
        self.excluded[side].contains(word)
    }

    /// Whether the model may propose this word.
    pub fn allows(&self, side: usize, id: &WordId, spelled: &str) -> bool {
        !self.excludes(side, id)
            && (!self.letters_only || is_letters(spelled))
            && (side == 0 || self.targets.as_ref().is_none_or(|targets| targets.contains(id)))
    }
}

/// Letters with their marks. A hyphen, apostrophe or joiner may stand between two of them.
fn is_letters(word: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && !c.is_numeric();
    let is_part = |part: &str| {
        part.starts_with(is_letter) && part.chars().all(|c| is_letter(c) || is_combining_mark(c))
    };
    word.split(['-', '‐', '\'', '’', '·', ' ', '_', '\u{200C}', '\u{200D}']).all(is_part)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_any_script_are_letters_and_numbers_and_symbols_are_not() {
        let words =
            ["talo", "e-mail", "don't", "new_york", "हिन्दी", "می\u{200C}روم", "猫", "за\u{301}мок"];
        assert!(words.into_iter().all(is_letters));
        assert!(
            !["♫", "mp3", "2020", "-", "'s", "a.m.", "#tag", "Ⅳ", ""].into_iter().any(is_letters)
        );
    }
}

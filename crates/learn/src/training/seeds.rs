//! The pairs that learning starts from, and their division into folds.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use lexmap_core::random::{Purpose, permutation};
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use serde::{Deserialize, Serialize};

use super::Bootstrap;

/// With fewer seed words, too few can be held out to choose a recipe or to train a re-ranker.
pub(super) const ENOUGH_WORDS: usize = 150;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seeds {
    pub pairs: Vec<RowPair>,
    pub bootstrap: Option<Bootstrap>,
    /// How many of the pairs, at their end, are the bootstrap's guesses.
    pub guessed: usize,
    /// The pairs that a reviewer has turned down, in order of row.
    #[serde(default)]
    pub rejected: Vec<RowPair>,
    /// The source rows of seed words whose translations have no vector.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<u32>,
    /// Each seed word that shares its lemma with an earlier one, and the first such word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kin: Vec<(u32, u32)>,
}

/// A source row with all its translations.
#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub row: u32,
    pub answers: Vec<u32>,
}

impl Seeds {
    /// The pairs that a person has given or accepted.
    pub fn given(&self) -> &[RowPair] {
        &self.pairs[..self.pairs.len().saturating_sub(self.guessed)]
    }

    pub fn reversed(&self) -> Self {
        let swapped = |pairs: &[RowPair]| pairs.iter().map(|&(x, y)| (y, x)).collect::<Vec<_>>();
        let mut rejected = swapped(&self.rejected);
        rejected.arrange();
        Self {
            pairs: swapped(&self.pairs),
            rejected,
            unanswered: Vec::new(),
            kin: Vec::new(),
            ..*self
        }
    }

    pub fn is_rejected(&self, pair: &RowPair) -> bool {
        self.rejected.binary_search(pair).is_ok()
    }

    /// The words that can be held out, in order of row. Only a person's pair is an answer to test on.
    pub fn words(&self) -> Vec<Word> {
        Word::all_of(self.given())
    }

    /// The words that have only been told what they do not mean, each with those rows.
    pub fn rejections(&self) -> Vec<Word> {
        let answered: HashSet<u32> = self.pairs.iter().map(|pair| pair.0).collect();
        Word::all_of(self.rejected.iter().filter(|pair| !answered.contains(&pair.0)))
    }

    /// The words that show a re-ranker what it is like when the answer is not there.
    pub fn unanswered_words(&self) -> Vec<Word> {
        self.unanswered.iter().map(|&row| Word { row, answers: Vec::new() }).collect()
    }

    /// Notes which seed words are forms of one lemma. `lemmas` has each inflected row's, in order.
    pub fn group_by_lemma(&mut self, vocabulary: &Vocabulary, lemmas: &[(u32, String)]) {
        let mut firsts = HashMap::<&str, u32>::new();
        self.kin.clear();
        for Word { row, .. } in self.words() {
            let listed = lemmas.binary_search_by_key(&row, |form| form.0);
            let lemma = listed.map_or(vocabulary.word(row), |place| &lemmas[place].1);
            let first = *firsts.entry(lemma).or_insert(row);
            if first != row {
                self.kin.push((row, first));
            }
        }
    }

    /// The source words, dealt at random into at most `count` folds. The forms of a lemma stay
    /// together, since one gives the others away.
    pub fn folds(&self, count: usize, seed: u64) -> Vec<Vec<Word>> {
        let first_of: HashMap<u32, u32> = self.kin.iter().copied().collect();
        let mut lemmas = BTreeMap::<u32, Vec<Word>>::new();
        for word in self.words() {
            lemmas.entry(*first_of.get(&word.row).unwrap_or(&word.row)).or_default().push(word);
        }
        let mut lemmas: Vec<Vec<Word>> = lemmas.into_values().collect();
        let mut folds = vec![Vec::new(); count.min(lemmas.len())];
        for (place, index) in
            permutation(lemmas.len(), seed, Purpose::Folds).into_iter().enumerate()
        {
            folds[place % count].append(&mut lemmas[index]);
        }
        folds
    }

    /// What a fit may know if these words are to test it.
    pub fn without(&self, words: &[Word]) -> Self {
        let held: HashSet<u32> = words.iter().map(|word| word.row).collect();
        let stays = |pair: &&RowPair| !held.contains(&pair.0);
        let kept = |pairs: &[RowPair]| pairs.iter().filter(stays).copied().collect::<Vec<_>>();
        let guesses = kept(&self.pairs[self.given().len()..]);
        Self {
            guessed: guesses.len(),
            pairs: [kept(self.given()), guesses].concat(),
            rejected: kept(&self.rejected),
            unanswered: self.unanswered.clone(),
            kin: self.kin.clone(),
            ..*self
        }
    }
}

impl Word {
    /// The source words of these pairs, in order of row.
    pub fn all_of<'a>(pairs: impl IntoIterator<Item = &'a RowPair>) -> Vec<Self> {
        let mut words = BTreeMap::<u32, Vec<u32>>::new();
        pairs
            .into_iter()
            .for_each(|&(source, target)| words.entry(source).or_default().push(target));
        words.into_iter().map(|(row, answers)| Self { row, answers }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_lemma_are_held_out_together() {
        let vocabulary = Vocabulary::from_words(["go", "cat", "went", "dog", "goes", "cats"]);
        let lemmas = [(2, "go"), (4, "go"), (5, "cat")].map(|(row, lemma)| (row, lemma.to_owned()));
        let mut seeds =
            Seeds { pairs: (0..6).map(|row| (row, row)).collect(), ..Default::default() };
        seeds.group_by_lemma(&vocabulary, &lemmas);
        let rows = |fold: Vec<Word>| fold.iter().map(|word| word.row).collect::<Vec<_>>();
        let mut folds: Vec<_> = seeds.folds(5, 0).into_iter().map(rows).collect();
        folds.sort();
        assert_eq!(folds, [vec![0, 2, 4], vec![1, 5], vec![3]]);
    }
}

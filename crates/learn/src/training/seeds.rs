//! The pairs that learning starts from, and their division into folds.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use lexmap_core::random::{Purpose, permutation};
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
    /// How many of the pairs before those are lexmap's own proposals, which nobody has reviewed.
    #[serde(default)]
    pub unreviewed: usize,
    /// The pairs that a reviewer has turned down, in order of row.
    #[serde(default)]
    pub rejected: Vec<RowPair>,
    /// The source rows of seed words whose translations have no vector.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<u32>,
}

/// A source row with all its translations.
#[derive(Debug, Clone, PartialEq)]
pub struct Word {
    pub row: u32,
    pub answers: Vec<u32>,
}

impl Seeds {
    /// The pairs that come from a dictionary.
    pub fn given(&self) -> &[RowPair] {
        &self.pairs[..self.pairs.len().saturating_sub(self.guessed)]
    }

    /// The pairs that a person has given or accepted.
    pub fn trusted(&self) -> &[RowPair] {
        &self.given()[..self.given().len().saturating_sub(self.unreviewed)]
    }

    pub fn reversed(&self) -> Self {
        let swapped = |pairs: &[RowPair]| pairs.iter().map(|&(x, y)| (y, x)).collect::<Vec<_>>();
        let mut rejected = swapped(&self.rejected);
        rejected.sort_unstable();
        Self { pairs: swapped(&self.pairs), rejected, unanswered: Vec::new(), ..*self }
    }

    pub fn is_rejected(&self, pair: &RowPair) -> bool {
        self.rejected.binary_search(pair).is_ok()
    }

    /// The words that can be held out, in order of row. An unreviewed pair is no answer to test on.
    pub fn words(&self) -> Vec<Word> {
        Word::all_of(self.trusted().iter().chain(&self.pairs[self.given().len()..]))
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

    /// The source words, dealt at random into `count` folds.
    pub fn folds(&self, count: usize, seed: u64) -> Vec<Vec<Word>> {
        let words = self.words();
        let mut folds = vec![Vec::new(); count.min(words.len())];
        for (place, index) in permutation(words.len(), seed, Purpose::Folds).into_iter().enumerate()
        {
            folds[place % count].push(words[index].clone());
        }
        folds
    }

    /// The pairs that `rest` lacks.
    pub fn missing_from(&self, rest: &Self) -> HashSet<RowPair> {
        let staying: HashSet<&RowPair> = rest.pairs.iter().collect();
        self.pairs.iter().filter(|&pair| !staying.contains(pair)).copied().collect()
    }

    pub fn without(&self, words: &[Word]) -> Self {
        let held: HashSet<u32> = words.iter().map(|word| word.row).collect();
        let stays = |pair: &&RowPair| !held.contains(&pair.0);
        let kept = |pairs: &[RowPair]| pairs.iter().filter(stays).copied().collect::<Vec<_>>();
        Self {
            pairs: kept(&self.pairs),
            guessed: kept(&self.pairs[self.given().len()..]).len(),
            unreviewed: kept(&self.given()[self.trusted().len()..]).len(),
            rejected: kept(&self.rejected),
            unanswered: self.unanswered.clone(),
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

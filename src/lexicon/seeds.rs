//! The pairs that learning starts from, and their division into folds.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::Bootstrap;
use crate::mapping::Pair;
use crate::random::{Purpose, permutation};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seeds {
    pub pairs: Vec<Pair>,
    pub bootstrap: Option<Bootstrap>,
    /// How many of the pairs, at their end, are the bootstrap's guesses.
    pub guessed: usize,
}

/// A source row with all its translations.
#[derive(Debug, Clone)]
pub(crate) struct Word {
    pub row: u32,
    pub answers: Vec<u32>,
}

impl Seeds {
    /// The pairs that come from a dictionary.
    pub fn given(&self) -> &[Pair] {
        &self.pairs[..self.pairs.len().saturating_sub(self.guessed)]
    }

    pub fn reversed(&self) -> Self {
        Self {
            pairs: self.pairs.iter().map(|&(source, target)| (target, source)).collect(),
            ..*self
        }
    }

    /// In order of row.
    pub fn words(&self) -> Vec<Word> {
        let mut words = BTreeMap::<u32, Vec<u32>>::new();
        self.pairs
            .iter()
            .for_each(|&(source, target)| words.entry(source).or_default().push(target));
        words.into_iter().map(|(row, answers)| Word { row, answers }).collect()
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

    pub fn without(&self, words: &[Word]) -> Self {
        let held: HashSet<u32> = words.iter().map(|word| word.row).collect();
        let stays = |pair: &&Pair| !held.contains(&pair.0);
        let guessed = self.pairs[self.given().len()..].iter().filter(stays).count();
        Self { pairs: self.pairs.iter().filter(stays).copied().collect(), guessed, ..*self }
    }
}

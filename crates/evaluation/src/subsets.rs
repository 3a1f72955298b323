//! Error analysis: scores by frequency band, by the user's word classes, and by lemma.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use lexmap_core::sorting::Arrange;
use serde::{Deserialize, Serialize};

use crate::WordOutcome;
use crate::outcome::{ByCutoff, mean, means};

const BANDS: usize = 5;
const LEAST_WORDS_PER_BAND: usize = 10;

/// The scores of some of the test words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Subset {
    pub words: usize,
    pub covered: usize,
    pub precision_at: ByCutoff<f64>,
    pub mrr_at: ByCutoff<f64>,
}

/// The covered words between two places in the source file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Band {
    /// The places of its first and its last word, counted from 1.
    pub ranks: [usize; 2],
    pub words: usize,
    pub precision_at: ByCutoff<f64>,
    pub mrr_at: ByCutoff<f64>,
}

impl Subset {
    fn of(words: &[&WordOutcome], cutoffs: &[usize]) -> Self {
        let covered: Vec<_> = words.iter().copied().filter(|word| word.is_covered()).collect();
        Self {
            words: words.len(),
            covered: covered.len(),
            precision_at: means(&covered, cutoffs, WordOutcome::precision),
            mrr_at: means(&covered, cutoffs, WordOutcome::reciprocal_rank),
        }
    }
}

/// Bands of equal size, since test sets lie in very different stretches of the vocabulary.
pub(crate) fn by_frequency(words: &[WordOutcome], cutoffs: &[usize]) -> Vec<Band> {
    let mut ranked: Vec<_> =
        words.iter().filter(|word| word.is_covered() && word.row.is_some()).collect();
    ranked.arrange_by_key(|word| word.row);
    let count = (ranked.len() / LEAST_WORDS_PER_BAND).min(BANDS);
    let band = |band: usize| {
        let part = &ranked[band * ranked.len() / count..(band + 1) * ranked.len() / count];
        let ranks = [0, part.len() - 1].map(|place| part[place].row.unwrap_or(0) as usize + 1);
        let Subset { words, precision_at, mrr_at, .. } = Subset::of(part, cutoffs);
        Band { ranks, words, precision_at, mrr_at }
    };
    if count < 2 { Vec::new() } else { (0..count).map(band).collect() }
}

/// A word counts in each of its groups.
pub fn by_group<'a>(
    words: &[WordOutcome],
    cutoffs: &[usize],
    groups_of: impl Fn(&str) -> &'a [String],
) -> BTreeMap<String, Subset> {
    let mut members = BTreeMap::<&String, Vec<&WordOutcome>>::new();
    for word in words {
        groups_of(&word.word).iter().for_each(|group| members.entry(group).or_default().push(word));
    }
    members.into_iter().map(|(name, words)| (name.clone(), Subset::of(&words, cutoffs))).collect()
}

/// A candidate is a hit here if it is right, or shares its lemma with a listed translation.
pub fn precision_by_lemma(
    words: &[WordOutcome],
    cutoffs: &[usize],
    lemma_of: impl Fn(&str) -> String,
) -> ByCutoff<f64> {
    let first_hit = |word: &WordOutcome| {
        let lemmas: HashSet<String> = word.expected.iter().map(|form| lemma_of(form)).collect();
        let mut guesses = word.candidates.iter();
        guesses.position(|guess| guess.correct || lemmas.contains(&lemma_of(&guess.word)))
    };
    let places: Vec<_> = words.iter().filter(|word| word.is_covered()).map(first_hit).collect();
    let precision = |k| mean(places.iter().map(|place| f64::from(place.is_some_and(|p| p < k))));
    cutoffs.iter().map(|&k| (k, precision(k))).collect()
}

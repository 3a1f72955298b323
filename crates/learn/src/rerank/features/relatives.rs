//! The known pairs whose source is spelled like a word. Its translation often shares letters with
//! theirs, as a derivation or a compound does.

use hashbrown::HashMap;
use lexmap_mapping::RowPair;
use lexmap_search::{prefetch, set_bits};

use super::form::{Form, Gram};

/// How many such pairs are consulted. Each has a bit in a `u32`.
const RELATIVES: usize = 24;

/// The known pairs, by the grams of their words.
#[derive(Default)]
pub(super) struct GramIndex {
    /// Each pair's source row, number of source grams, and target grams.
    pairs: Vec<(u32, usize, Grams)>,
    /// The pairs whose source has each gram.
    pairs_with: HashMap<Gram, Vec<u32>>,
    /// A number for each gram of the pairs' targets.
    numbers: HashMap<Gram, u32>,
}

/// A target word's grams.
pub(super) struct Grams {
    /// The numbers of those that some known target has.
    known: Box<[u32]>,
    count: usize,
}

/// One word's relatives, the most alike first.
pub(super) struct Relatives {
    /// How like the word each is, and how many grams its translation has.
    alike: Vec<(f32, usize)>,
    /// For each gram, a bit for each relative whose translation has it.
    holders: HashMap<u32, u32>,
}

impl GramIndex {
    pub fn new(pairs: &[RowPair], forms: &[(Form, Form)]) -> Self {
        let mut index = Self::default();
        for (number, (pair, (source, target))) in (0..).zip(pairs.iter().zip(forms)) {
            let grams = source.grams();
            grams.iter().for_each(|gram| index.pairs_with.entry(*gram).or_default().push(number));
            let numbered = target.grams().into_iter().map(|gram| {
                let next = index.numbers.len() as u32;
                *index.numbers.entry(gram).or_insert(next)
            });
            let known: Box<[u32]> = numbered.collect();
            index.pairs.push((pair.0, grams.len(), Grams { count: known.len(), known }));
        }
        index
    }

    pub fn grams(&self, target: &Form) -> Grams {
        let grams = target.grams();
        let known = grams.iter().filter_map(|gram| self.numbers.get(gram).copied()).collect();
        Grams { known, count: grams.len() }
    }

    pub fn relatives(&self, word: &Form, own_row: Option<u32>) -> Relatives {
        let grams = word.grams();
        let postings: Vec<_> = grams.iter().filter_map(|gram| self.pairs_with.get(gram)).collect();
        let mut shared = HashMap::with_capacity(postings.iter().map(|pairs| pairs.len()).sum());
        for numbers in postings {
            // A gram that many words have, such as an ending, says little about their meaning.
            let weight = 1.0 / (1.0 + numbers.len() as f32 / 50.0);
            numbers.iter().for_each(|&number| *shared.entry(number).or_insert(0.0) += weight);
        }
        let likeness = |(number, shared): (u32, f32)| {
            let (row, size, _) = self.pairs[number as usize];
            (Some(row) != own_row).then(|| (shared / ((size * grams.len()) as f32).sqrt(), number))
        };
        let mut alike: Vec<(f32, u32)> = shared.into_iter().filter_map(likeness).collect();
        let order = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if alike.len() > RELATIVES {
            alike.select_nth_unstable_by(RELATIVES, order);
            alike.truncate(RELATIVES);
        }
        alike.sort_unstable_by(order);
        let mut holders = HashMap::with_capacity(16 * RELATIVES);
        let relative = |(place, (likeness, number)): (usize, (f32, u32))| {
            let Grams { known, count } = &self.pairs[number as usize].2;
            known.iter().for_each(|&gram| *holders.entry(gram).or_default() |= 1 << place);
            (likeness, *count)
        };
        Relatives { alike: alike.into_iter().enumerate().map(relative).collect(), holders }
    }
}

impl Grams {
    pub fn prefetch(&self) {
        prefetch(&self.known);
    }
}

impl Relatives {
    /// How like the best relative's translation the candidate is, and how much of it is found in any
    /// relative's translation, as the parts of a compound are.
    pub fn likeness(&self, candidate: &Grams) -> [f32; 2] {
        let (mut shared, mut best, mut support) = ([0usize; RELATIVES], 0.0f32, 0.0);
        for &holders in candidate.known.iter().filter_map(|gram| self.holders.get(gram)) {
            support += self.alike[holders.trailing_zeros() as usize].0;
            for place in set_bits(holders) {
                let (likeness, count) = self.alike[place];
                shared[place] += 2;
                best = best.max(likeness * shared[place] as f32 / (candidate.count + count) as f32);
            }
        }
        [best, support / candidate.count.max(1) as f32]
    }
}

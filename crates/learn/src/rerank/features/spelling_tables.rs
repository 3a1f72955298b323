//! What the known pairs teach about spelling. Nothing but romanisation is particular to a language.

use std::hash::Hash;

use hashbrown::HashMap;
use lexmap_core::parallel;
use lexmap_core::sorting::Arrange;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::form::{Ending, Form};
use crate::rerank::letters::{Letters, Romanization};

/// The lengths of the source and target endings whose agreement is counted.
const ENDINGS: [(usize, usize); 5] = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];

/// A target word's endings, each with its count.
pub(super) type Endings = [(Ending, f32); ENDINGS.len()];

#[derive(Serialize, Deserialize)]
pub(super) struct SpellingTables {
    pub romanization: Romanization,
    pub letters: Letters,
    endings: [TraitOdds<Ending>; ENDINGS.len()],
    pub capitals: TraitOdds<bool>,
}

impl SpellingTables {
    pub fn learn(forms: &[(Form, Form)], romanization: Romanization) -> Self {
        let endings =
            |(a, b)| TraitOdds::count(forms.iter().map(|(x, y)| (x.ending(a), y.ending(b))));
        let (letters, endings) = parallel::join(
            || Letters::learn(forms.iter().map(|(x, y)| (&x.roman[..], &y.roman[..]))),
            || ENDINGS.map(endings),
        );
        let capitals = TraitOdds::count(forms.iter().map(|(x, y)| (x.capital, y.capital)));
        Self { romanization, letters, endings, capitals }
    }

    pub fn endings_of_target(&self, target: &Form) -> Endings {
        std::array::from_fn(|i| self.endings[i].target(target.ending(ENDINGS[i].1)))
    }

    /// How well this source word's endings go with a target's, for each pair of lengths.
    pub fn endings_with(&self, source: &Form) -> impl Fn(&Endings) -> [f32; ENDINGS.len()] {
        let own: [_; ENDINGS.len()] =
            std::array::from_fn(|i| self.endings[i].with(source.ending(ENDINGS[i].0)));
        move |target| std::array::from_fn(|i| own[i].of(target[i]))
    }
}

/// How much more often two traits meet in known pairs than by chance.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<(T, T, u32)>", into = "Vec<(T, T, u32)>")]
#[serde(bound = "T: Copy + Ord + Hash + Serialize + DeserializeOwned")]
pub(super) struct TraitOdds<T> {
    /// By the source's trait, and then the target's.
    together: HashMap<T, HashMap<T, f32>>,
    sides: [HashMap<T, f32>; 2],
    total: f32,
}

impl<T: Copy + Ord + Hash> TraitOdds<T> {
    fn count(pairs: impl Iterator<Item = (T, T)>) -> Self {
        pairs.map(|(x, y)| (x, y, 1)).collect::<Vec<_>>().into()
    }

    /// A target's trait with its count.
    pub fn target(&self, y: T) -> (T, f32) {
        (y, self.sides[1].get(&y).copied().unwrap_or(0.0))
    }

    pub fn with(&self, x: T) -> WithSource<'_, T> {
        let count = self.sides[0].get(&x).copied().unwrap_or(0.0);
        WithSource { together: self.together.get(&x), count, total: self.total.max(1.0) }
    }
}

/// The counts for one trait of a source word.
pub(super) struct WithSource<'a, T> {
    together: Option<&'a HashMap<T, f32>>,
    count: f32,
    total: f32,
}

impl<T: Eq + Hash> WithSource<'_, T> {
    /// Pointwise mutual information, drawn toward zero where counts are small.
    pub fn of(&self, (y, count): (T, f32)) -> f32 {
        let together = self.together.and_then(|counts| counts.get(&y)).unwrap_or(&0.0);
        ((together + 2.0) / (self.count * count / self.total + 2.0)).ln()
    }
}

impl<T: Copy + Ord + Hash> From<Vec<(T, T, u32)>> for TraitOdds<T> {
    fn from(counted: Vec<(T, T, u32)>) -> Self {
        let mut counts = Self { together: HashMap::new(), sides: Default::default(), total: 0.0 };
        for (x, y, count) in counted {
            *counts.together.entry(x).or_default().entry(y).or_default() += count as f32;
            *counts.sides[0].entry(x).or_default() += count as f32;
            *counts.sides[1].entry(y).or_default() += count as f32;
            counts.total += count as f32;
        }
        counts
    }
}

impl<T: Copy + Ord + Hash> From<TraitOdds<T>> for Vec<(T, T, u32)> {
    fn from(counts: TraitOdds<T>) -> Self {
        let rows = counts.together.into_iter();
        let mut counted: Self =
            rows.flat_map(|(x, row)| row.into_iter().map(move |(y, n)| (x, y, n as u32))).collect();
        counted.arrange();
        counted
    }
}

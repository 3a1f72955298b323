//! What the known pairs teach about spelling. Nothing but romanisation is particular to a language.

use std::hash::Hash;

use hashbrown::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::form::{Ending, Form};
use crate::rerank::letters::{Letters, Romanization};

/// The lengths of the source and target endings whose agreement is counted.
const ENDINGS: [(usize, usize); 5] = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];

#[derive(Serialize, Deserialize)]
pub(super) struct SpellingTables {
    pub romanization: Romanization,
    pub letters: Letters,
    endings: [Agreement<Ending>; ENDINGS.len()],
    pub capitals: Agreement<bool>,
}

impl SpellingTables {
    pub fn learn(forms: &[(Form, Form)], romanization: Romanization) -> Self {
        let endings =
            |(a, b)| Agreement::count(forms.iter().map(|(x, y)| (x.ending(a), y.ending(b))));
        let (letters, endings) = rayon::join(
            || Letters::learn(forms.iter().map(|(x, y)| (&x.roman[..], &y.roman[..]))),
            || ENDINGS.map(endings),
        );
        let capitals = Agreement::count(forms.iter().map(|(x, y)| (x.capital, y.capital)));
        Self { romanization, letters, endings, capitals }
    }

    /// How well the two words' endings go together, for each pair of lengths.
    pub fn endings(&self, x: &Form, y: &Form) -> [f32; ENDINGS.len()] {
        std::array::from_fn(|i| self.endings[i].of(x.ending(ENDINGS[i].0), y.ending(ENDINGS[i].1)))
    }
}

/// How much more often two traits meet in known pairs than by chance.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<(T, T, u32)>", into = "Vec<(T, T, u32)>")]
#[serde(bound = "T: Copy + Ord + Hash + Serialize + DeserializeOwned")]
pub(super) struct Agreement<T> {
    together: HashMap<(T, T), f32>,
    sides: [HashMap<T, f32>; 2],
    total: f32,
}

impl<T: Copy + Ord + Hash> Agreement<T> {
    fn count(pairs: impl Iterator<Item = (T, T)>) -> Self {
        pairs.map(|(x, y)| (x, y, 1)).collect::<Vec<_>>().into()
    }

    /// Pointwise mutual information, drawn toward zero where counts are small.
    pub fn of(&self, x: T, y: T) -> f32 {
        let count = |count: Option<&f32>| count.copied().unwrap_or(0.0);
        let expected =
            count(self.sides[0].get(&x)) * count(self.sides[1].get(&y)) / self.total.max(1.0);
        ((count(self.together.get(&(x, y))) + 2.0) / (expected + 2.0)).ln()
    }
}

impl<T: Copy + Ord + Hash> From<Vec<(T, T, u32)>> for Agreement<T> {
    fn from(counted: Vec<(T, T, u32)>) -> Self {
        let mut counts = Self { together: HashMap::new(), sides: Default::default(), total: 0.0 };
        for (x, y, count) in counted {
            *counts.together.entry((x, y)).or_default() += count as f32;
            *counts.sides[0].entry(x).or_default() += count as f32;
            *counts.sides[1].entry(y).or_default() += count as f32;
            counts.total += count as f32;
        }
        counts
    }
}

impl<T: Copy + Ord + Hash> From<Agreement<T>> for Vec<(T, T, u32)> {
    fn from(counts: Agreement<T>) -> Self {
        let mut counted: Self =
            counts.together.iter().map(|(&(x, y), &n)| (x, y, n as u32)).collect();
        counted.sort_unstable();
        counted
    }
}

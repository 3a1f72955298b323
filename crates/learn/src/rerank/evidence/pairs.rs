//! Evidence in the form of word pairs with scores.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::sorting::Arrange;
use lexmap_core::store::Store;
use lexmap_mapping::RowPair;
use ndarray::Array1;

use super::{Opinion, SUGGESTIONS};

/// The pairs in order of row, each with its score as given.
pub struct ScoredPairs(Vec<(RowPair, f32, Opinion)>);

impl ScoredPairs {
    pub(super) fn new(mut pairs: Vec<(RowPair, f32)>) -> Self {
        pairs.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        pairs.dedup_by_key(|pair| pair.0);
        let mut sorted: Vec<f32> = pairs.iter().map(|pair| pair.1).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        // Counts and probabilities are weights already. Scores below zero are taken for logarithms.
        let (least, most) = (sorted.first().unwrap_or(&0.0), sorted.last().unwrap_or(&0.0));
        let weight = |score: f32| match *least < 0.0 {
            true => (f64::from(score) - f64::from(*most)).exp().max(f64::MIN_POSITIVE),
            false => f64::from(score).max(f64::MIN_POSITIVE),
        };
        let mut totals: [HashMap<u32, f64>; 2] = Default::default();
        for &((x, y), score) in &pairs {
            *totals[0].entry(x).or_default() += weight(score);
            *totals[1].entry(y).or_default() += weight(score);
        }
        let rated = pairs.iter().map(|&((x, y), score)| {
            // A score's place among all of them does not depend on their scale.
            let place =
                sorted.partition_point(|&other| other <= score) as f32 / sorted.len() as f32;
            let shares = [totals[0][&x], totals[1][&y]].map(|total| (weight(score) / total) as f32);
            ((x, y), score, Opinion { score: place, shares })
        });
        Self(rated.collect())
    }

    pub(super) fn scored(&self) -> impl Iterator<Item = (RowPair, f32)> {
        self.0.iter().map(|&(pair, score, _)| (pair, score))
    }

    pub(super) fn opinion(&self, pair: RowPair) -> Option<Opinion> {
        self.0.binary_search_by_key(&pair, |known| known.0).ok().map(|place| self.0[place].2)
    }

    pub(super) fn best(&self, source: u32) -> Vec<u32> {
        let from = &self.0[self.0.partition_point(|known| known.0.0 < source)..];
        let mut own: Vec<_> = from.iter().take_while(|known| known.0.0 == source).collect();
        own.arrange_by(|a, b| b.1.total_cmp(&a.1));
        own.iter().take(SUGGESTIONS).map(|known| known.0.1).collect()
    }

    pub(super) fn save(&self, store: &mut Store, name: &str) {
        store.put_rows(&format!("{name}.pairs"), self.scored().flat_map(|((x, y), _)| [x, y]));
        let scores: Array1<f32> = self.scored().map(|pair| pair.1).collect();
        store.put(&format!("{name}.scores"), scores.view());
    }

    pub(super) fn load(store: &Store, name: &str) -> Result<Option<Self>> {
        if !store.has(&format!("{name}.pairs")) {
            return Ok(None);
        }
        let rows = store.get_rows(&format!("{name}.pairs"))?;
        let scores: Array1<f32> = store.get(&format!("{name}.scores"))?;
        let pairs = rows.as_chunks().0.iter().map(|&[x, y]| (x, y));
        Ok(Some(Self::new(pairs.zip(scores).collect())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_probabilities_and_their_logarithms_say_the_same() {
        let counts = [((0, 5), 30.0f32), ((0, 6), 10.0), ((1, 6), 40.0), ((0, 6), 2.0)];
        let scales: [fn(f32) -> f32; 3] =
            [|count| count, |count| count / 80.0, |c| (c / 80.0).ln()];
        for scale in scales {
            let pairs = ScoredPairs::new(counts.map(|(pair, count)| (pair, scale(count))).into());
            let Opinion { score, shares } = pairs.opinion((0, 6)).unwrap();
            assert_eq!(score, 1.0 / 3.0);
            assert!((shares[0] - 0.25).abs() < 1e-6 && (shares[1] - 0.2).abs() < 1e-6);
            assert_eq!((pairs.best(0), pairs.opinion((1, 5))), (vec![5, 6], None));
        }
    }
}

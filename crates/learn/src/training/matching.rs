//! Matches the words of two spaces to each other, for self-learning.

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::{Map, RowPair};
use lexmap_search::{Hit, Index, mean_score};
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use crate::rerank::{Pattern, romanize};
use crate::space::head;

/// The size of a CSLS neighbourhood.
const NEIGHBORS: usize = 10;
/// Less likeness than the first is chance. More than the second is often no translation, but the
/// source word itself, quoted in the target language.
const ALIKE: (f32, f32) = (0.4, 0.8);

/// Each word's nearest words on the other side, in order of CSLS.
pub(super) struct Matches {
    pub forward: Vec<Vec<Hit>>,
    pub backward: Vec<Vec<Hit>>,
    /// The mean cosine of a word to its nearest word on the other side.
    pub mean_cosine: f64,
}

impl Matches {
    /// Orders only the `width` nearest by cosine, which nearly always hold the best by CSLS.
    pub fn new(
        source: Array2<f32>,
        target: Array2<f32>,
        width: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (source, target) = (Index::cosine(source), Index::cosine(target));
        let width = width.max(NEIGHBORS);
        let (forward, backward) = parallel::join(
            || target.search(source.vectors.view(), width, progress),
            || source.search(target.vectors.view(), width, progress),
        );
        Ok(Self::of_nearest(forward?, backward?))
    }

    fn of_nearest(mut forward: Vec<Vec<Hit>>, mut backward: Vec<Vec<Hit>>) -> Self {
        let nearest = forward.iter().chain(&backward).filter_map(|hits| hits.first());
        let sum: f64 = nearest.map(|hit| f64::from(hit.score)).sum();
        let mean_cosine = sum / (forward.len() + backward.len()).max(1) as f64;

        let density = |lists: &[Vec<Hit>]| -> Vec<f32> {
            lists.iter().map(|hits| mean_score(&hits[..NEIGHBORS.min(hits.len())])).collect()
        };
        let (source_density, target_density) = (density(&forward), density(&backward));
        for (lists, density) in [(&mut forward, target_density), (&mut backward, source_density)] {
            lists.par_iter_mut().for_each(|hits| {
                hits.iter_mut().for_each(|hit| hit.score -= 0.5 * density[hit.row as usize]);
                hits.sort_by(Hit::order);
            });
        }
        Self { forward, backward, mean_cosine }
    }

    /// Among the first `words` of two spaces, once they are mapped.
    pub fn under(
        map: &Map,
        [source, target]: [ArrayView2<f32>; 2],
        words: usize,
        width: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::new(
            map.source.apply(head(source, words))?,
            map.target.apply(head(target, words))?,
            width,
            progress,
        )
    }

    /// Adds `weight` times the likeness of their spellings to the scores of look-alike pairs.
    pub fn favor_look_alikes(&mut self, [source, target]: [&Vocabulary; 2], weight: f32) {
        let spell =
            |words: &Vocabulary, count| words.iter().take(count).map(romanize).collect::<Vec<_>>();
        let (source, target) =
            (spell(source, self.forward.len()), spell(target, self.backward.len()));
        for (lists, own, other) in
            [(&mut self.forward, &source, &target), (&mut self.backward, &target, &source)]
        {
            lists.par_iter_mut().zip(own).for_each(|(hits, word)| {
                let word = Pattern::new(word);
                for hit in hits.iter_mut() {
                    let likeness = word.edit_similarity(&other[hit.row as usize]);
                    hit.score += weight * (likeness.clamp(ALIKE.0, ALIKE.1) - ALIKE.0);
                }
                hits.sort_by(Hit::order);
            });
        }
    }

    /// The pairs in which each word is the other's best.
    pub fn mutual(&self) -> Vec<RowPair> {
        let best = |hits: &Vec<Hit>| hits.first().map(|hit| hit.row);
        let pair = |(source, hits)| {
            let target = best(hits)?;
            (best(&self.backward[target as usize]) == Some(source)).then_some((source, target))
        };
        (0..).zip(&self.forward).filter_map(pair).collect()
    }

    /// A pair for every word of both sides. `place` says how far down its list to go.
    pub fn pick(&self, mut place: impl FnMut() -> usize) -> Vec<RowPair> {
        let mut choose = |hits: &Vec<Hit>| Some(hits.get(place() % hits.len().max(1))?.row);
        let mut pairs: Vec<RowPair> =
            (0..).zip(&self.forward).filter_map(|(row, hits)| Some((row, choose(hits)?))).collect();
        pairs
            .extend((0..).zip(&self.backward).filter_map(|(row, hits)| Some((choose(hits)?, row))));
        pairs
    }

    /// The share of the smaller side that is in a mutual pair.
    pub fn mutual_share(&self) -> f64 {
        self.mutual().len() as f64 / self.forward.len().min(self.backward.len()).max(1) as f64
    }
}

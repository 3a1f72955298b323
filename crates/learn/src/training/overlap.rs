//! How well a map keeps the neighbourhoods of items that it has not seen.

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress};
use lexmap_mapping::{Map, Problem, RowPair};
use lexmap_search::{Metric, top_k};
use ndarray::{Array2, ArrayView2};

/// Held-out items, which are both the queries and all that is searched. Training items would
/// flatter a map that has learned them by heart.
pub struct Items {
    pub source: Array2<f32>,
    pub target: Array2<f32>,
    /// Each item's nearest others in the target space.
    truth: Vec<Vec<u32>>,
}

impl Items {
    /// `depth` is the largest cut-off that will be asked for.
    pub fn new(
        problem: Problem,
        pairs: &[RowPair],
        depth: usize,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let [source, target] = problem.gather(pairs);
        let truth = neighbors(target.view(), target.view(), depth, progress)?;
        Ok(Self { source, target, truth })
    }

    /// For each cut-off, how many of each item's true neighbours a search of `stored` finds. It has
    /// no value unless there are more other items than the cut-off.
    pub fn found(
        &self,
        [queries, stored]: [ArrayView2<f32>; 2],
        cutoffs: &[usize],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Overlap>>> {
        let depth = cutoffs.iter().copied().max().unwrap_or(1);
        let found = neighbors(queries, stored, depth, progress)?;
        let overlap = |&k: &usize| {
            let common = |(truth, found): (&Vec<u32>, &Vec<u32>)| {
                let truth: HashSet<&u32> = truth.iter().take(k).collect();
                found.iter().take(k).filter(|row| truth.contains(row)).count()
            };
            let hits = self.truth.iter().zip(&found).map(common).collect();
            (k + 1 < found.len()).then_some(Overlap { k, hits })
        };
        Ok(cutoffs.iter().map(overlap).collect())
    }

    /// The queries are the items' true target vectors, as a new model's own queries would be.
    pub fn overlaps(
        &self,
        map: &Map,
        cutoffs: &[usize],
        progress: &dyn Progress,
    ) -> Result<Vec<Option<Overlap>>> {
        let queries = map.target.apply(self.target.view())?;
        self.found(
            [queries.view(), map.source.apply(self.source.view())?.view()],
            cutoffs,
            progress,
        )
    }

    pub fn overlap(&self, map: &Map, k: usize, progress: &dyn Progress) -> Result<Option<f64>> {
        Ok(self.overlaps(map, &[k], progress)?[0].as_ref().map(Overlap::mean))
    }
}

/// How many of its `k` true neighbours a search finds for each item.
#[derive(Clone)]
pub struct Overlap {
    k: usize,
    hits: Vec<usize>,
}

impl Overlap {
    pub fn mean(&self) -> f64 {
        self.hits.iter().sum::<usize>() as f64 / (self.k * self.hits.len()) as f64
    }

    pub fn shares(&self) -> impl Iterator<Item = f64> {
        self.hits.iter().map(|&hits| hits as f64 / self.k as f64)
    }
}

/// The nearest rows of `stored` to each query, other than the query's own.
fn neighbors(
    queries: ArrayView2<f32>,
    stored: ArrayView2<f32>,
    depth: usize,
    progress: &dyn Progress,
) -> Result<Vec<Vec<u32>>> {
    let hits = top_k(queries, stored, depth + 1, Metric::Cosine, &Muted(progress))?;
    let others = (0u32..).zip(hits).map(|(own, hits)| {
        hits.iter().map(|hit| hit.row).filter(|&row| row != own).take(depth).collect()
    });
    Ok(others.collect())
}

//! Keeps the best k hits of one query.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// One neighbour of a query.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The neighbour's row.
    pub row: u32,
    /// Higher is nearer; see [`Metric`].
    pub score: f32,
}

impl Hit {
    /// A row with its score.
    pub fn new(row: u32, score: f32) -> Self {
        Self { row, score }
    }

    /// Best first: the higher score, then the earlier row.
    pub fn order(&self, other: &Self) -> Ordering {
        // Adding zero turns -0.0 into 0.0, which `total_cmp` would tell apart.
        (other.score + 0.0).total_cmp(&(self.score + 0.0)).then(self.row.cmp(&other.row))
    }
}

/// Zero for no hits.
pub fn mean_score(hits: &[Hit]) -> f32 {
    hits.iter().map(|hit| hit.score).sum::<f32>() / hits.len().max(1) as f32
}

/// How many queries to take at a time, so that `k` hits for each stay within some tens of
/// megabytes, whatever is made of them.
pub fn batch_size(k: usize) -> usize {
    const HITS: usize = 1 << 19;
    (HITS / k.max(1)).clamp(1, 4096)
}

/// Orders hits so that the worst is the greatest, and so on top of a heap.
#[derive(PartialEq)]
struct Worst(Hit);

impl Eq for Worst {}

impl Ord for Worst {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.order(&other.0)
    }
}

impl PartialOrd for Worst {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub(crate) struct Top {
    k: usize,
    hits: BinaryHeap<Worst>,
    /// No score below this can enter.
    pub floor: f32,
}

impl Top {
    /// `floor` is at most the k-th best score, if that is known.
    pub fn new(k: usize, floor: f32) -> Self {
        let floor = if k == 0 { f32::INFINITY } else { floor };
        Self { k, hits: BinaryHeap::with_capacity(k), floor }
    }

    /// Scores of minus infinity, which mark rows to leave out, never enter.
    pub fn offer(&mut self, hit: Hit) {
        if hit.score < self.floor || hit.score.is_nan() {
            return;
        }
        if self.hits.len() < self.k {
            self.hits.push(Worst(hit));
        } else if let Some(mut worst) = self.hits.peek_mut().filter(|worst| Worst(hit) < **worst) {
            *worst = Worst(hit);
        }
        if let Some(worst) = self.hits.peek().filter(|_| self.hits.len() == self.k) {
            self.floor = worst.0.score;
        }
    }

    pub fn scores(&self) -> impl Iterator<Item = f32> {
        self.hits.iter().map(|worst| worst.0.score)
    }

    /// Best first.
    pub fn into_hits(self) -> Vec<Hit> {
        let mut hits: Vec<Hit> = self.hits.into_iter().map(|worst| worst.0).collect();
        hits.sort_unstable_by(Hit::order);
        hits
    }
}

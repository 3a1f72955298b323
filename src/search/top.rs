//! Keeps the best k hits of one query.

use std::cmp::Ordering;

use super::Hit;

impl Hit {
    /// Best first: the higher score, then the earlier row.
    pub(crate) fn order(&self, other: &Self) -> Ordering {
        // Adding zero turns -0.0 into 0.0, which `total_cmp` would tell apart.
        (other.score + 0.0).total_cmp(&(self.score + 0.0)).then(self.row.cmp(&other.row))
    }
}

/// Zero for no hits.
pub(crate) fn mean_score(hits: &[Hit]) -> f32 {
    hits.iter().map(|hit| hit.score).sum::<f32>() / hits.len().max(1) as f32
}

pub(super) struct Top {
    k: usize,
    hits: Vec<Hit>,
    /// No score below this can enter.
    pub floor: f32,
}

impl Top {
    /// `floor` is at most the k-th best score, if that is known.
    pub fn new(k: usize, floor: f32) -> Self {
        Self { k, hits: Vec::with_capacity(k), floor: if k == 0 { f32::INFINITY } else { floor } }
    }

    /// Scores of minus infinity, which mark rows to leave out, never enter.
    pub fn offer(&mut self, hit: Hit) {
        if hit.score < self.floor || hit.score.is_nan() {
            return;
        }
        let place = self.hits.partition_point(|kept| kept.order(&hit).is_lt());
        if place < self.k {
            self.hits.truncate(self.k - 1);
            self.hits.insert(place, hit);
            if self.hits.len() == self.k {
                self.floor = self.hits[self.k - 1].score;
            }
        }
    }

    pub fn into_hits(self) -> Vec<Hit> {
        self.hits
    }
}

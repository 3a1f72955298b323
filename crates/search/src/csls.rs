//! Exact CSLS (Conneau, Lample, Ranzato, Denoyer and Jégou, ICLR 2018) without measuring every
//! target's neighbourhood.
//!
//! For one query, CSLS ranks targets by `cos(x, y) - r(y) / 2`. A lower bound on `r(y)` makes that
//! score optimistic, so once the k best optimistic scores are all exact, they are the k best.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::metric::make_comparable;
use crate::{Hit, Index, Metric, mean_score};

/// What is known of each target's `r(y)`.
pub(crate) struct Csls {
    neighbors: usize,
    /// `-r(y) / 2`, or more where it is not yet exact.
    bias: Vec<f32>,
    exact: Vec<bool>,
    /// At most the cosine to the last of its nearest sources.
    floors: Vec<f32>,
}

/// One query's best targets by optimistic score.
struct Shortlist {
    query: usize,
    /// Each hit with its cosine.
    entries: Vec<(Hit, f32)>,
    /// Every target left off ranks below this one; `None` if none is.
    last: Option<Hit>,
}

impl Csls {
    /// From [`lower_bounds`](crate::density::lower_bounds).
    pub fn new(neighbors: usize, lower_bounds: &[f32]) -> Self {
        let pairs = lower_bounds.as_chunks().0;
        let (bias, floors) = pairs.iter().map(|&[mean, last]| (-0.5 * mean, last)).unzip();
        Self { neighbors, bias, exact: vec![false; pairs.len()], floors }
    }

    /// The `k` best targets for each query, scored `cos(x, y) - r(y) / 2`.
    pub fn search(
        &mut self,
        queries: ArrayView2<f32>,
        k: usize,
        sources: &Index,
        targets: &Index,
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<Hit>>> {
        let task = Task::start(progress, "searching by CSLS", queries.nrows() as u64);
        let quiet = &Muted(progress);
        let mut results = vec![Vec::new(); queries.nrows()];
        let mut open: Vec<usize> = (0..queries.nrows()).collect();
        let mut width = k.min(targets.len()) * 2 + 8;
        while !open.is_empty() {
            let mut lists = self.shortlists(queries, &open, width, targets, quiet)?;
            open.clear();
            while !lists.is_empty() {
                let mut wanted = Vec::new();
                let waiting = lists.len() + open.len();
                lists.retain_mut(|list| {
                    list.rescore(&self.bias);
                    if !list.suffices(k) {
                        open.push(list.query);
                        return false;
                    }
                    let best = list.entries.iter().take(k).map(|entry| entry.0);
                    let before = wanted.len();
                    wanted.extend(best.clone().map(|h| h.row).filter(|&r| !self.exact[r as usize]));
                    if wanted.len() == before {
                        results[list.query] = best.collect();
                    }
                    wanted.len() > before
                });
                task.advance((waiting - lists.len() - open.len()) as u64)?;
                self.complete(wanted, sources, targets, quiet)?;
            }
            width *= 2;
        }
        Ok(results)
    }

    fn shortlists(
        &self,
        queries: ArrayView2<f32>,
        open: &[usize],
        width: usize,
        targets: &Index,
        progress: &dyn Progress,
    ) -> Result<Vec<Shortlist>> {
        let vectors = queries.select(Axis(0), open);
        let found = targets.search_biased(vectors.view(), width, Some(&self.bias), progress)?;
        let shortlist = |(hits, &query): (Vec<Hit>, &usize)| {
            let mut vector = queries.row(query).to_vec();
            make_comparable(Metric::Cosine, &mut vector);
            let entries = hits.iter().map(|&hit| (hit, targets.score(&vector, hit.row))).collect();
            Shortlist { query, entries, last: hits.get(width - 1).copied() }
        };
        Ok(found.into_par_iter().zip(open).map(shortlist).collect())
    }

    /// Measures `r(y)` exactly for these targets.
    fn complete(
        &mut self,
        mut rows: Vec<u32>,
        sources: &Index,
        targets: &Index,
        progress: &dyn Progress,
    ) -> Result<()> {
        rows.sort_unstable();
        rows.dedup();
        for rows in rows.chunks(16_384) {
            let floors: Vec<f32> = rows.iter().map(|&row| self.floors[row as usize]).collect();
            let vectors = targets.vectors.gather(rows);
            let found = sources.search_above(vectors.view(), self.neighbors, &floors, progress);
            for (&row, hits) in rows.iter().zip(found?) {
                self.bias[row as usize] = -0.5 * mean_score(&hits);
                self.exact[row as usize] = true;
            }
        }
        Ok(())
    }
}

impl Shortlist {
    fn rescore(&mut self, bias: &[f32]) {
        for (hit, cosine) in &mut self.entries {
            hit.score = *cosine + bias[hit.row as usize];
        }
        self.entries.sort_by(|a, b| a.0.order(&b.0));
    }

    /// Whether the k best here still beat everything that was left off.
    fn suffices(&self, k: usize) -> bool {
        let kth = self.entries.iter().take(k).next_back();
        kth.zip(self.last).is_none_or(|(kth, last)| kth.0.order(&last).is_le())
    }
}

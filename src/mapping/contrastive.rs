//! `contrastive`, after stage C1 of Li, Liu, Collier, Korhonen and Vulić (ACL 2022): from
//! `whitened`, train one matrix a side so that each seed pair's cosine beats its nearest rivals'.

use std::collections::{HashMap, HashSet};

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checks::{at_least_one, positive};
use super::{Diagnostics, Fit, Map, Projection, RowPair, Trainer, Whitened};
use crate::error::{BadSetting, Result, require};
use crate::linalg;
use crate::progress::{Muted, Progress, Task};
use crate::search::{Index, Matrix, add_scaled, dot};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Contrastive {
    /// Full-batch steps.
    pub steps: usize,
    /// The size of a step.
    pub learning_rate: f64,
    /// The share of each step that carries over to the next.
    pub momentum: f64,
    /// Cosines are divided by this before the softmax.
    pub temperature: f64,
    /// Rivals per pair, in each direction.
    pub negatives: usize,
    /// Rivals are sought among this many of each side's first words.
    pub vocabulary: usize,
    /// Steps between searches for rivals.
    pub mine_every: usize,
}

impl Default for Contrastive {
    fn default() -> Self {
        Self {
            steps: 10,
            learning_rate: 0.8,
            momentum: 0.8,
            temperature: 0.1,
            negatives: 25,
            vocabulary: 20_000,
            mine_every: 5,
        }
    }
}

/// One language: its first words and its seed words, and the matrix being learned.
struct Side {
    vectors: Array2<f32>,
    matrix: Array2<f32>,
    velocity: Array2<f32>,
}

/// A side in the shared space.
struct Mapped {
    unit: Matrix<'static>,
    lengths: Vec<f32>,
}

/// Each pair's rivals on the source side and on the target side.
type Rivals = Vec<[Vec<u32>; 2]>;

impl Contrastive {
    pub(super) fn validate(&self) -> Result<(), BadSetting> {
        positive("learning_rate", self.learning_rate)?;
        positive("temperature", self.temperature)?;
        require!(
            (0.0..1.0).contains(&self.momentum),
            "mapping.momentum",
            "must be from 0 to below 1"
        );
        require!((1..=1000).contains(&self.negatives), "mapping.negatives", "must be 1 to 1000");
        at_least_one("vocabulary", Some(self.vocabulary))?;
        at_least_one("mine_every", Some(self.mine_every))
    }

    pub(super) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        let task = Task::start(progress, "contrastive training", self.steps as u64);
        let ([first, second], _) = Whitened::default().matrices(seeds, progress)?;
        let mut ends: [Vec<u32>; 2] = <(_, _)>::into(seeds.pairs.iter().copied().unzip());
        let mut sides = [
            Side::new(seeds.problem.source, self.vocabulary, &mut ends[0], &first),
            Side::new(seeds.problem.target, self.vocabulary, &mut ends[1], &second),
        ];
        let moving = if seeds.problem.keep_target { 1 } else { 2 };
        let (mut rivals, mut losses) = (Rivals::new(), Vec::new());
        for step in 0..self.steps {
            let mapped = sides.each_ref().map(Side::map);
            if step % self.mine_every == 0 {
                rivals = self.mine(&mapped, &ends, &Muted(progress))?;
            }
            let weigh =
                |(pair, rivals)| self.softmax(&mapped, [ends[0][pair], ends[1][pair]], rivals);
            let shares: Vec<Vec<f32>> = rivals.par_iter().enumerate().map(weigh).collect();
            let loss: f64 = shares.iter().map(|shares| -f64::from(shares[0].max(1e-30)).ln()).sum();
            losses.push(loss / shares.len() as f64);
            sides[..moving].par_iter_mut().enumerate().for_each(|(this, side)| {
                let pulls = pulls(this, &mapped, &ends, &rivals, &shares);
                let scale = 1.0 / (self.temperature * shares.len() as f64);
                side.step(
                    pulls,
                    &mapped[this],
                    (self.learning_rate * scale) as f32,
                    self.momentum as f32,
                );
            });
            task.advance(1)?;
        }
        let [source, mut target] =
            sides.map(|side| Projection::linear(&linalg::widen(side.matrix.view())));
        if seeds.problem.keep_target {
            target = Projection::Identity;
        }
        Ok(Fit::new(Map { source, target }, Diagnostics { loss: losses, ..Default::default() }))
    }

    /// The words nearest to each end of each pair, other than its known translations.
    fn mine(
        &self,
        mapped: &[Mapped; 2],
        ends: &[Vec<u32>; 2],
        progress: &dyn Progress,
    ) -> Result<Rivals> {
        let known: HashSet<RowPair> =
            ends[0].iter().copied().zip(ends[1].iter().copied()).collect();
        let mut rivals: Rivals = vec![Default::default(); ends[0].len()];
        for (this, other) in [(0, 1), (1, 0)] {
            let queries = mapped[other].unit.gather(&ends[other]);
            let index = Index::cosine(mapped[this].unit.clone());
            let found = index.search(queries.view(), self.negatives + 1, progress)?;
            for ((rivals, hits), &anchor) in rivals.iter_mut().zip(found).zip(&ends[other]) {
                let pair = |row| if this == 0 { (row, anchor) } else { (anchor, row) };
                let wrong =
                    hits.iter().map(|hit| hit.row).filter(|&row| !known.contains(&pair(row)));
                rivals[this] = wrong.take(self.negatives).collect();
            }
        }
        Ok(rivals)
    }

    /// The softmax over a pair, then its source rivals, then its target rivals.
    fn softmax(&self, mapped: &[Mapped; 2], pair: [u32; 2], rivals: &[Vec<u32>; 2]) -> Vec<f32> {
        let (sources, targets) = (&mapped[0].unit, &mapped[1].unit);
        let (x, y) = (sources.row(pair[0]), targets.row(pair[1]));
        let mut shares = vec![dot(x, y)];
        shares.extend(rivals[0].iter().map(|&row| dot(sources.row(row), y)));
        shares.extend(rivals[1].iter().map(|&row| dot(x, targets.row(row))));
        let best = shares.iter().copied().fold(f32::MIN, f32::max);
        shares
            .iter_mut()
            .for_each(|share| *share = ((*share - best) / self.temperature as f32).exp());
        let total: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }
}

/// The direction in which each unit vector of side `this` would lower the loss.
fn pulls(
    this: usize,
    mapped: &[Mapped; 2],
    ends: &[Vec<u32>; 2],
    rivals: &Rivals,
    shares: &[Vec<f32>],
) -> Array2<f32> {
    let (other, width) = (1 - this, mapped[this].unit.dimension());
    let opposite = &mapped[other].unit;
    let mut pulls = Array2::zeros((mapped[this].unit.len(), width));
    let elements = linalg::elements_mut(&mut pulls);
    let mut pull = |row: u32, by: f32, toward: u32| {
        add_scaled(&mut elements[row as usize * width..][..width], by, opposite.row(toward));
    };
    for (pair, (rivals, shares)) in rivals.iter().zip(shares).enumerate() {
        let (own, partner) = (ends[this][pair], ends[other][pair]);
        let by_side: [&[f32]; 2] = shares[1..].split_at(rivals[0].len()).into();
        pull(own, 1.0 - shares[0], partner);
        rivals[other]
            .iter()
            .zip(by_side[other])
            .for_each(|(&rival, share)| pull(own, -share, rival));
        rivals[this]
            .iter()
            .zip(by_side[this])
            .for_each(|(&rival, share)| pull(rival, -share, partner));
    }
    pulls
}

impl Side {
    /// Renumbers `ends` to the rows that the seed words get here.
    fn new(
        space: ArrayView2<f32>,
        vocabulary: usize,
        ends: &mut [u32],
        start: &Array2<f64>,
    ) -> Self {
        let mut rows: Vec<u32> = (0..vocabulary.min(space.nrows()) as u32).collect();
        let (head, mut added) = (rows.len() as u32, HashMap::new());
        for end in ends.iter_mut().filter(|end| **end >= head) {
            *end = *added.entry(*end).or_insert_with(|| {
                rows.push(*end);
                rows.len() as u32 - 1
            });
        }
        // Unit lengths, before and after the map, let one learning rate suit any vectors.
        let mut vectors = linalg::gather(space, &rows);
        linalg::unit_rows(&mut vectors);
        let matrix = linalg::narrow(start.view());
        let mut side = Self { vectors, velocity: Array2::zeros(matrix.dim()), matrix };
        side.matrix /= (side.map().lengths.iter().sum::<f32>() / rows.len() as f32).max(1e-30);
        side
    }

    fn map(&self) -> Mapped {
        let mut vectors = linalg::product(self.vectors.view(), self.matrix.view());
        Mapped { lengths: linalg::unit_rows(&mut vectors), unit: vectors.into() }
    }

    fn step(&mut self, mut pulls: Array2<f32>, mapped: &Mapped, rate: f32, momentum: f32) {
        // Back through the scaling to unit length: only the sideways part of a pull counts.
        let width = pulls.ncols();
        let rows = linalg::elements_mut(&mut pulls).par_chunks_mut(width);
        rows.zip(mapped.unit.elements().par_chunks(width)).zip(&mapped.lengths).for_each(
            |((pull, unit), &length)| {
                add_scaled(pull, -dot(pull, unit), unit);
                let factor = if length > 1e-6 { length.recip() } else { 0.0 };
                pull.iter_mut().for_each(|value| *value *= factor);
            },
        );
        self.velocity *= momentum;
        self.velocity.scaled_add(rate, &linalg::cross(self.vectors.view(), pulls.view()));
        self.matrix += &self.velocity;
    }
}

//! `contrastive`, after stage C1 of Li, Liu, Collier, Korhonen and Vulić (ACL 2022): from
//! `whitened`, train one matrix a side so that each seed pair's cosine beats its nearest rivals'.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::parallel;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_linalg as linalg;
use lexmap_search::{Index, Matrix, add_scaled, dot, make_unit, prefetch};
use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::{at_least_one, positive};
use crate::{Diagnostics, Fit, Map, Projection, RowPair, Trainer, Whitened};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Contrastive {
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

/// Each pair's rivals on the source side and on the target side.
type Rivals = Vec<[Vec<u32>; 2]>;

/// What moves one word.
#[derive(Clone, Default)]
struct Pulls {
    /// The pairs that it is an end of.
    pairs: Vec<usize>,
    /// Wherever it is a rival: the number of its share, and the pair's end on the other side.
    rivalries: Vec<(usize, u32)>,
}

impl Contrastive {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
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

    pub(crate) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        let task = Task::start(progress, "contrastive training", self.steps as u64);
        let ([first, second], _) = Whitened::default().matrices(seeds, progress)?;
        let mut ends: [Vec<u32>; 2] = <(_, _)>::into(seeds.pairs.iter().copied().unzip());
        let mut sides = [
            Learner::new(seeds.problem.source, self.vocabulary, &mut ends[0], &first),
            Learner::new(seeds.problem.target, self.vocabulary, &mut ends[1], &second),
        ];
        let moving = if seeds.problem.keep_target { 1 } else { 2 };
        let (mut rivals, mut losses) = (Rivals::new(), Vec::new());
        let (mut pulls, width) = (Vec::<Vec<Pulls>>::new(), first.ncols());
        let mut own = vec![0.0; ends[0].len() * 2 * width];
        let mut shares = vec![0.0; ends[0].len() * self.shares_per_pair()];
        let rate = self.learning_rate / (self.temperature * ends[0].len() as f64);
        for step in 0..self.steps {
            if step > 0 {
                sides[..moving].iter_mut().for_each(Learner::map);
            }
            if step % self.mine_every == 0 {
                rivals = self.mine(&sides, &ends, &Muted(progress))?;
                let of_side = |this| self.pulls(this, sides[this].len(), &ends, &rivals);
                pulls = parallel::map(moving, of_side);
            }
            let weigh = |(pair, (shares, own)): (usize, _)| {
                self.softmax(&sides, [ends[0][pair], ends[1][pair]], &rivals[pair], shares, own)
            };
            let pairs = shares.par_chunks_mut(self.shares_per_pair());
            let each: Vec<f64> =
                pairs.zip(own.par_chunks_mut(2 * width)).enumerate().map(weigh).collect();
            losses.push(each.iter().sum::<f64>() / each.len() as f64);
            let direction = |this: usize| {
                sides[this].descent(&|row, sum| {
                    let Pulls { pairs, rivalries } = &pulls[this][row];
                    for pair in pairs {
                        add_scaled(sum, 1.0, &own[(2 * pair + this) * width..][..width]);
                    }
                    let partner = |&(_, row): &(usize, u32)| sides[1 - this].row(row);
                    for (place, rivalry) in rivalries.iter().enumerate() {
                        rivalries.get(place + 2).map(partner).inspect(|ahead| prefetch(ahead));
                        add_scaled(sum, -shares[rivalry.0], partner(rivalry));
                    }
                })
            };
            let directions: Vec<_> = (0..moving).map(direction).collect();
            for (side, direction) in sides.iter_mut().zip(directions) {
                side.step(&direction, rate as f32, self.momentum as f32);
            }
            task.advance(1)?;
        }
        let [source, mut target] =
            sides.map(|side| Projection::linear(&linalg::widen(side.matrix.view())));
        if seeds.problem.keep_target {
            target = Projection::Identity;
        }
        let diagnostics = Diagnostics { loss: losses, ..Default::default() };
        Ok(Fit::new(Map { source, target }, diagnostics))
    }

    /// The words nearest to each end of each pair, other than its known translations.
    fn mine(
        &self,
        sides: &[Learner; 2],
        ends: &[Vec<u32>; 2],
        progress: &dyn Progress,
    ) -> Result<Rivals> {
        let known: HashSet<RowPair> =
            ends[0].iter().copied().zip(ends[1].iter().copied()).collect();
        let of_side = |this: usize| -> Result<Vec<_>> {
            let anchors = &ends[1 - this];
            let queries = linalg::gather(sides[1 - this].unit.view(), anchors);
            let index = Index::cosine(Matrix::borrowed(sides[this].unit.view()));
            let nearest = index.search(queries.view(), self.negatives + 1, progress)?;
            let rivals = nearest.into_iter().zip(anchors).map(|(hits, &anchor)| {
                let pair = |row| if this == 0 { (row, anchor) } else { (anchor, row) };
                let rows = hits.into_iter().map(|hit| hit.row);
                rows.filter(|&row| !known.contains(&pair(row))).take(self.negatives).collect()
            });
            Ok(rivals.collect())
        };
        let (sources, targets) = parallel::join(|| of_side(0), || of_side(1));
        Ok(sources?.into_iter().zip(targets?).map(Into::into).collect())
    }

    /// A pair has a share for itself, then its source rivals' and then its target rivals'.
    fn shares_per_pair(&self) -> usize {
        1 + 2 * self.negatives
    }

    /// Writes the softmax over a pair and its rivals, and returns its loss. While the rivals are in
    /// the cache, it also writes the direction in which each of the pair's `own` ends should move.
    fn softmax(
        &self,
        sides: &[Learner; 2],
        pair: [u32; 2],
        rivals: &[Vec<u32>; 2],
        shares: &mut [f32],
        own: &mut [f32],
    ) -> f64 {
        let ends = [0, 1].map(|side| sides[side].row(pair[side]));
        shares[0] = dot(ends[0], ends[1]);
        let mut count = 1;
        for (side, rivals) in rivals.iter().enumerate() {
            for (place, &row) in rivals.iter().enumerate() {
                rivals.get(place + 2).inspect(|&&ahead| prefetch(sides[side].row(ahead)));
                shares[count] = dot(sides[side].row(row), ends[1 - side]);
                count += 1;
            }
        }
        let shares = &mut shares[..count];
        let best = shares.iter().copied().fold(f32::MIN, f32::max);
        shares
            .iter_mut()
            .for_each(|share| *share = ((*share - best) / self.temperature as f32).exp());
        let total: f32 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        let by_side: [&[f32]; 2] = shares[1..].split_at(rivals[0].len()).into();
        own.fill(0.0);
        for (other, own) in [1, 0].into_iter().zip(own.chunks_mut(ends[0].len())) {
            add_scaled(own, 1.0 - shares[0], ends[other]);
            for (&row, share) in rivals[other].iter().zip(by_side[other]) {
                add_scaled(own, -share, sides[other].row(row));
            }
        }
        -f64::from(shares[0].max(1e-30)).ln()
    }

    /// For each of the `rows` of side `this`.
    fn pulls(&self, this: usize, rows: usize, ends: &[Vec<u32>; 2], rivals: &Rivals) -> Vec<Pulls> {
        let mut pulls = vec![Pulls::default(); rows];
        for (pair, rivals) in rivals.iter().enumerate() {
            pulls[ends[this][pair] as usize].pairs.push(pair);
            let first = pair * self.shares_per_pair() + 1 + this * rivals[0].len();
            for (share, &rival) in (first..).zip(&rivals[this]) {
                pulls[rival as usize].rivalries.push((share, ends[1 - this][pair]));
            }
        }
        pulls
    }
}

/// Rows that are worked on together, so that they stay in the cache between the stages.
const BLOCK: usize = 384;

/// One language under training: its words in the shared space, and its matrix.
struct Learner {
    /// The first words and the seed words, at unit length.
    vectors: Array2<f32>,
    matrix: Array2<f32>,
    velocity: Array2<f32>,
    /// The mapped vectors at unit length, and the lengths that they had.
    unit: Array2<f32>,
    lengths: Vec<f32>,
}

/// Adds the direction in which a row's unit vector would lower the loss to a sum.
type Pull<'a> = &'a (dyn Fn(usize, &mut [f32]) + Sync);

impl Learner {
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
        let mut side = Self {
            vectors,
            matrix: linalg::narrow(start.view()),
            velocity: Array2::zeros(start.dim()),
            unit: Array2::zeros((rows.len(), start.ncols())),
            lengths: vec![0.0; rows.len()],
        };
        side.map();
        let mean = (side.lengths.iter().sum::<f32>() / rows.len() as f32).max(1e-30);
        side.matrix /= mean;
        side.lengths.iter_mut().for_each(|length| *length /= mean);
        side
    }

    fn len(&self) -> usize {
        self.lengths.len()
    }

    fn row(&self, row: u32) -> &[f32] {
        let width = self.unit.ncols();
        &self.unit.as_slice().unwrap_or_default()[row as usize * width..][..width]
    }

    /// Brings the mapped vectors up to date with the matrix.
    fn map(&mut self) {
        let width = self.unit.ncols();
        let blocks = linalg::elements_mut(&mut self.unit).par_chunks_mut(BLOCK * width);
        let blocks = blocks.zip(self.lengths.par_chunks_mut(BLOCK));
        let vectors = self.vectors.axis_chunks_iter(Axis(0), BLOCK);
        blocks.zip(vectors).for_each(|((unit, lengths), vectors)| {
            linalg::product_into(unit, vectors, self.matrix.view());
            unit.chunks_mut(width).zip(lengths).for_each(|(row, length)| *length = make_unit(row));
        });
    }

    /// The direction in which the matrix would lower the loss.
    fn descent(&self, pull: Pull) -> Array2<f32> {
        self.descent_over(0..self.len(), pull)
    }

    fn descent_over(&self, rows: Range<usize>, pull: Pull) -> Array2<f32> {
        let width = self.unit.ncols();
        if rows.len() > 2 * BLOCK.max(width) {
            let middle = rows.start + rows.len() / 2;
            let (top, bottom) = parallel::join(
                || self.descent_over(rows.start..middle, pull),
                || self.descent_over(middle..rows.end, pull),
            );
            return top + bottom;
        }
        let mut sums = Array2::zeros((rows.len(), width));
        for (row, sum) in rows.clone().zip(linalg::elements_mut(&mut sums).chunks_mut(width)) {
            pull(row, sum);
            // Back through the scaling to unit length: only the sideways part of a pull counts.
            let (unit, length) = (self.row(row as u32), self.lengths[row]);
            add_scaled(sum, -dot(sum, unit), unit);
            let factor = if length > 1e-6 { length.recip() } else { 0.0 };
            sum.iter_mut().for_each(|value| *value *= factor);
        }
        let mut descent = Array2::zeros(self.matrix.dim());
        let vectors = self.vectors.slice(s![rows, ..]);
        linalg::product_into(linalg::elements_mut(&mut descent), vectors.t(), sums.view());
        descent
    }

    fn step(&mut self, direction: &Array2<f32>, rate: f32, momentum: f32) {
        self.velocity *= momentum;
        self.velocity.scaled_add(rate, direction);
        self.matrix += &self.velocity;
    }
}

//! The pairs that a method is fitted on.

use std::collections::HashSet;
use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2};

use super::basis::{Basis, Expansion};
use super::contrastive_neighbors::Neighbors;
use super::fit::Fit;
use super::problem::{Problem, RowPair};
use super::regression::Regression;
use crate::error::Result;
use crate::linalg;
use crate::progress::Progress;
use crate::random::{Purpose, permutation};

/// Fits methods to one set of pairs, sharing decompositions from one fit to the next.
pub(crate) struct Trainer<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) pairs: &'a [RowPair],
    /// The pairs' source and target vectors. A regression asks for this copy only to fit a basis.
    gathered: OnceLock<[Array2<f32>; 2]>,
    regression: Option<(Features, Regression<'a>)>,
    pub(super) neighbors: &'a [[Neighbors; 2]],
}

/// What a regression sees of a source vector.
#[derive(Clone, PartialEq)]
pub(super) enum Features {
    Basis(Option<Basis>),
    Kernel { landmarks: usize, gamma: f64 },
}

impl<'a> Trainer<'a> {
    pub fn new<'b: 'a>(problem: Problem<'b>, pairs: &'a [RowPair]) -> Self {
        // A view's lifetime does not shorten by itself.
        let Problem { source, target, keep_target, seed } = problem;
        let problem =
            Problem { source: source.reborrow(), target: target.reborrow(), keep_target, seed };
        Self { problem, pairs, gathered: OnceLock::new(), regression: None, neighbors: &[] }
    }

    /// Takes over the searches of a fit with the same settings on nearly the same pairs.
    pub fn after(self, earlier: &'a Fit) -> Self {
        Self { neighbors: &earlier.neighbors, ..self }
    }

    pub(super) fn x(&self) -> ArrayView2<'_, f32> {
        self.gathered.get_or_init(|| self.problem.gather(self.pairs))[0].view()
    }

    pub(super) fn y(&self) -> ArrayView2<'_, f32> {
        self.gathered.get_or_init(|| self.problem.gather(self.pairs))[1].view()
    }

    pub(super) fn regression(
        &mut self,
        features: Features,
        progress: &dyn Progress,
    ) -> Result<&mut Regression<'a>> {
        let entry = match self.regression.take().filter(|entry| entry.0 == features) {
            Some(entry) => entry,
            None => {
                let expansion = match &features {
                    Features::Basis(None) => None,
                    Features::Basis(Some(basis)) => Some(basis.fit(self.x(), self.problem.seed)?),
                    &Features::Kernel { landmarks, gamma } => {
                        Some(Expansion::kernel(self.landmarks(landmarks), gamma))
                    }
                };
                (features, Regression::new(self.problem, self.pairs, expansion, progress)?)
            }
        };
        Ok(&mut self.regression.insert(entry).1)
    }

    /// The source vectors of at most `count` pairs, drawn at random.
    pub(super) fn landmarks(&self, count: usize) -> Array2<f32> {
        let order = permutation(self.pairs.len(), self.problem.seed, Purpose::Start);
        let rows: Vec<u32> = order.iter().take(count).map(|&pair| self.pairs[pair].0).collect();
        linalg::gather(self.problem.source, &rows)
    }

    /// The pairs' vectors in double precision.
    pub(super) fn wide(&self) -> (Array2<f64>, Array2<f64>) {
        (linalg::widen(self.x()), linalg::widen(self.y()))
    }

    pub(super) fn warn_if_few(&self, progress: &dyn Progress) {
        let (pairs, dimensions) = (self.pairs.len(), self.problem.source.ncols());
        if pairs < dimensions {
            progress.warn(&format!(
                "{pairs} pairs cannot determine a map of {dimensions} dimensions; add pairs, or \
                 use `method: auto`"
            ));
        }
    }
}

/// The induced pairs that share no word with a seed.
pub(crate) fn untouched_by(seeds: &[RowPair], mut induced: Vec<RowPair>) -> Vec<RowPair> {
    let (sources, targets): (HashSet<u32>, HashSet<u32>) = seeds.iter().copied().unzip();
    induced.retain(|pair| !sources.contains(&pair.0) && !targets.contains(&pair.1));
    induced
}

//! The pairs that a method is fitted on.

use std::collections::HashSet;
use std::sync::OnceLock;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::random::{Purpose, permutation};
use lexmap_linalg as linalg;
use ndarray::{Array2, ArrayView2};

use crate::basis::{Basis, Expansion};
use crate::problem::{Problem, RowPair};
use crate::regression::Regression;

/// Fits methods to one set of pairs, sharing decompositions from one fit to the next.
pub struct Trainer<'a> {
    pub(crate) problem: Problem<'a>,
    pub(crate) pairs: &'a [RowPair],
    /// The pairs' source and target vectors. A regression asks for this copy only to fit a basis.
    gathered: OnceLock<[Array2<f32>; 2]>,
    regression: Option<(Regressors, Regression<'a>)>,
}

/// What a regression sees of a source vector.
#[derive(Clone, PartialEq)]
pub(crate) enum Regressors {
    Basis(Option<Basis>),
    Kernel { landmarks: usize, gamma: f64 },
}

impl<'a> Trainer<'a> {
    pub fn new<'b: 'a>(problem: Problem<'b>, pairs: &'a [RowPair]) -> Self {
        // A view's lifetime does not shorten by itself.
        let Problem { source, target, keep_target, seed } = problem;
        let problem =
            Problem { source: source.reborrow(), target: target.reborrow(), keep_target, seed };
        Self { problem, pairs, gathered: OnceLock::new(), regression: None }
    }

    pub(crate) fn x(&self) -> ArrayView2<'_, f32> {
        self.gathered.get_or_init(|| self.problem.gather(self.pairs))[0].view()
    }

    pub(crate) fn y(&self) -> ArrayView2<'_, f32> {
        self.gathered.get_or_init(|| self.problem.gather(self.pairs))[1].view()
    }

    pub(crate) fn regression(
        &mut self,
        features: Regressors,
        progress: &dyn Progress,
    ) -> Result<&mut Regression<'a>> {
        let entry = match self.regression.take().filter(|entry| entry.0 == features) {
            Some(entry) => entry,
            None => {
                let expansion = match &features {
                    Regressors::Basis(None) => None,
                    Regressors::Basis(Some(basis)) => Some(basis.fit(self.x(), self.problem.seed)?),
                    &Regressors::Kernel { landmarks, gamma } => {
                        Some(Expansion::kernel(self.landmarks(landmarks), gamma))
                    }
                };
                (features, Regression::new(self.problem, self.pairs, expansion, progress)?)
            }
        };
        Ok(&mut self.regression.insert(entry).1)
    }

    /// The source vectors of at most `count` pairs, drawn at random.
    pub(crate) fn landmarks(&self, count: usize) -> Array2<f32> {
        let order = permutation(self.pairs.len(), self.problem.seed, Purpose::Start);
        let rows: Vec<u32> = order.iter().take(count).map(|&pair| self.pairs[pair].0).collect();
        linalg::gather(self.problem.source, &rows)
    }

    /// The pairs' vectors in double precision.
    pub(crate) fn wide(&self) -> (Array2<f64>, Array2<f64>) {
        (linalg::widen(self.x()), linalg::widen(self.y()))
    }

    pub(crate) fn warn_if_few(&self, progress: &dyn Progress) {
        let (pairs, dimensions) = (self.pairs.len(), self.problem.source.ncols());
        if pairs < dimensions {
            progress.warn(&format!(
                "{pairs} pairs cannot determine a map of {dimensions} dimensions; add pairs, or \
                 use `mapping: auto`"
            ));
        }
    }
}

/// The induced pairs that share no word with a seed.
pub fn untouched_by(seeds: &[RowPair], mut induced: Vec<RowPair>) -> Vec<RowPair> {
    let (sources, targets): (HashSet<u32>, HashSet<u32>) = seeds.iter().copied().unzip();
    induced.retain(|pair| !sources.contains(&pair.0) && !targets.contains(&pair.1));
    induced
}

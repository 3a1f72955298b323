//! The pairs that a method is fitted on.

use std::collections::HashSet;

use ndarray::{Array2, ArrayView2};

use super::basis::Basis;
use super::regression::Regression;
use crate::error::Result;
use crate::linalg;
use crate::progress::Progress;

/// A source row and the target row that translates it.
pub(crate) type RowPair = (u32, u32);

/// Two normalised spaces, and the choices that all methods share.
#[derive(Clone, Copy)]
pub(crate) struct Problem<'a> {
    pub source: ArrayView2<'a, f32>,
    pub target: ArrayView2<'a, f32>,
    /// Move only the source space, even under a method that would move both.
    pub keep_target: bool,
    pub seed: u64,
}

/// Fits methods to one set of pairs, sharing decompositions from one fit to the next.
pub(crate) struct Trainer<'a> {
    pub(super) problem: Problem<'a>,
    pub(super) pairs: &'a [RowPair],
    /// The pairs' source and target vectors.
    pub(super) x: Array2<f32>,
    pub(super) y: Array2<f32>,
    regression: Option<(Option<Basis>, Regression)>,
}

impl<'a> Trainer<'a> {
    pub fn new(problem: Problem<'a>, pairs: &'a [RowPair]) -> Self {
        let (sources, targets): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
        let x = linalg::gather(problem.source, &sources);
        let y = linalg::gather(problem.target, &targets);
        Self { problem, pairs, x, y, regression: None }
    }

    pub(super) fn regression(&mut self, basis: &Option<Basis>) -> Result<&mut Regression> {
        let entry = match self.regression.take() {
            Some(entry) if entry.0 == *basis => entry,
            _ => {
                let expand = |basis: &Basis| basis.fit(self.x.view(), self.problem.seed);
                let expansion = basis.as_ref().map(expand).transpose()?;
                (basis.clone(), Regression::new(self.x.view(), self.y.view(), expansion))
            }
        };
        Ok(&mut self.regression.insert(entry).1)
    }

    /// The pairs' vectors in double precision.
    pub(super) fn wide(&self) -> (Array2<f64>, Array2<f64>) {
        (linalg::widen(self.x.view()), linalg::widen(self.y.view()))
    }

    pub(super) fn warn_if_few(&self, progress: &dyn Progress) {
        let (pairs, dimensions) = self.x.dim();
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

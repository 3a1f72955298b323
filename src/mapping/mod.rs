//! The mapping methods: paired rows in, a fitted map out.

mod basis;
mod cca;
mod contrastive;
mod gradient;
mod knn;
mod lasso;
mod least_squares;
mod map;
mod pcr;
mod plsr;
mod procrustes;
mod rcsls;
mod regression;
#[cfg(test)]
mod tests;
mod whitened;

pub(crate) use contrastive::Contrastive;
pub(crate) use map::{Map, Projection};
pub(crate) use procrustes::Procrustes;
pub(crate) use whitened::Whitened;

use ndarray::{Array2, ArrayView2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::limits::MAX_PASSES;
use crate::linalg;
use crate::progress::Progress;
use basis::Basis;
use regression::Regression;

/// A source row and the target row that translates it.
pub(crate) type Pair = (u32, u32);

/// How the map is learned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Method {
    /// Least squares with an intercept.
    Linear(least_squares::Linear),
    /// Least squares with a penalty on squared weights.
    Ridge(least_squares::Ridge),
    /// Least squares with a penalty on absolute weights.
    Lasso(lasso::Lasso),
    /// Partial least squares regression.
    Plsr(plsr::Plsr),
    /// Regression on the leading principal components.
    Pcr(pcr::Pcr),
    /// The mean of the nearest seeds' translations.
    Knn(knn::Knn),
    /// The best rotation.
    Procrustes(Procrustes),
    /// Canonical correlation analysis.
    Cca(cca::Cca),
    /// Whitening, rotation and re-weighting of both spaces.
    Whitened(Whitened),
    /// Gradient ascent on the seeds' CSLS.
    Rcsls(rcsls::Rcsls),
    /// Pulls seed pairs together and pushes their nearest rivals away.
    Contrastive(Contrastive),
    /// Chooses the whole recipe from the dictionary's size and held-out scores.
    Auto {},
}

impl Method {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Linear(_) => "linear",
            Self::Ridge(_) => "ridge",
            Self::Lasso(_) => "lasso",
            Self::Plsr(_) => "plsr",
            Self::Pcr(_) => "pcr",
            Self::Knn(_) => "knn",
            Self::Procrustes(_) => "procrustes",
            Self::Cca(_) => "cca",
            Self::Whitened(_) => "whitened",
            Self::Rcsls(_) => "rcsls",
            Self::Contrastive(_) => "contrastive",
            Self::Auto {} => "auto",
        }
    }

    /// Refuses settings that no data could suit, before any is read.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Linear(settings) => settings.as_ridge().validate(),
            Self::Ridge(settings) => settings.validate(),
            Self::Lasso(settings) => settings.validate(),
            Self::Plsr(settings) => settings.validate(),
            Self::Pcr(settings) => settings.validate(),
            Self::Knn(settings) => at_least_one("neighbors", Some(settings.neighbors)),
            Self::Cca(settings) => settings.validate(),
            Self::Whitened(settings) => settings.validate(),
            Self::Rcsls(settings) => settings.validate(),
            Self::Contrastive(settings) => settings.validate(),
            Self::Procrustes(_) | Self::Auto {} => Ok(()),
        }
    }
}

fn at_least_one(key: &str, value: Option<usize>) -> Result<()> {
    ensure!(value != Some(0), "`mapping.{key}` must be at least 1");
    Ok(())
}

fn at_most_passes(key: &str, value: usize) -> Result<()> {
    ensure!(value <= MAX_PASSES, "`mapping.{key}` must be at most {MAX_PASSES}");
    Ok(())
}

fn positive(key: &str, value: f64) -> Result<()> {
    ensure!(value > 0.0 && value.is_finite(), "`mapping.{key}` must be above 0, not {value}");
    Ok(())
}

fn not_negative(key: &str, value: f64) -> Result<()> {
    ensure!(value >= 0.0 && value.is_finite(), "`mapping.{key}` must be 0 or more, not {value}");
    Ok(())
}

/// How many of the components asked for can be had, with a warning if not all.
fn available_components(asked: usize, rank: usize, progress: &dyn Progress) -> usize {
    if asked > rank {
        progress.warn(&format!(
            "the seed pairs' rank ran out after {rank} of {asked} components; the fit stops there"
        ));
    }
    asked.min(rank)
}

/// What a fit has to say about itself. Absent figures do not apply to the method.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Diagnostics {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub components: Option<usize>,
    /// Each component's share of the source seeds' variance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explained_variance: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explained_target_variance: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub correlations: Vec<f64>,
    /// The share of weights that are exactly zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sparsity: Option<f64>,
    /// After each epoch or step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loss: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub converged: Option<bool>,
}

#[derive(Clone)]
pub(crate) struct Fit {
    pub map: Map,
    pub diagnostics: Diagnostics,
    /// Named matrices that the user asked to have written out.
    pub exports: Vec<(&'static str, Array2<f64>)>,
}

impl Fit {
    fn new(map: Map, diagnostics: Diagnostics) -> Self {
        Self { map, diagnostics, exports: Vec::new() }
    }
}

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
    problem: Problem<'a>,
    pairs: &'a [Pair],
    /// The pairs' source and target vectors.
    x: Array2<f32>,
    y: Array2<f32>,
    regression: Option<(Option<Basis>, Regression)>,
}

impl<'a> Trainer<'a> {
    pub fn new(problem: Problem<'a>, pairs: &'a [Pair]) -> Self {
        let (sources, targets): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
        let x = linalg::gather(problem.source, &sources);
        let y = linalg::gather(problem.target, &targets);
        Self { problem, pairs, x, y, regression: None }
    }

    pub fn fit(&mut self, method: &Method, progress: &dyn Progress) -> Result<Fit> {
        ensure!(!self.pairs.is_empty(), "there is no pair to learn from; give a larger dictionary");
        if !matches!(method, Method::Knn(_)) {
            linalg::check_room(self.x.ncols().max(self.y.ncols()))?;
        }
        let seed = self.problem.seed;
        let mut fit = match method {
            Method::Linear(s) => s.as_ridge().fit(self.regression(&s.basis)?, seed, progress),
            Method::Ridge(s) => s.fit(self.regression(&s.basis)?, seed, progress),
            Method::Lasso(s) => s.fit(self.regression(&s.basis)?, progress),
            Method::Plsr(s) => s.fit(self.regression(&s.basis)?, progress),
            Method::Pcr(s) => s.fit(self.regression(&s.basis)?, progress),
            Method::Knn(s) => Ok(s.fit(self, progress)),
            Method::Procrustes(s) => s.fit(self, progress),
            Method::Cca(s) => s.fit(self, progress),
            Method::Whitened(s) => s.fit(self, progress),
            Method::Rcsls(s) => s.fit(self, progress),
            Method::Contrastive(s) => s.fit(self, progress),
            Method::Auto {} => Err(crate::Error::invalid("`auto` is a recipe, not a single map")),
        }?;
        if self.problem.keep_target {
            fit.map = fit.map.into_target_space()?;
        }
        fit.map.check_finite()?;
        Ok(fit)
    }

    fn regression(&mut self, basis: &Option<Basis>) -> Result<&mut Regression> {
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
    fn wide(&self) -> (Array2<f64>, Array2<f64>) {
        (linalg::widen(self.x.view()), linalg::widen(self.y.view()))
    }

    fn warn_if_few(&self, progress: &dyn Progress) {
        let (pairs, dimensions) = self.x.dim();
        if pairs < dimensions {
            progress.warn(&format!(
                "{pairs} pairs cannot determine a map of {dimensions} dimensions; add pairs, or \
                 use `method: auto`"
            ));
        }
    }
}

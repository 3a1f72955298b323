//! Every method, and the way from its settings to its fit.

use lexmap_core::error::{BadSetting, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::basis::Basis;
use crate::checks::at_least_one;
use crate::contrastive::Contrastive;
use crate::fit::Fit;
use crate::kernel_ridge::KernelRidge;
use crate::neighbors::Knn;
use crate::procrustes::Procrustes;
use crate::trainer::Regressors;
use crate::whitened::Whitened;
use crate::{Diagnostics, Map, Trainer, cca, lasso, least_squares, pcr, plsr, rcsls};

/// How the map is learned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub enum Method {
    /// Least squares with an intercept.
    Linear(least_squares::Linear),
    /// Least squares with a penalty on squared weights.
    Ridge(least_squares::Ridge),
    /// Least squares with a penalty on absolute weights.
    Lasso(lasso::Lasso),
    /// Ridge regression with a Gaussian kernel, for a map that bends.
    KernelRidge(KernelRidge),
    /// Partial least squares regression.
    Plsr(plsr::Plsr),
    /// Regression on the leading principal components.
    Pcr(pcr::Pcr),
    /// The mean of the nearest seeds' translations.
    Knn(Knn),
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
    /// No map at all, for spaces that are aligned already.
    Identity {},
    /// Chooses the whole recipe from the dictionary's size and held-out scores.
    Auto {},
}

impl Method {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Linear(_) => "linear",
            Self::Ridge(_) => "ridge",
            Self::Lasso(_) => "lasso",
            Self::KernelRidge(_) => "kernel_ridge",
            Self::Plsr(_) => "plsr",
            Self::Pcr(_) => "pcr",
            Self::Knn(_) => "knn",
            Self::Procrustes(_) => "procrustes",
            Self::Cca(_) => "cca",
            Self::Whitened(_) => "whitened",
            Self::Rcsls(_) => "rcsls",
            Self::Contrastive(_) => "contrastive",
            Self::Identity {} => "identity",
            Self::Auto {} => "auto",
        }
    }

    /// Refuses settings that no data could suit, before any is read.
    pub fn validate(&self) -> Result<(), BadSetting> {
        match self {
            Self::Linear(settings) => settings.as_ridge().validate(),
            Self::Ridge(settings) => settings.validate(),
            Self::Lasso(settings) => settings.validate(),
            Self::KernelRidge(settings) => settings.validate(),
            Self::Plsr(settings) => settings.validate(),
            Self::Pcr(settings) => settings.validate(),
            Self::Knn(settings) => at_least_one("neighbors", Some(settings.neighbors)),
            Self::Cca(settings) => settings.validate(),
            Self::Whitened(settings) => settings.validate(),
            Self::Rcsls(settings) => settings.validate(),
            Self::Contrastive(settings) => settings.validate(),
            Self::Procrustes(_) | Self::Identity {} | Self::Auto {} => Ok(()),
        }
    }
}

impl<'a> Trainer<'a> {
    pub fn fit(&mut self, method: &Method, progress: &dyn Progress) -> Result<Fit> {
        ensure!(
            !self.pairs.is_empty() || *method == Method::Identity {},
            "there is no pair to learn from; give a larger dictionary"
        );
        if !matches!(method, Method::Knn(_) | Method::Identity {}) {
            linalg::check_room(self.problem.source.ncols().max(self.problem.target.ncols()))?;
        }
        let (seed, with) =
            (self.problem.seed, |basis: &Option<Basis>| Regressors::Basis(basis.clone()));
        let mut fit = match method {
            Method::Linear(s) => {
                s.as_ridge().fit(self.regression(with(&s.basis), progress)?, seed, progress)
            }
            Method::Ridge(s) => s.fit(self.regression(with(&s.basis), progress)?, seed, progress),
            Method::Lasso(s) => s.fit(self.regression(with(&s.basis), progress)?, progress),
            Method::KernelRidge(s) => s.fit(self, progress),
            Method::Plsr(s) => s.fit(self.regression(with(&s.basis), progress)?, progress),
            Method::Pcr(s) => s.fit(self.regression(with(&s.basis), progress)?, progress),
            Method::Knn(s) => Ok(s.fit(self, progress)),
            Method::Procrustes(s) => s.fit(self, progress),
            Method::Cca(s) => s.fit(self, progress),
            Method::Whitened(s) => s.fit(self, progress),
            Method::Rcsls(s) => s.fit(self, progress),
            Method::Contrastive(s) => s.fit(self, progress),
            Method::Identity {} => self.identity(),
            Method::Auto {} => {
                Err(lexmap_core::error::Error::invalid("`auto` is a recipe, not a single map"))
            }
        }?;
        if self.problem.keep_target {
            fit.map = fit.map.into_target_space()?;
        }
        fit.map.check_finite()?;
        Ok(fit)
    }

    fn identity(&self) -> Result<Fit> {
        let (source, target) = (self.problem.source.ncols(), self.problem.target.ncols());
        ensure!(
            source == target,
            "`mapping: identity` needs two spaces that are aligned already, but the source has \
             {source} dimensions and the target {target}; choose a method that learns a map"
        );
        Ok(Fit::new(Map::default(), Diagnostics::default()))
    }
}

//! From a map to a lexicon: self-learning, re-ranking, confidence, and the `auto` recipe.

mod auto;
mod bootstrap;
mod judge;
mod letters;
mod matching;
mod recipe;
mod seeds;
mod self_learning;
mod space;
mod translator;

pub(crate) use auto::Choice;
pub(crate) use bootstrap::bootstrap;
pub(crate) use judge::{Calibration, Judge, cut_for_precision};
pub(crate) use recipe::{Bootstrap, Recipe, Rerank, SelfLearning};
pub(crate) use seeds::{Seeds, Word};
pub(crate) use self_learning::Growth;
pub(crate) use space::{Shared, Space};
pub(crate) use translator::{Query, Translator};

use crate::error::Result;
use crate::mapping::{Fit, Pair, Problem, Trainer};
use crate::progress::{Muted, Progress};

/// All that a recipe learns from a seed dictionary.
pub(crate) struct Learned {
    /// With nothing left to choose.
    pub recipe: Recipe,
    pub fit: Fit,
    pub growth: Option<Growth>,
    pub judge: Option<Judge>,
    pub choice: Option<Choice>,
}

/// A map, and the pairs that it was fitted on in the end.
#[derive(Clone)]
struct Aligned {
    fit: Fit,
    pairs: Vec<Pair>,
    growth: Option<Growth>,
}

/// The two normalised spaces.
#[derive(Clone, Copy)]
struct Spaces<'a> {
    source: &'a Space,
    target: &'a Space,
}

pub(crate) fn learn(
    recipe: &Recipe,
    confidence: bool,
    source: &Space,
    target: &Space,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    let spaces = Spaces { source, target };
    if recipe.is_auto() {
        return auto::learn(recipe, spaces, seeds, progress);
    }
    let mut recipe = Recipe { retrieval: Some(recipe.retrieval()), ..recipe.clone() };
    if seeds.bootstrap.is_some() {
        // A bootstrap's pairs are only a start.
        recipe.self_learning.get_or_insert_default();
    }
    let aligned = align(&recipe, spaces, seeds, progress)?;
    let judge = (confidence || recipe.reranks())
        .then(|| judge::train(&recipe, spaces, seeds, &aligned, None, progress))
        .transpose()?;
    if let (Some(rerank), Some(judge)) = (&mut recipe.rerank, &judge)
        && rerank.enabled
        && !judge.reorders()
    {
        progress.warn("re-ranking showed no gain on held-out seeds, and was left off");
        rerank.enabled = false;
    }
    Ok(Learned { recipe, fit: aligned.fit, growth: aligned.growth, judge, choice: None })
}

/// Confidence for a recipe whose map was learned without it.
pub(crate) fn calibrate(
    recipe: &Recipe,
    source: &Space,
    target: &Space,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Judge> {
    let spaces = Spaces { source, target };
    let aligned = align(recipe, spaces, seeds, &Muted(progress))?;
    judge::train(recipe, spaces, seeds, &aligned, None, progress)
}

/// Self-learning, if the recipe has it, and then the fit.
fn align(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Aligned> {
    let problem = recipe.problem(spaces.source, spaces.target);
    let (pairs, growth) = match recipe.self_learning() {
        Some(settings) => {
            let (pairs, growth) = settings.grow(recipe, spaces, seeds, progress)?;
            (pairs, Some(growth))
        }
        None => (seeds.pairs.clone(), None),
    };
    let fit = Trainer::new(problem, &pairs).fit(&recipe.mapping, progress)?;
    Ok(Aligned { fit, pairs, growth })
}

impl Recipe {
    pub fn problem<'a>(&self, source: &'a Space, target: &'a Space) -> Problem<'a> {
        let (source, target) = (source.vectors.view(), target.vectors.view());
        Problem { source, target, keep_target: self.keep_target, seed: self.seed }
    }
}

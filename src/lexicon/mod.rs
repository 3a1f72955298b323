//! From a map to a lexicon: self-learning, re-ranking, confidence, and the `auto` recipe.

mod auto;
mod bootstrap;
mod failure;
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
pub(crate) use failure::{FAILED, failure};
pub(crate) use judge::{Calibration, Judge, built_in_judge, cut_for_precision};
pub(crate) use recipe::{Bootstrap, Recipe, Rerank, SelfLearning};
pub(crate) use seeds::{Seeds, Word};
pub(crate) use self_learning::Growth;
pub(crate) use space::{Shared, Space};
pub(crate) use translator::{Query, Translator};

use crate::embeddings::warn_if_alphabetical;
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
    /// The map is fitted from `target` to `source`, and used the other way.
    reversed: bool,
}

pub(crate) fn learn(
    recipe: &Recipe,
    confidence: bool,
    source: &Space,
    target: &Space,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    let spaces = Spaces { source, target, reversed: false };
    let ranks_by_frequency = recipe.reranks() && recipe.rerank.is_some_and(|r| r.frequency);
    let grows = recipe.self_learning().is_some() || seeds.bootstrap.is_some();
    if recipe.is_auto() || grows || ranks_by_frequency {
        for (side, space) in [("source", source), ("target", target)] {
            warn_if_alphabetical(&space.vocabulary, side, "learning", progress);
        }
    }
    let mut learned = match recipe.is_auto() {
        true => auto::learn(recipe, spaces, seeds, progress)?,
        false => learn_as_given(recipe, confidence, spaces, seeds, progress)?,
    };
    let calibrated = learned.judge.as_ref().and_then(|judge| judge.calibration.failure());
    let warning = calibrated.or_else(|| learned.choice.as_ref()?.failure.clone());
    if let Some(warning) = warning {
        let growth = learned.growth.as_mut();
        if !growth.is_some_and(|growth| std::mem::replace(&mut growth.probably_failed, true)) {
            progress.warn(&warning);
        }
    }
    Ok(learned)
}

fn learn_as_given(
    recipe: &Recipe,
    confidence: bool,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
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

/// A judge for translating from `source` to `target` with a map that was learned without one.
/// If that map was fitted the other way, so are the folds' maps: confidence must describe the map
/// that is in use.
pub(crate) fn calibrate(
    recipe: &Recipe,
    [source, target]: [&Space; 2],
    seeds: &Seeds,
    reversed: bool,
    progress: &dyn Progress,
) -> Result<Judge> {
    let spaces = Spaces { source, target, reversed };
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
    if spaces.reversed {
        let forward = Spaces { source: spaces.target, target: spaces.source, reversed: false };
        let mut aligned = align(recipe, forward, &seeds.reversed(), progress)?;
        std::mem::swap(&mut aligned.fit.map.source, &mut aligned.fit.map.target);
        aligned.pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        return Ok(aligned);
    }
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

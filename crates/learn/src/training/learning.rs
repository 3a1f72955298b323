//! Carrying out a recipe.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress};
use lexmap_core::vocabulary::warn_if_alphabetical;

use super::alignment::{Spaces, align};
use super::auto;
use super::cross_fitting::CrossFit;
use super::learned::Learned;
use super::recipe::Recipe;
use super::seeds::Seeds;
use crate::rerank::Reranker;

pub fn learn(
    recipe: &Recipe,
    confidence: bool,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    let ranks_by_frequency = recipe.reranks() && recipe.switches().frequency;
    let grows = recipe.self_learning().is_some() || seeds.bootstrap.is_some();
    if recipe.is_auto() || grows || ranks_by_frequency {
        for (side, space) in [("source", spaces.source), ("target", spaces.target)] {
            warn_if_alphabetical(&space.vocabulary, side, "learning", progress);
        }
    }
    let mut learned = match recipe.is_auto() {
        true => auto::learn(recipe, spaces, seeds, progress)?,
        false => learn_as_given(recipe, confidence, spaces, seeds, progress)?,
    };
    if let Some(warning) = learned.failure() {
        // Self-learning has warned already if it found out by itself.
        let log = learned.log.as_mut();
        if !log.is_some_and(|log| std::mem::replace(&mut log.probably_failed, true)) {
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
    recipe.settle_guidance();
    let (aligned, reranker) = if confidence || recipe.reranks() {
        let fits = CrossFit::new(&recipe, spaces, seeds, progress)?;
        let reranker = fits.reranker(&recipe, progress)?;
        (fits.whole, Some(reranker))
    } else {
        (align(&recipe, spaces, seeds, progress)?, None)
    };
    if let (Some(rerank), Some(reranker)) = (&mut recipe.rerank, &reranker)
        && rerank.enabled
        && !reranker.reorders
    {
        progress.warn("re-ranking showed no gain on held-out seeds, and was left off");
        rerank.enabled = false;
    }
    Ok(Learned { recipe, fit: aligned.fit, log: aligned.log, reranker, choice: None })
}

/// A re-ranker for translating from `source` to `target` with a map that was learned without one.
/// If that map was fitted the other way, so are the folds' maps: confidence must describe the map
/// that is in use.
pub fn calibrate(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Reranker> {
    CrossFit::new(recipe, spaces, seeds, &Muted(progress))?.reranker(recipe, progress)
}

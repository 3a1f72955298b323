//! From seed pairs to a map: self-learning, if the recipe has it, and then the fit.

use super::recipe::Recipe;
use super::seeds::Seeds;
use super::self_learning::SelfLearningLog;
use crate::error::Result;
use crate::mapping::{Fit, RowPair, Trainer};
use crate::progress::Progress;
use crate::space::Space;

/// A map, and the pairs that it was fitted on in the end.
#[derive(Clone)]
pub(super) struct Alignment {
    pub fit: Fit,
    pub pairs: Vec<RowPair>,
    pub log: Option<SelfLearningLog>,
}

/// The two normalised spaces.
#[derive(Clone, Copy)]
pub(super) struct Spaces<'a> {
    pub source: &'a Space,
    pub target: &'a Space,
    /// The map is fitted from `target` to `source`, and used the other way.
    pub reversed: bool,
}

impl<'a> Spaces<'a> {
    pub fn both(self) -> [&'a Space; 2] {
        [self.source, self.target]
    }
}

pub(super) fn align(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Alignment> {
    if spaces.reversed {
        let forward = Spaces { source: spaces.target, target: spaces.source, reversed: false };
        let mut aligned = align(recipe, forward, &seeds.reversed(), progress)?;
        std::mem::swap(&mut aligned.fit.map.source, &mut aligned.fit.map.target);
        aligned.pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        return Ok(aligned);
    }
    let problem = recipe.problem(spaces.source, spaces.target);
    let (pairs, log) = match recipe.self_learning() {
        Some(settings) => {
            let (pairs, log) = settings.grow(recipe, spaces.both(), seeds, progress)?;
            (pairs, Some(log))
        }
        None => (seeds.pairs.clone(), None),
    };
    let fit = Trainer::new(problem, &pairs).fit(&recipe.mapping, progress)?;
    Ok(Alignment { fit, pairs, log })
}

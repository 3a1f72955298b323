//! From seed pairs to a map: self-learning, if the recipe has it, and then the fit.

use std::sync::Arc;

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Fit, RowPair, Trainer, untouched_by};

use super::guidance::{Guide, LIKELY, Rated, SURE, at_least};
use super::matching::Matches;
use super::recipe::Recipe;
use super::seeds::Seeds;
use super::self_learning::{Grown, SelfLearningLog};
use crate::rerank::{Evidence, KnownPairs};
use crate::space::Space;

/// A map, and the pairs that it was fitted on in the end.
#[derive(Clone)]
pub(super) struct Alignment {
    pub fit: Fit,
    pub pairs: Vec<RowPair>,
    pub log: Option<SelfLearningLog>,
    /// The pairs before any guided round.
    unguided: Vec<RowPair>,
    /// The matches that those came from, always in the direction in which the map was fitted.
    matches: Option<Arc<Matches>>,
    /// The choices of the last guided round.
    rated: Option<Vec<Rated>>,
}

/// The two normalised spaces, and what else is known about their words.
#[derive(Clone, Copy)]
pub struct Spaces<'a> {
    pub source: &'a Space,
    pub target: &'a Space,
    pub evidence: &'a [Evidence],
    /// The map is fitted from `target` to `source`, and used the other way.
    pub reversed: bool,
}

impl<'a> Spaces<'a> {
    pub fn new([source, target]: [&'a Space; 2], evidence: &'a [Evidence]) -> Self {
        Self { source, target, evidence, reversed: false }
    }

    pub fn both(self) -> [&'a Space; 2] {
        [self.source, self.target]
    }

    fn forward(self) -> Self {
        Self::new([self.target, self.source], &[])
    }
}

pub(super) fn align(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Alignment> {
    if spaces.reversed {
        return Ok(align(recipe, spaces.forward(), &seeds.reversed(), progress)?.reversed());
    }
    let (unguided, log, matches) = match recipe.self_learning() {
        Some(settings) => {
            let Grown { pairs, log, matches } =
                settings.grow(recipe, spaces.both(), seeds, progress)?;
            (pairs, Some(log), matches.map(Arc::new))
        }
        None => (seeds.pairs.clone(), None, None),
    };
    let (mut pairs, mut rated) = (unguided.clone(), None);
    let guide = Guide::new(recipe, spaces.both());
    let rows: Vec<u32> = (0..guide.words as u32).collect();
    // A guide cannot mend a failed alignment, and would only make it sure of its mistakes.
    let has_failed = log.as_ref().is_some_and(|log| log.probably_failed);
    for _ in 0..if has_failed { 0 } else { recipe.guided_rounds() } {
        let _task = Task::start(progress, "re-ranking the map's own matches", 0);
        let quiet = &Muted(progress);
        let map = recipe.quick_map(spaces.both(), &pairs, quiet)?;
        let known = known_pairs(seeds.given(), &pairs, rated.as_deref());
        let chosen = rated.insert(guide.rate(&rows, &map, known, seeds, quiet)?);
        pairs = with_sure(recipe, seeds, chosen).unwrap_or(pairs);
    }
    let problem = recipe.problem(spaces.source, spaces.target);
    let fit = Trainer::new(problem, &pairs).fit(&recipe.mapping, progress)?;
    Ok(Alignment { fit, pairs, log, unguided, matches, rated })
}

fn known_pairs(seeds: &[RowPair], pairs: &[RowPair], rated: Option<&[Rated]>) -> KnownPairs {
    match rated {
        Some(rated) => KnownPairs::rated(seeds, &at_least(LIKELY, rated)),
        None => KnownPairs::new(seeds, pairs.to_vec()),
    }
}

/// The kept seeds and the pairs that the guide is sure of, unless it is sure of none.
fn with_sure(recipe: &Recipe, seeds: &Seeds, rated: &[Rated]) -> Option<Vec<RowPair>> {
    let kept = recipe.self_learning()?.kept(seeds);
    let sure: Vec<RowPair> = at_least(SURE, rated).iter().map(|rated| rated.0).collect();
    (!sure.is_empty()).then(|| [kept, &untouched_by(kept, sure)].concat())
}

impl Alignment {
    /// The pairs that a re-ranker may take for granted, if guided rounds have chosen them.
    pub fn guided_pairs(&self, seeds: &[RowPair]) -> Option<KnownPairs> {
        self.rated.as_deref().map(|rated| known_pairs(seeds, &[], Some(rated)))
    }

    /// Those pairs, or else the ones that the map was fitted on.
    pub fn own_pairs(&self, seeds: &[RowPair]) -> KnownPairs {
        known_pairs(seeds, &self.pairs, self.rated.as_deref())
    }

    /// This alignment as it would be had there been only the `rest` of the `seeds`. The induced
    /// pairs hardly depend on any one seed, so only the last round is done again, and only the
    /// words that have lost their seeds are rated.
    pub fn without_seeds(
        &self,
        recipe: &Recipe,
        spaces: Spaces,
        [seeds, rest]: [&Seeds; 2],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let Some(settings) = recipe.self_learning() else {
            return align(recipe, spaces, rest, progress);
        };
        if spaces.reversed {
            let (forward, seeds) = (self.clone().reversed(), [&seeds.reversed(), &rest.reversed()]);
            return Ok(forward
                .without_seeds(recipe, spaces.forward(), seeds, progress)?
                .reversed());
        }
        let gone = seeds.missing_from(rest);
        let start: Vec<RowPair> =
            self.unguided.iter().filter(|&pair| !gone.contains(pair)).copied().collect();
        let earlier = self.matches.as_deref();
        let unguided =
            settings.one_round(recipe, spaces.both(), rest, &start, earlier, progress)?;
        let (mut pairs, mut rated) = (unguided.clone(), self.rated.clone());
        if let Some(rated) = &mut rated {
            let guide = Guide::new(recipe, spaces.both());
            let freed: HashSet<u32> = gone.iter().map(|pair| pair.0).collect();
            let rows: Vec<u32> =
                (0..guide.words as u32).filter(|row| freed.contains(row)).collect();
            let map = recipe.quick_map(spaces.both(), &pairs, progress)?;
            rated.retain(|(pair, _)| !freed.contains(&pair.0));
            let known = known_pairs(rest.given(), &pairs, None);
            rated.extend(guide.rate(&rows, &map, known, rest, progress)?);
            pairs = with_sure(recipe, rest, rated).unwrap_or(pairs);
        }
        let problem = recipe.problem(spaces.source, spaces.target);
        let fit = Trainer::new(problem, &pairs).after(&self.fit).fit(&recipe.mapping, progress)?;
        Ok(Self { fit, pairs, log: self.log.clone(), unguided, matches: None, rated })
    }

    fn reversed(mut self) -> Self {
        std::mem::swap(&mut self.fit.map.source, &mut self.fit.map.target);
        let rated = self.rated.iter_mut().flatten().map(|rated| &mut rated.0);
        for pair in self.pairs.iter_mut().chain(&mut self.unguided).chain(rated) {
            *pair = (pair.1, pair.0);
        }
        self
    }
}

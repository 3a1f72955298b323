//! From seed pairs to a map: self-learning, if the recipe has it, and then the fit.

use std::collections::BTreeMap;

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Fit, RowPair, Trainer, untouched_by};

use super::guidance::{Guide, LIKELY, Rated, SURE, at_least};
use super::recipe::Recipe;
use super::seeds::Seeds;
use super::self_learning::SelfLearningLog;
use crate::rerank::{Evidence, KnownPairs};
use crate::space::Space;

/// A map, and the pairs that it was fitted on in the end.
#[derive(Clone)]
pub(super) struct Alignment {
    pub fit: Fit,
    pub pairs: Vec<RowPair>,
    pub log: Option<SelfLearningLog>,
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
    /// Held-out seeds have shown that no map between them is often right by itself.
    pub are_poor: bool,
}

impl<'a> Spaces<'a> {
    pub fn new([source, target]: [&'a Space; 2], evidence: &'a [Evidence]) -> Self {
        Self { source, target, evidence, reversed: false, are_poor: false }
    }

    pub fn both(self) -> [&'a Space; 2] {
        [self.source, self.target]
    }

    /// The evidence of a translated text, or none.
    pub(super) fn text(self) -> &'a [Evidence] {
        &self.evidence[..usize::from(Evidence::text_among(self.evidence).is_some())]
    }

    /// Whether one side's vectors were made from the other's, so that they need no map.
    pub(super) fn are_one(self) -> bool {
        Evidence::text_among(self.evidence).is_some_and(|text| text.is_projected)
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
    let (mut pairs, log) = match recipe.self_learning() {
        Some(settings) => {
            let (pairs, log) =
                settings.grow(recipe, spaces.both(), spaces.are_poor, seeds, progress)?;
            (pairs, Some(log))
        }
        None => (seeds.pairs.clone(), None),
    };
    let mut rated = None;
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
    Ok(Alignment { fit, pairs, log, rated })
}

/// The alignment of all the `seeds`. It takes over what the guided rounds of its `folds` have
/// chosen, so that the flow runs from the folds to the whole, and never back.
pub(super) fn align_after(
    folds: &[&Alignment],
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Alignment> {
    let ratings: Vec<&Vec<Rated>> = folds.iter().filter_map(|fold| fold.rated.as_ref()).collect();
    if ratings.is_empty() && !folds.is_empty() {
        // The folds must be like the whole, or they would say nothing about it.
        return align(&recipe.unguided(), spaces, seeds, progress);
    }
    if ratings.len() < folds.len().max(1) {
        return align(recipe, spaces, seeds, progress);
    }
    if spaces.reversed {
        let folds: Vec<Alignment> = folds.iter().map(|&fold| fold.clone().reversed()).collect();
        let folds: Vec<&Alignment> = folds.iter().collect();
        return Ok(
            align_after(&folds, recipe, spaces.forward(), &seeds.reversed(), progress)?.reversed()
        );
    }
    let mut rated = merged(&ratings);
    rated.retain(|(pair, _)| !seeds.is_rejected(pair));
    let pairs = with_sure(recipe, seeds, &rated).unwrap_or_else(|| seeds.pairs.clone());
    let problem = recipe.problem(spaces.source, spaces.target);
    let fit = Trainer::new(problem, &pairs).fit(&recipe.mapping, progress)?;
    Ok(Alignment { fit, pairs, log: folds[0].log.clone(), rated: Some(rated) })
}

/// For each word, the translation with the highest mean confidence.
fn merged(ratings: &[&Vec<Rated>]) -> Vec<Rated> {
    let mut means = BTreeMap::<RowPair, f32>::new();
    for &(pair, confidence) in ratings.iter().copied().flatten() {
        *means.entry(pair).or_default() += confidence / ratings.len() as f32;
    }
    let means: Vec<Rated> = means.into_iter().collect();
    let words = means.chunk_by(|a, b| a.0.0 == b.0.0);
    words.filter_map(|word| word.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1))).collect()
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

    fn reversed(mut self) -> Self {
        std::mem::swap(&mut self.fit.map.source, &mut self.fit.map.target);
        let rated = self.rated.iter_mut().flatten().map(|rated| &mut rated.0);
        for pair in self.pairs.iter_mut().chain(rated) {
            *pair = (pair.1, pair.0);
        }
        self
    }
}

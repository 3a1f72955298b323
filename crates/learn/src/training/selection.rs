//! Quick trials of `auto`'s parts on held-out seeds.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Contrastive, Map, Method, Trainer, Whitened};
use lexmap_search::Retrieval;

use super::alignment::{Alignment, Spaces, align};
use super::folds::deal;
use super::held_out::HeldOut;
use super::learned::{Choice, Tried};
use super::recipe::Recipe;
use super::seeds::{Seeds, Word};
use super::translator::Translator;
use crate::space::Mapped;

/// Recipes are compared on this many of each side's first words, which ranks them as the whole
/// vocabulary does in a fraction of the time.
const COMPARED_WORDS: usize = 30_000;
/// With few seeds, those trials learn from this many words.
const TRIED_WORDS: usize = 10_000;
/// A quarter of the seeds is held out at a time, until so many words have been.
const FOLDS: usize = 4;
const COMPARING_WORDS: usize = 240;
const MANY_WORDS: usize = 2000;
/// Below this P@1, a map has too few right matches to learn from freely, and these trials have too
/// few hits to tell recipes apart.
const POOR: f64 = 0.15;

#[derive(PartialEq)]
pub(super) enum VectorQuality {
    Good,
    Poor,
}

pub(super) struct RecipeTrials<'a> {
    spaces: Spaces<'a>,
    /// Some held-out words, and the other seeds.
    folds: Vec<(Vec<Word>, Seeds)>,
    progress: &'a dyn Progress,
}

impl<'a> RecipeTrials<'a> {
    pub fn new(spaces: Spaces<'a>, seeds: &Seeds, seed: u64, progress: &'a dyn Progress) -> Self {
        let mut folds = deal(seeds, FOLDS, seed);
        folds.truncate(COMPARING_WORDS.div_ceil(folds[0].len()));
        let with_rest = |held: Vec<Word>| {
            let rest = seeds.without(&held);
            (held, rest)
        };
        Self { spaces, folds: folds.into_iter().map(with_rest).collect(), progress }
    }

    /// Settles self-learning and the mapping, unless the vectors prove poor.
    pub fn choose(
        self,
        asked: &Recipe,
        recipe: &mut Recipe,
        choice: &mut Choice,
    ) -> Result<VectorQuality> {
        let task = Task::start(self.progress, "choosing a recipe", 3);
        let quiet = &Muted(self.progress);
        let mut score = |recipe: &Recipe, maps: Vec<&Map>| -> Result<Vec<bool>> {
            let mut hits = Vec::new();
            for ((held, _), map) in self.folds.iter().zip(maps) {
                hits.extend(self.hits(held, map, recipe.retrieval())?);
            }
            choice.held_out.push(Tried {
                recipe: recipe.summary(),
                precision: Some(precision(&hits)),
                neighbor_overlap: None,
            });
            task.advance(1).map(|()| hits)
        };
        let align_all = |recipe: &Recipe| -> Result<Vec<Alignment>> {
            self.folds.iter().map(|(_, rest)| align(recipe, self.spaces, rest, quiet)).collect()
        };
        let many = self.folds[0].1.words().len() >= MANY_WORDS;
        let mut closed = quick(recipe, many);
        let mut aligned = align_all(&closed)?;
        let mut best = score(&closed, aligned.iter().map(|a| &a.fit.map).collect())?;
        let mut reasons = Vec::new();
        let mut highest = precision(&best);
        if asked.self_learning.is_none() {
            let plain = Recipe { self_learning: None, ..closed.clone() };
            let alone = align_all(&plain)?;
            let hits = score(&plain, alone.iter().map(|a| &a.fit.map).collect())?;
            highest = highest.max(precision(&hits));
            // Beside many seeds, induced pairs add little but time, so they must earn their place.
            let helps =
                if many { clearly_better(&best, &hits) } else { !clearly_better(&hits, &best) };
            if !helps {
                reasons.push("self-learning showed no gain".to_owned());
                (closed, aligned, best) = (plain, alone, hits);
            }
        }
        if highest < POOR {
            return Ok(VectorQuality::Poor);
        }
        if closed.self_learning.is_none() {
            recipe.self_learning = None;
        }
        let problem = recipe.problem(self.spaces.source, self.spaces.target);
        let mut contrastive = Contrastive::default();
        if !many && recipe.self_learning().is_some() {
            contrastive.vocabulary = TRIED_WORDS;
        }
        let method = Method::Contrastive(contrastive);
        let fit = |aligned: &Alignment| {
            Ok(Trainer::new(problem, &aligned.pairs).fit(&method, quiet)?.map)
        };
        let maps = aligned.iter().map(fit).collect::<Result<Vec<Map>>>()?;
        if clearly_better(&best, &score(recipe, maps.iter().collect())?) {
            reasons.push("contrastive training lowered the held-out precision".to_owned());
            recipe.mapping = closed.mapping;
        } else {
            reasons.push(
                "contrastive training stays, as `whitened` was not clearly better".to_owned(),
            );
        }
        choice.reasons.extend(reasons);
        Ok(VectorQuality::Good)
    }

    /// Whether each held word's first candidate is right.
    fn hits(&self, held: &[Word], map: &Map, retrieval: Retrieval) -> Result<Vec<bool>> {
        let Spaces { source, target, .. } = self.spaces;
        // The candidates are the first words, whatever the answers are, unless most lie beyond them.
        let is_within =
            |word: &&Word| word.answers.iter().any(|&row| (row as usize) < COMPARED_WORDS);
        let targets = if 2 * held.iter().filter(is_within).count() < held.len() {
            usize::MAX
        } else {
            COMPARED_WORDS
        };
        let mapped = [
            Mapped::head_of(source, &map.source, COMPARED_WORDS)?,
            Mapped::head_of(target, &map.target, targets)?,
        ];
        let mut translator = Translator::new(retrieval, mapped, None)?;
        let places =
            HeldOut::new(held, source, map)?.places(&mut translator, 1, &Muted(self.progress))?;
        Ok(places.iter().map(Option::is_some).collect())
    }
}

/// The recipe as it is tried on held-out words. Only `many` seeds need all the induced pairs to
/// show whether those help.
fn quick(recipe: &Recipe, many: bool) -> Recipe {
    let mut recipe = Recipe { mapping: Method::Whitened(Whitened::default()), ..recipe.clone() };
    if let Some(settings) = recipe.self_learning.as_mut().filter(|_| !many) {
        settings.vocabulary = settings.vocabulary.min(TRIED_WORDS);
    }
    recipe
}

fn precision(hits: &[bool]) -> f64 {
    hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64
}

/// A one-sided sign test, at about the 10% level, on the words where the two disagree.
fn clearly_better(challenger: &[bool], holder: &[bool]) -> bool {
    let count = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|&(&a, &b)| a && !b).count() as f64;
    let (won, lost) = (count(challenger, holder), count(holder, challenger));
    won - lost > 1.3 * (won + lost).sqrt()
}

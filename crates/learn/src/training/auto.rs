//! `method: auto`: starts from the recipe that is best on most data, and drops a part when
//! held-out seeds show that it does harm.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Contrastive, Map, Method, Trainer, Whitened};
use lexmap_search::Retrieval;

use super::alignment::{Spaces, align};
use super::cross_fitting::{self, Fold};
use super::failure::failure;
use super::held_out::HeldOut;
use super::learned::{Choice, Learned, Tried};
use super::recipe::{Recipe, Rerank, SelfLearning};
use super::seeds::{ENOUGH_WORDS, Seeds, Word};
use super::self_learning::FEW_PAIRS;
use super::translator::Translator;
use crate::space::Mapped;

/// Recipes are compared on this many of each side's first words, which ranks them as the whole
/// vocabulary does in a fraction of the time.
const COMPARED_WORDS: usize = 30_000;
/// With few seeds, those trials learn from this many words.
const TRIED_WORDS: usize = 10_000;
/// The weight of spelling in self-learning.
const SPELLING: f64 = 0.3;
const MANY_WORDS: usize = 2000;
/// The guided rounds after a bootstrap or very few seeds.
const GUIDED_ROUNDS: usize = 4;

pub(super) fn learn(
    asked: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    let words = if seeds.bootstrap.is_some() { 0 } else { seeds.words().len() };
    // The fewer the seeds, the more there is to gain from another round.
    let rounds = if words >= 3000 {
        1
    } else if words >= ENOUGH_WORDS {
        3
    } else {
        10
    };
    let spelling = if asked.switches().spelling { SPELLING } else { 0.0 };
    let mut recipe = Recipe {
        mapping: Method::Contrastive(Contrastive::default()),
        self_learning: asked.self_learning.clone().or(Some(SelfLearning {
            rounds,
            spelling,
            ..Default::default()
        })),
        retrieval: asked.retrieval.or(Some(Retrieval::CSLS)),
        rerank: None,
        ..asked.clone()
    };
    let (mut choice, mut fitted) = (Choice::default(), None);
    if words >= ENOUGH_WORDS {
        choice.reasons.push(format!("{words} seed words are enough to hold some out"));
        let held = cross_fitting::folds(seeds, recipe.seed).swap_remove(0);
        let selection = Selection { spaces, rest: seeds.without(&held), held, progress };
        fitted = selection.choose(asked, &mut recipe, &mut choice)?;
    } else if words >= FEW_PAIRS {
        choice.reasons.push(format!("{words} seed words are too few to choose a recipe on"));
        let held = cross_fitting::folds(seeds, recipe.seed).swap_remove(0);
        Selection { spaces, rest: seeds.without(&held), held, progress }
            .check(&recipe, &mut choice)?;
    } else {
        choice.reasons.push(format!("{words} seed words are too few to hold any out"));
    }
    recipe.rerank = asked.rerank.or(Some(Rerank::default()));
    // The re-ranker sees CSLS among its features, and a shortlist by cosine is much quicker.
    recipe.retrieval = asked.retrieval.or(Some(if recipe.reranks() {
        Retrieval::COSINE
    } else {
        Retrieval::CSLS
    }));

    // Without seeds to hold them, the plain rounds drift far, and a guided one mends only a part.
    if let Some(settings) = &mut recipe.self_learning
        && words < ENOUGH_WORDS
        && recipe.rerank.is_some_and(|rerank| rerank.enabled)
    {
        settings.guided_rounds.get_or_insert(GUIDED_ROUNDS);
    }
    recipe.settle_guidance();
    let aligned = align(&recipe, spaces, seeds, progress)?;
    let train = |recipe: &Recipe| {
        cross_fitting::train(recipe, spaces, seeds, &aligned, fitted.as_ref(), progress)
    };
    let mut reranker = if cross_fitting::can_train(seeds, &aligned) {
        Some(train(&recipe)?)
    } else {
        progress.warn("there are too few pairs to learn re-ranking or confidence from");
        None
    };
    if recipe.reranks() && !reranker.as_ref().is_some_and(|reranker| reranker.reorders) {
        choice.reasons.push("re-ranking showed no gain".into());
        recipe.rerank = recipe.rerank.map(|rerank| Rerank { enabled: false, ..rerank });
        if asked.retrieval.is_none() {
            recipe.retrieval = Some(Retrieval::CSLS);
            reranker = reranker.map(|_| train(&recipe)).transpose()?;
        }
    }
    choice.summary = recipe.summary();
    Ok(Learned { recipe, fit: aligned.fit, log: aligned.log, reranker, choice: Some(choice) })
}

struct Selection<'a> {
    spaces: Spaces<'a>,
    rest: Seeds,
    held: Vec<Word>,
    progress: &'a dyn Progress,
}

impl Selection<'_> {
    /// Settles self-learning and the mapping. Without self-learning, the fit that has won is just
    /// what the re-ranker needs for one of its folds.
    fn choose(
        self,
        asked: &Recipe,
        recipe: &mut Recipe,
        choice: &mut Choice,
    ) -> Result<Option<Fold>> {
        let task = Task::start(self.progress, "choosing a recipe", 3);
        let quiet = &Muted(self.progress);
        let mut score = |recipe: &Recipe, map: &Map| -> Result<Vec<bool>> {
            let hits = self.hits(map, recipe.retrieval())?;
            let precision = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
            choice.held_out.push(Tried {
                recipe: recipe.summary(),
                precision: Some(precision),
                neighbor_overlap: None,
            });
            task.advance(1).map(|()| hits)
        };
        let many = self.rest.words().len() >= MANY_WORDS;
        let mut closed = quick(recipe, many);
        let mut aligned = align(&closed, self.spaces, &self.rest, quiet)?;
        let mut best = score(&closed, &aligned.fit.map)?;
        let mut reasons = Vec::new();
        if asked.self_learning.is_none() {
            let plain = Recipe { self_learning: None, ..closed.clone() };
            let alone = align(&plain, self.spaces, &self.rest, quiet)?;
            let hits = score(&plain, &alone.fit.map)?;
            // Where seeds are many, induced pairs dilute them, so they must earn their place.
            let stays =
                if many { clearly_better(&best, &hits) } else { !clearly_better(&hits, &best) };
            if !stays {
                reasons.push("self-learning showed no gain".to_owned());
                (closed, aligned, best, recipe.self_learning) = (plain, alone, hits, None);
            }
        }
        let problem = recipe.problem(self.spaces.source, self.spaces.target);
        let mut contrastive = Contrastive::default();
        if !many && recipe.self_learning().is_some() {
            contrastive.vocabulary = TRIED_WORDS;
        }
        let fit =
            Trainer::new(problem, &aligned.pairs).fit(&Method::Contrastive(contrastive), quiet)?;
        if clearly_better(&best, &score(recipe, &fit.map)?) {
            reasons.push("contrastive training lowered the held-out precision".to_owned());
            recipe.mapping = closed.mapping;
        } else {
            reasons.push(
                "contrastive training stays, as `whitened` was not clearly better".to_owned(),
            );
            aligned.fit = fit;
        }
        choice.reasons.extend(reasons);
        Ok(recipe.self_learning().is_none().then_some((self.held, aligned)))
    }

    /// Measures one quick recipe, only to learn whether these spaces and seeds align at all.
    fn check(&self, recipe: &Recipe, choice: &mut Choice) -> Result<()> {
        let _task = Task::start(self.progress, "testing on held-out seeds", 0);
        let recipe = quick(recipe, false);
        let aligned = align(&recipe, self.spaces, &self.rest, &Muted(self.progress))?;
        let hits = self.hits(&aligned.fit.map, recipe.retrieval())?;
        let precision = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
        choice.held_out.push(Tried {
            recipe: recipe.summary(),
            precision: Some(precision),
            neighbor_overlap: None,
        });
        choice.failure = failure(precision, hits.len(), "held-out seed");
        Ok(())
    }

    /// Whether each held word's first candidate is right.
    fn hits(&self, map: &Map, retrieval: Retrieval) -> Result<Vec<bool>> {
        let Spaces { source, target, .. } = self.spaces;
        let mut rows: Vec<u32> = (0..COMPARED_WORDS.min(target.vectors.nrows()) as u32).collect();
        rows.extend(self.held.iter().flat_map(|word| &word.answers));
        rows.sort_unstable();
        rows.dedup();
        let place = |row: &u32| rows.partition_point(|other| other < row) as u32;
        let renumbered =
            |word: &Word| Word { row: word.row, answers: word.answers.iter().map(place).collect() };
        let words: Vec<Word> = self.held.iter().map(renumbered).collect();
        let mapped = [
            Mapped::head_of(source, &map.source, COMPARED_WORDS)?,
            Mapped::of(target.select(&rows), &map.target)?,
        ];
        let mut translator = Translator::new(retrieval, mapped, None)?;
        let held = HeldOut::new(&words, source, map)?;
        let places = held.places(&mut translator, 1, &Muted(self.progress))?;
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

/// A one-sided sign test, at about the 10% level, on the words where the two disagree.
fn clearly_better(challenger: &[bool], holder: &[bool]) -> bool {
    let count = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|&(&a, &b)| a && !b).count() as f64;
    let (won, lost) = (count(challenger, holder), count(holder, challenger));
    won - lost > 1.3 * (won + lost).sqrt()
}

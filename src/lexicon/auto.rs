//! `method: auto`: starts from the recipe that is best on most data, and drops a part when
//! held-out seeds show that it does harm.

use serde::{Deserialize, Serialize};

use super::judge::{self, ENOUGH_WORDS};
use super::seeds::Word;
use super::self_learning::FEW_PAIRS;
use super::{
    Aligned, Learned, Recipe, Rerank, Seeds, SelfLearning, Shared, Spaces, align, failure,
};
use crate::error::Result;
use crate::linalg;
use crate::mapping::{Contrastive, Map, Method, Trainer, Whitened};
use crate::progress::{Muted, Progress, Task};
use crate::search::{Retrieval, Retriever};

/// Recipes are compared on this many of each side's first words, which ranks them as the whole
/// vocabulary does in a fraction of the time.
const TRIAL_WORDS: usize = 30_000;
/// The weight of spelling in self-learning.
const SPELLING: f64 = 0.3;
const MANY_WORDS: usize = 2000;

/// What `auto` chose, and why.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub summary: String,
    pub reasons: Vec<String>,
    pub held_out: Vec<Tried>,
    /// The warning that the held-out precision calls for, if any.
    #[serde(skip)]
    pub failure: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tried {
    pub recipe: String,
    /// P@1 on held-out seed words.
    pub precision: f64,
}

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
    let spelling = if asked.rerank.unwrap_or_default().spelling { SPELLING } else { 0.0 };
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
    let mut choice = Choice::default();
    let mut first_fold = None;
    if words >= ENOUGH_WORDS {
        choice.reasons.push(format!("{words} seed words are enough to hold some out"));
        let held = judge::held_out(seeds, recipe.seed).swap_remove(0);
        let trial = Trial { spaces, rest: seeds.without(&held), held, progress };
        first_fold = Some(trial.choose(asked, &mut recipe, &mut choice)?);
    } else if words >= FEW_PAIRS {
        choice.reasons.push(format!("{words} seed words are too few to choose a recipe on"));
        let held = judge::held_out(seeds, recipe.seed).swap_remove(0);
        Trial { spaces, rest: seeds.without(&held), held, progress }.check(&recipe, &mut choice)?;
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

    let aligned = align(&recipe, spaces, seeds, progress)?;
    let mut judge = if judge::can_train(seeds, &aligned) {
        Some(judge::train(&recipe, spaces, seeds, &aligned, first_fold, progress)?)
    } else {
        progress.warn("there are too few pairs to learn re-ranking or confidence from");
        None
    };
    if recipe.reranks() && !judge.as_ref().is_some_and(|judge| judge.reorders()) {
        choice.reasons.push("re-ranking showed no gain".into());
        recipe.rerank = recipe.rerank.map(|rerank| Rerank { enabled: false, ..rerank });
        if asked.retrieval.is_none() {
            recipe.retrieval = Some(Retrieval::CSLS);
            let again = |_| judge::train(&recipe, spaces, seeds, &aligned, None, progress);
            judge = judge.map(again).transpose()?;
        }
    }
    choice.summary = recipe.summary();
    Ok(Learned { recipe, fit: aligned.fit, growth: aligned.growth, judge, choice: Some(choice) })
}

struct Trial<'a> {
    spaces: Spaces<'a>,
    rest: Seeds,
    held: Vec<Word>,
    progress: &'a dyn Progress,
}

impl Trial<'_> {
    /// Settles self-learning and the mapping, and returns the winner's fit without the held words.
    fn choose(&self, asked: &Recipe, recipe: &mut Recipe, choice: &mut Choice) -> Result<Aligned> {
        let task = Task::start(self.progress, "choosing a recipe", 3);
        let quiet = &Muted(self.progress);
        let mut score = |recipe: &Recipe, map: &Map| -> Result<Vec<bool>> {
            let hits = self.hits(map, recipe.retrieval())?;
            let precision = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
            choice.held_out.push(Tried { recipe: recipe.summary(), precision });
            task.advance(1).map(|()| hits)
        };
        let mapping = Method::Whitened(Whitened::default());
        let mut closed = Recipe { mapping, ..recipe.clone() };
        let mut aligned = align(&closed, self.spaces, &self.rest, quiet)?;
        let mut best = score(&closed, &aligned.fit.map)?;
        let mut reasons = Vec::new();
        if asked.self_learning.is_none() {
            let plain = Recipe { self_learning: None, ..closed.clone() };
            let alone = align(&plain, self.spaces, &self.rest, quiet)?;
            let hits = score(&plain, &alone.fit.map)?;
            // Where seeds are many, induced pairs dilute them, so they must earn their place.
            let many = self.rest.words().len() >= MANY_WORDS;
            let stays =
                if many { clearly_better(&best, &hits) } else { !clearly_better(&hits, &best) };
            if !stays {
                reasons.push("self-learning showed no gain".to_owned());
                (closed, aligned, best, recipe.self_learning) = (plain, alone, hits, None);
            }
        }
        let problem = recipe.problem(self.spaces.source, self.spaces.target);
        let fit = Trainer::new(problem, &aligned.pairs).fit(&recipe.mapping, quiet)?;
        if clearly_better(&best, &score(recipe, &fit.map)?) {
            reasons.push("contrastive training lowered the held-out precision".to_owned());
            *recipe = closed;
        } else {
            reasons.push(
                "contrastive training stays, as `whitened` was not clearly better".to_owned(),
            );
            aligned.fit = fit;
        }
        choice.reasons.extend(reasons);
        Ok(aligned)
    }

    /// Measures one quick recipe, only to learn whether these spaces and seeds align at all.
    fn check(&self, recipe: &Recipe, choice: &mut Choice) -> Result<()> {
        let _task = Task::start(self.progress, "testing on held-out seeds", 0);
        let recipe = Recipe { mapping: Method::Whitened(Whitened::default()), ..recipe.clone() };
        let aligned = align(&recipe, self.spaces, &self.rest, &Muted(self.progress))?;
        let hits = self.hits(&aligned.fit.map, recipe.retrieval())?;
        let precision = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
        choice.held_out.push(Tried { recipe: recipe.summary(), precision });
        choice.failure = failure(precision, hits.len(), "held-out seed");
        Ok(())
    }

    /// Whether each held word's first candidate is right.
    fn hits(&self, map: &Map, retrieval: Retrieval) -> Result<Vec<bool>> {
        let Spaces { source, target, .. } = self.spaces;
        let mut rows: Vec<u32> = (0..TRIAL_WORDS.min(target.vectors.nrows()) as u32).collect();
        rows.extend(self.held.iter().flat_map(|word| &word.answers));
        rows.sort_unstable();
        rows.dedup();
        let targets = map.target.apply_owned(linalg::gather(target.vectors.view(), &rows))?;
        let sources = Shared::head_of(source, &map.source, TRIAL_WORDS)?.vectors;
        let held: Vec<u32> = self.held.iter().map(|word| word.row).collect();
        let queries = map.source.apply_owned(linalg::gather(source.vectors.view(), &held))?;
        let mut retriever = Retriever::new(retrieval, sources, targets.into());
        let rankings = retriever.rank(queries.view(), 1, &Muted(self.progress))?;
        let right = self.held.iter().zip(rankings).map(|(word, ranking)| {
            ranking.candidates.iter().any(|best| word.answers.contains(&rows[best.row as usize]))
        });
        Ok(right.collect())
    }
}

/// A one-sided sign test, at about the 10% level, on the words where the two disagree.
fn clearly_better(challenger: &[bool], holder: &[bool]) -> bool {
    let count = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|&(&a, &b)| a && !b).count() as f64;
    let (won, lost) = (count(challenger, holder), count(holder, challenger));
    won - lost > 1.3 * (won + lost).sqrt()
}

//! `mapping: auto`: starts from the recipe that is best on most data, and drops a part when
//! held-out seeds show that it does harm.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Contrastive, Map, Method, Trainer, Whitened};
use lexmap_search::Retrieval;

use super::alignment::{Alignment, Spaces, align};
use super::cross_fitting::CrossFit;
use super::folds::{LEAST_GROWN_WORDS, deal};
use super::held_out::HeldOut;
use super::learned::{Choice, Learned, Tried};
use super::recipe::{Recipe, Rerank, SelfLearning};
use super::seeds::{ENOUGH_WORDS, Seeds, Word};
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
    let rounds = if words >= 3000 || !spaces.text().is_empty() {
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
    let mut choice = Choice::default();
    let given = seeds.words().len();
    if spaces.are_one() {
        choice
            .reasons
            .push("the text has put both languages in one space, which needs no map".into());
        (recipe.mapping, recipe.self_learning) = (Method::Identity {}, asked.self_learning.clone());
    } else if words >= ENOUGH_WORDS {
        choice.reasons.push(format!("{words} seed words are enough to hold some out"));
        Selection::new(spaces, seeds, recipe.seed, progress).choose(
            asked,
            &mut recipe,
            &mut choice,
        )?;
    } else if given >= ENOUGH_WORDS {
        choice
            .reasons
            .push("a bootstrap needs self-learning, so there is no recipe to choose".into());
    } else if given >= LEAST_GROWN_WORDS {
        choice.reasons.push(format!("{given} seed words are too few to choose a recipe on"));
    } else {
        choice.reasons.push(format!("{given} seed words are too few to hold any out"));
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
        && spaces.text().is_empty()
        && recipe.rerank.is_some_and(|rerank| rerank.enabled)
    {
        settings.guided_rounds.get_or_insert(GUIDED_ROUNDS);
    }
    recipe.settle_guidance();
    let fits = CrossFit::new(&recipe, spaces, seeds, progress)?;
    let mut reranker = if fits.can_train() {
        Some(fits.reranker(&recipe, progress)?)
    } else {
        progress.warn("there are too few pairs to learn re-ranking or confidence from");
        None
    };
    if recipe.reranks() && !reranker.as_ref().is_some_and(|reranker| reranker.reorders) {
        choice.reasons.push("re-ranking showed no gain".into());
        recipe.rerank = recipe.rerank.map(|rerank| Rerank { enabled: false, ..rerank });
        if asked.retrieval.is_none() {
            recipe.retrieval = Some(Retrieval::CSLS);
            reranker = reranker.map(|_| fits.reranker(&recipe, progress)).transpose()?;
        }
    }
    choice.summary = recipe.summary();
    Ok(Learned { recipe, fit: fits.whole.fit, log: fits.whole.log, reranker, choice: Some(choice) })
}

struct Selection<'a> {
    spaces: Spaces<'a>,
    /// Some held-out words, and the other seeds.
    folds: Vec<(Vec<Word>, Seeds)>,
    progress: &'a dyn Progress,
}

impl<'a> Selection<'a> {
    fn new(spaces: Spaces<'a>, seeds: &Seeds, seed: u64, progress: &'a dyn Progress) -> Self {
        let mut folds = deal(seeds, FOLDS, seed);
        folds.truncate(COMPARING_WORDS.div_ceil(folds[0].len()));
        let with_rest = |held: Vec<Word>| {
            let rest = seeds.without(&held);
            (held, rest)
        };
        Self { spaces, folds: folds.into_iter().map(with_rest).collect(), progress }
    }

    /// Settles self-learning and the mapping.
    fn choose(self, asked: &Recipe, recipe: &mut Recipe, choice: &mut Choice) -> Result<()> {
        let task = Task::start(self.progress, "choosing a recipe", 3);
        let quiet = &Muted(self.progress);
        let mut score = |recipe: &Recipe, maps: Vec<&Map>| -> Result<Vec<bool>> {
            let mut hits = Vec::new();
            for ((held, _), map) in self.folds.iter().zip(maps) {
                hits.extend(self.hits(held, map, recipe.retrieval())?);
            }
            let precision = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
            choice.held_out.push(Tried {
                recipe: recipe.summary(),
                precision: Some(precision),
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
        if asked.self_learning.is_none() {
            let plain = Recipe { self_learning: None, ..closed.clone() };
            let alone = align_all(&plain)?;
            let hits = score(&plain, alone.iter().map(|a| &a.fit.map).collect())?;
            // Beside many seeds, induced pairs add little but time, so they must earn their place.
            let helps =
                if many { clearly_better(&best, &hits) } else { !clearly_better(&hits, &best) };
            if !helps {
                reasons.push("self-learning showed no gain".to_owned());
                (closed, aligned, best, recipe.self_learning) = (plain, alone, hits, None);
            }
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
        Ok(())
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

/// A one-sided sign test, at about the 10% level, on the words where the two disagree.
fn clearly_better(challenger: &[bool], holder: &[bool]) -> bool {
    let count = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|&(&a, &b)| a && !b).count() as f64;
    let (won, lost) = (count(challenger, holder), count(holder, challenger));
    won - lost > 1.3 * (won + lost).sqrt()
}

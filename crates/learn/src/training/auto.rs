//! `mapping: auto`: starts from the recipe that is best on most data, and drops a part when
//! held-out seeds show that it does harm.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_mapping::{Contrastive, Method, Procrustes, Whitened};
use lexmap_search::Retrieval;

use super::alignment::Spaces;
use super::cross_fitting::CrossFit;
use super::folds::LEAST_GROWN_WORDS;
use super::learned::{Choice, Learned, Tried};
use super::recipe::{Recipe, Rerank, SelfLearning};
use super::seeds::{ENOUGH_WORDS, Seeds};
use super::selection::{RecipeTrials, VectorQuality};
use crate::rerank::Reranker;

/// Most of the pairs that self-learning finds between poor spaces are wrong, so their number must
/// not loosen the map as that of seeds would.
const CAUTIOUS: Whitened = Whitened { shrinkage: Some(0.4), reweight: 0.25, components: None };
/// The weight of spelling in self-learning.
const SPELLING: f64 = 0.3;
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
        let trials = RecipeTrials::new(spaces, seeds, recipe.seed, progress);
        if trials.choose(asked, &mut recipe, &mut choice)? == VectorQuality::Poor {
            return for_poor_vectors(asked, recipe, choice, spaces, seeds, progress);
        }
    } else if given >= ENOUGH_WORDS {
        choice
            .reasons
            .push("a bootstrap needs self-learning, so there is no recipe to choose".into());
    } else if given >= LEAST_GROWN_WORDS {
        choice.reasons.push(format!("{given} seed words are too few to choose a recipe on"));
    } else {
        choice.reasons.push(format!("{given} seed words are too few to hold any out"));
    }

    // Without seeds to hold them, the plain rounds drift far, and a guided one mends only a part.
    if let Some(settings) = &mut recipe.self_learning
        && words < ENOUGH_WORDS
        && spaces.text().is_empty()
        && asked.rerank.unwrap_or_default().enabled
    {
        settings.guided_rounds.get_or_insert(GUIDED_ROUNDS);
    }
    Ok(explained(carry_out(asked, recipe, spaces, seeds, progress)?, asked, choice))
}

/// Learns a cautious map and a plain rotation in full, since on poor vectors the re-ranker decides
/// more than the map does, and keeps the better.
fn for_poor_vectors(
    asked: &Recipe,
    recipe: Recipe,
    mut choice: Choice,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    let spaces = Spaces { are_poor: true, ..spaces };
    let rotation = Recipe {
        mapping: Method::Procrustes(Procrustes::default()),
        self_learning: asked.self_learning.clone(),
        ..recipe.clone()
    };
    let cautious = Recipe { mapping: Method::Whitened(CAUTIOUS), ..recipe };
    let cautious = carry_out(asked, cautious, spaces, seeds, progress)?;
    let _task = Task::start(progress, "trying a plain rotation", 0);
    let rotation = carry_out(asked, rotation, spaces, seeds, &Muted(progress))?;

    choice.reasons.push("the vectors are poor, so the map is held close to a rotation".into());
    let [(held, words), (rival, _)] = [&cautious, &rotation].map(held_out);
    for (learned, precision) in [(&cautious, held), (&rotation, rival)] {
        let recipe = learned.recipe.summary();
        choice.held_out.push(Tried { recipe, precision: Some(precision), neighbor_overlap: None });
    }
    // The cautious map is better on most poor vectors, so the rotation must lead by two standard errors.
    if rival - held > 2.0 * (rival * (1.0 - rival) / words.max(1) as f64).sqrt() {
        choice.reasons.push("a plain rotation did better on the held-out seeds".into());
        return Ok(explained(rotation, asked, choice));
    }
    Ok(explained(cautious, asked, choice))
}

/// The P@1 on held-out seed words, and their number.
fn held_out(learned: &Learned) -> (f64, usize) {
    let Some(Reranker { calibration, reorders, .. }) = &learned.reranker else { return (0.0, 0) };
    (calibration.precision(*reorders).unwrap_or(0.0), calibration.words)
}

/// Learns the chosen map and a re-ranker, which reorders if that was not ruled out and shows a gain.
fn carry_out(
    asked: &Recipe,
    mut recipe: Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Learned> {
    recipe.rerank = asked.rerank.or(Some(Rerank::default()));
    // The re-ranker sees CSLS among its features, and a shortlist by cosine is much quicker.
    let retrieval = if recipe.reranks() { Retrieval::COSINE } else { Retrieval::CSLS };
    recipe.retrieval = asked.retrieval.or(Some(retrieval));
    recipe.settle_guidance();
    let fits = CrossFit::new(&recipe, spaces, seeds, progress)?;
    let mut reranker = if fits.can_train() {
        Some(fits.reranker(&recipe, progress)?)
    } else {
        progress.warn("there are too few pairs to learn re-ranking or confidence from");
        None
    };
    if recipe.reranks() && !reranker.as_ref().is_some_and(|reranker| reranker.reorders) {
        recipe.rerank = recipe.rerank.map(|rerank| Rerank { enabled: false, ..rerank });
        if asked.retrieval.is_none() {
            recipe.retrieval = Some(Retrieval::CSLS);
            reranker = reranker.map(|_| fits.reranker(&recipe, progress)).transpose()?;
        }
    }
    Ok(Learned { recipe, fit: fits.whole.fit, log: fits.whole.log, reranker, choice: None })
}

fn explained(learned: Learned, asked: &Recipe, mut choice: Choice) -> Learned {
    if asked.rerank.unwrap_or_default().enabled && !learned.recipe.reranks() {
        choice.reasons.push("re-ranking showed no gain".into());
    }
    choice.summary = learned.recipe.summary();
    Learned { choice: Some(choice), ..learned }
}

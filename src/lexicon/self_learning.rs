//! Self-learning (Artetxe, Labaka and Agirre, ACL 2017 and 2018): fit, take the map's own best
//! matches as seeds, and fit again.

use std::collections::HashSet;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::failure::FAILED;
use super::matching::Matches;
use super::recipe::{Bootstrap, Recipe, SelfLearning};
use super::seeds::{ENOUGH_WORDS, Seeds};
use crate::error::Result;
use crate::linalg::spread;
use crate::mapping::{Method, Problem, Procrustes, RowPair, Trainer, Whitened, untouched_by};
use crate::progress::{Muted, Progress, Task};
use crate::random::{Purpose, generator};
use crate::space::Space;

/// The stochastic rounds work on this many of each side's first words.
pub(super) const CORE_WORDS: usize = 4000;
/// From fewer pairs, plain rounds tend to settle on a wrong alignment.
pub(super) const FEW_PAIRS: usize = 100;
/// Stochastic rounds without a gain, after which the noise is halved.
const PATIENCE: usize = 8;
/// The rise in mean cosine that counts as a gain.
const GAIN: f64 = 3e-4;
const MOST_STOCHASTIC_ROUNDS: usize = 600;
/// Rounds stop when this share of the pairs is as before.
const SETTLED: f64 = 0.9;
/// On 300 dimensions, right alignments of English with German and Russian agree at 0.78 and 0.57,
/// and wrong ones at under 0.15.
const LEAST_AGREEMENT: f64 = 0.4;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SelfLearningLog {
    pub rounds: Vec<Round>,
    /// After a weak start: the share of the matches that a map fitted on other matches finds again.
    pub agreement: Option<f64>,
    /// Judged from the agreement or from held-out seeds, with no test data.
    pub probably_failed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    /// The pairs that the round was fitted on.
    pub pairs: usize,
    pub mean_cosine: f64,
    /// The share of words that are their best match's best match.
    pub mutual_share: f64,
}

struct Learner<'a, 'p> {
    problem: Problem<'p>,
    /// Pairs that stay in every round.
    kept: &'a [RowPair],
    seeds: &'a Seeds,
    log: SelfLearningLog,
    progress: &'a dyn Progress,
}

impl SelfLearning {
    /// The pairs for the final fit: any kept seeds, then the induced ones.
    pub(super) fn grow(
        &self,
        recipe: &Recipe,
        [source, target]: [&Space; 2],
        seeds: &Seeds,
        progress: &dyn Progress,
    ) -> Result<(Vec<RowPair>, SelfLearningLog)> {
        let problem = recipe.problem(source, target);
        let guessed = seeds.bootstrap.is_some();
        let kept = match self.keep_seeds {
            None => seeds.given(),
            Some(true) => &seeds.pairs,
            Some(false) => &[],
        };
        let mut learner =
            Learner { problem, kept, seeds, log: SelfLearningLog::default(), progress };
        let weak =
            seeds.bootstrap == Some(Bootstrap::Unsupervised) || seeds.pairs.len() < FEW_PAIRS;
        let mut pairs = seeds.pairs.clone();
        if self.stochastic.unwrap_or(weak) {
            pairs = learner.explore(pairs, CORE_WORDS.min(self.vocabulary))?;
        }
        // The iterative methods are too slow to repeat, so their starting points stand in.
        let method = match &recipe.mapping {
            Method::Contrastive(_) => &Method::Whitened(Whitened::default()),
            Method::Rcsls(_) => &Method::Procrustes(Procrustes {}),
            closed_form => closed_form,
        };
        let task = Task::start(progress, "self-learning", self.rounds as u64);
        for _ in 0..self.rounds {
            let mut matches = learner.round(method, &pairs, self.vocabulary, 0)?;
            if self.spelling > 0.0 {
                matches.favor_look_alikes(
                    [&source.vocabulary, &target.vocabulary],
                    self.spelling as f32,
                );
            }
            let next = learner.with_kept(matches.mutual());
            let before: HashSet<RowPair> =
                std::mem::replace(&mut pairs, next).into_iter().collect();
            task.advance(1)?;
            let same = pairs.iter().filter(|pair| before.contains(pair)).count();
            if same as f64 >= SETTLED * pairs.len() as f64 {
                break;
            }
        }
        // With more seed words, those that are held out tell better whether it has failed.
        let unchecked = weak || guessed || seeds.words().len() < ENOUGH_WORDS;
        learner.log.agreement = unchecked.then(|| learner.agreement(&pairs)).transpose()?;
        if learner.log.agreement.is_some_and(|share| share < LEAST_AGREEMENT) {
            learner.log.probably_failed = true;
            progress.warn(&format!(
                "{FAILED}: its matches do not predict one another; give more seed pairs, try \
                 another `seed`, or use vectors from more similar text"
            ));
        }
        Ok((pairs, learner.log))
    }
}

impl Learner<'_, '_> {
    /// Rounds in which each match is dropped at random for the next best, at first nine in ten.
    fn explore(&mut self, mut pairs: Vec<RowPair>, words: usize) -> Result<Vec<RowPair>> {
        let task = Task::start(self.progress, "searching for an alignment", 0);
        let mut rng = generator(self.problem.seed, Purpose::Dropout);
        let (mut keep, mut best, mut stalled) = (0.1f64, f64::MIN, 0);
        for _ in 0..MOST_STOCHASTIC_ROUNDS {
            let width = (2.0 / keep) as usize;
            let matches = self.round(&Method::Procrustes(Procrustes {}), &pairs, words, width)?;
            task.advance(1)?;
            if matches.mean_cosine > best + GAIN {
                (best, stalled) = (matches.mean_cosine, 0);
            } else if stalled < PATIENCE {
                stalled += 1;
            } else if keep < 1.0 {
                (keep, stalled) = ((2.0 * keep).min(1.0), 0);
            } else {
                break;
            }
            let dropped = || {
                std::iter::repeat_with(|| rng.random_bool(keep)).take_while(|kept| !kept).count()
            };
            pairs = self.with_kept(matches.pick(dropped));
        }
        Ok(pairs)
    }

    fn round(
        &mut self,
        method: &Method,
        pairs: &[RowPair],
        words: usize,
        width: usize,
    ) -> Result<Matches> {
        let matches = self.matches(method, pairs, words, width)?;
        let (mean_cosine, mutual_share) = (matches.mean_cosine, matches.mutual_share());
        self.log.rounds.push(Round { pairs: pairs.len(), mean_cosine, mutual_share });
        Ok(matches)
    }

    fn matches(
        &self,
        method: &Method,
        pairs: &[RowPair],
        words: usize,
        width: usize,
    ) -> Result<Matches> {
        let quiet = &Muted(self.progress);
        // Induced pairs serve any map, so they are found with both sides free to move.
        let problem = Problem { keep_target: false, ..self.problem };
        let map = Trainer::new(problem, pairs).fit(method, quiet)?.map;
        Matches::under(&map, [problem.source, problem.target], words, width, quiet)
    }

    /// The kept pairs, and the induced ones that touch none of their words and were not rejected.
    fn with_kept(&self, mut induced: Vec<RowPair>) -> Vec<RowPair> {
        induced.retain(|pair| !self.seeds.is_rejected(pair));
        [self.kept, &untouched_by(self.kept, induced)].concat()
    }

    /// Any map yields many mutual matches, but only true ones predict each other.
    fn agreement(&self, pairs: &[RowPair]) -> Result<f64> {
        let rotation = Method::Procrustes(Procrustes {});
        let mutual = self.matches(&rotation, pairs, CORE_WORDS, 0)?.mutual();
        // More pairs than this pin down even a wrong map.
        let count = (mutual.len() / 2).min(3 * self.problem.source.ncols());
        if count == 0 {
            return Ok(0.0);
        }
        let shown: Vec<RowPair> =
            spread(mutual.len(), count).iter().map(|&i| mutual[i as usize]).collect();
        let again = self.matches(&rotation, &shown, CORE_WORDS, 0)?.mutual();
        let found: HashSet<RowPair> = untouched_by(&shown, again).into_iter().collect();
        Ok(mutual.iter().filter(|pair| found.contains(pair)).count() as f64
            / (mutual.len() - count) as f64)
    }
}

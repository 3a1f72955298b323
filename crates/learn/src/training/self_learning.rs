//! Self-learning (Artetxe, Labaka and Agirre, ACL 2017 and 2018): fit, take the map's own best
//! matches as seeds, and fit again.

use std::collections::HashSet;

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, generator};
use lexmap_linalg::spread;
use lexmap_mapping::{Map, Method, Procrustes, RowPair, untouched_by};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::failure::FAILED;
use super::matching::Matches;
use super::recipe::{Bootstrap, Recipe, SelfLearning};
use super::seeds::{ENOUGH_WORDS, Seeds};
use crate::space::Space;

/// The stochastic rounds work on this many of each side's first words.
pub(super) const CORE_WORDS: usize = 4000;
/// Those words are centred on the mean of this many.
pub(super) const CENTERED_WORDS: usize = 20_000;
/// A start is judged after this many plain rounds.
const TRIAL_ROUNDS: usize = 6;
/// From fewer pairs, plain rounds tend to settle on a wrong alignment.
pub(super) const FEW_PAIRS: usize = 100;
/// Stochastic rounds without a gain, after which the noise is halved.
const PATIENCE: usize = 8;
/// The rise in mean cosine that counts as a gain.
const GAIN: f64 = 3e-4;
const MOST_STOCHASTIC_ROUNDS: usize = 600;
/// Rounds stop when this share of the pairs is as before.
const SETTLED: f64 = 0.9;
/// On 300 dimensions, right alignments of English with German, Russian and Finnish agree at about
/// 0.8, 0.6 and 0.4, and wrong ones at under 0.15.
pub(super) const LEAST_AGREEMENT: f64 = 0.3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SelfLearningLog {
    pub rounds: Vec<Round>,
    /// After a weak start: the share of the matches that a map fitted on other matches finds again.
    pub agreement: Option<f64>,
    /// Judged from the agreement or from held-out seeds, with no test data.
    pub probably_failed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The pairs that the round was fitted on.
    pub pairs: usize,
    pub mean_cosine: f64,
    /// The share of words that are their best match's best match.
    pub mutual_share: f64,
}

/// Where self-learning has ended.
pub(super) struct Grown {
    /// Any kept seeds, and then the induced pairs.
    pub pairs: Vec<RowPair>,
    pub log: SelfLearningLog,
    /// Those of the last round.
    pub matches: Option<Matches>,
}

struct Learner<'a> {
    settings: &'a SelfLearning,
    recipe: &'a Recipe,
    spaces: [&'a Space; 2],
    seeds: &'a Seeds,
    log: SelfLearningLog,
    progress: &'a dyn Progress,
}

impl SelfLearning {
    /// The pairs that stay in every round.
    pub(super) fn kept<'a>(&self, seeds: &'a Seeds) -> &'a [RowPair] {
        match self.keep_seeds {
            None => seeds.given(),
            Some(true) => &seeds.pairs,
            Some(false) => &[],
        }
    }

    /// The kept seeds, and the matches of a map that is fitted on `pairs`. They are sought among
    /// the `earlier` ones, if there are any.
    pub(super) fn one_round(
        &self,
        recipe: &Recipe,
        spaces: [&Space; 2],
        seeds: &Seeds,
        pairs: &[RowPair],
        earlier: Option<&Matches>,
        progress: &dyn Progress,
    ) -> Result<Vec<RowPair>> {
        let log = SelfLearningLog::default();
        let mut learner = Learner { settings: self, recipe, spaces, seeds, log, progress };
        Ok(learner.next_pairs(pairs, earlier)?.0)
    }

    pub(super) fn grow(
        &self,
        recipe: &Recipe,
        spaces: [&Space; 2],
        seeds: &Seeds,
        progress: &dyn Progress,
    ) -> Result<Grown> {
        let (guessed, log) = (seeds.bootstrap.is_some(), SelfLearningLog::default());
        let mut learner = Learner { settings: self, recipe, spaces, seeds, log, progress };
        let weak =
            seeds.bootstrap == Some(Bootstrap::Unsupervised) || seeds.pairs.len() < FEW_PAIRS;
        let mut pairs = seeds.pairs.clone();
        if self.stochastic.unwrap_or(weak) {
            let words = CORE_WORDS.min(self.vocabulary);
            pairs = learner.centered(pairs, |learner, pairs| learner.explore(pairs, words))?;
        }
        let task = Task::start(progress, "self-learning", self.rounds as u64);
        let mut matches = None;
        for _ in 0..self.rounds {
            let (next, found) = learner.next_pairs(&pairs, None)?;
            matches = Some(found);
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
        Ok(Grown { pairs, log: learner.log, matches })
    }
}

/// Where a start leads among the most frequent words: the matches, and their agreement.
pub(super) fn trial(
    recipe: &Recipe,
    spaces: [&Space; 2],
    seeds: &Seeds,
    start: Vec<RowPair>,
    noisy: bool,
    progress: &dyn Progress,
) -> Result<(Vec<RowPair>, f64)> {
    let (settings, log) = (&SelfLearning::default(), SelfLearningLog::default());
    Learner { settings, recipe, spaces, seeds, log, progress }.centered(
        start,
        |learner, mut pairs| {
            if noisy {
                pairs = learner.explore(pairs, CORE_WORDS)?;
            }
            for _ in 0..TRIAL_ROUNDS {
                let matches = learner.matches(&learner.rotation(&pairs)?, CORE_WORDS, 0)?;
                pairs = learner.with_kept(matches.mutual());
            }
            let agreement = learner.agreement(&pairs)?;
            Ok((pairs, agreement))
        },
    )
}

impl Learner<'_> {
    /// Does some `work` with the spaces centred on their frequent words.
    fn centered<T>(
        &mut self,
        pairs: Vec<RowPair>,
        work: impl FnOnce(&mut Learner, Vec<RowPair>) -> Result<T>,
    ) -> Result<T> {
        let needed =
            pairs.iter().chain(&self.seeds.pairs).map(|pair| pair.0.max(pair.1) as usize + 1);
        let needed = needed.fold(CENTERED_WORDS, usize::max);
        let [source, target] = self.spaces.map(|space| space.centered_on(CENTERED_WORDS, needed));
        let log = std::mem::take(&mut self.log);
        let mut learner = Learner { spaces: [&source, &target], log, ..*self };
        let result = work(&mut learner, pairs);
        self.log = learner.log;
        result
    }

    fn next_pairs(
        &mut self,
        pairs: &[RowPair],
        earlier: Option<&Matches>,
    ) -> Result<(Vec<RowPair>, Matches)> {
        let map = self.recipe.quick_map(self.spaces, pairs, self.progress)?;
        let mut matches = match earlier {
            Some(earlier) => {
                earlier.revised(&map, self.spaces.map(|space| space.vectors.view()))?
            }
            None => self.matches(&map, self.settings.vocabulary, 0)?,
        };
        self.record(pairs, &matches);
        if self.settings.spelling > 0.0 {
            let vocabularies = self.spaces.map(|space| &*space.vocabulary);
            matches.favor_look_alikes(vocabularies, self.settings.spelling as f32);
        }
        Ok((self.with_kept(matches.mutual()), matches))
    }

    /// Rounds in which each match is dropped at random for the next best, at first nine in ten.
    fn explore(&mut self, mut pairs: Vec<RowPair>, words: usize) -> Result<Vec<RowPair>> {
        let task = Task::start(self.progress, "searching for an alignment", 0);
        let mut rng = generator(self.recipe.seed, Purpose::Dropout);
        let (mut keep, mut best, mut stalled) = (0.1f64, f64::MIN, 0);
        for _ in 0..MOST_STOCHASTIC_ROUNDS {
            let width = (2.0 / keep) as usize;
            let matches = self.matches(&self.rotation(&pairs)?, words, width)?;
            self.record(&pairs, &matches);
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

    fn record(&mut self, pairs: &[RowPair], matches: &Matches) {
        let (mean_cosine, mutual_share) = (matches.mean_cosine, matches.mutual_share());
        self.log.rounds.push(Round { pairs: pairs.len(), mean_cosine, mutual_share });
    }

    fn rotation(&self, pairs: &[RowPair]) -> Result<Map> {
        let recipe =
            Recipe { mapping: Method::Procrustes(Procrustes::default()), ..self.recipe.clone() };
        recipe.quick_map(self.spaces, pairs, self.progress)
    }

    fn matches(&self, map: &Map, words: usize, width: usize) -> Result<Matches> {
        let vectors = self.spaces.map(|space| space.vectors.view());
        Matches::under(map, vectors, words, width, &Muted(self.progress))
    }

    /// The kept pairs, and the induced ones that touch none of their words and were not rejected.
    fn with_kept(&self, mut induced: Vec<RowPair>) -> Vec<RowPair> {
        induced.retain(|pair| !self.seeds.is_rejected(pair));
        let kept = self.settings.kept(self.seeds);
        [kept, &untouched_by(kept, induced)].concat()
    }

    /// Any map yields many mutual matches, but only true ones predict each other.
    fn agreement(&self, pairs: &[RowPair]) -> Result<f64> {
        let mutual = self.matches(&self.rotation(pairs)?, CORE_WORDS, 0)?.mutual();
        // More pairs than this pin down even a wrong map.
        let count = (mutual.len() / 2).min(3 * self.spaces[0].vectors.ncols());
        if count == 0 {
            return Ok(0.0);
        }
        let shown: Vec<RowPair> =
            spread(mutual.len(), count).iter().map(|&i| mutual[i as usize]).collect();
        let again = self.matches(&self.rotation(&shown)?, CORE_WORDS, 0)?.mutual();
        let found: HashSet<RowPair> = untouched_by(&shown, again).into_iter().collect();
        Ok(mutual.iter().filter(|pair| found.contains(pair)).count() as f64
            / (mutual.len() - count) as f64)
    }
}

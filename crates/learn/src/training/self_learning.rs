//! Self-learning (Artetxe, Labaka and Agirre, ACL 2017 and 2018): fit, take the map's own best
//! matches as seeds, and fit again.

use std::collections::HashSet;

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, generator};
use lexmap_mapping::{RowPair, untouched_by};
use serde::{Deserialize, Serialize};

use super::failure::{disagreement, is_failure, trust};
use super::matching::Matches;
use super::recipe::{Recipe, SelfLearning};
use super::rotations::{KEPT_SHARES, Rotations};
use super::seeds::{ENOUGH_WORDS, Seeds, Word};
use crate::space::Space;

/// From fewer pairs, plain rounds tend to settle on a wrong alignment.
const FEW_PAIRS: usize = 100;
/// Rounds stop when this share of the pairs is as before.
const SETTLED: f64 = 0.9;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SelfLearningLog {
    pub rounds: Vec<Round>,
    /// After a weak start: the share of the matches that a map fitted on other matches finds again.
    pub agreement: Option<f64>,
    /// The agreement that the same spaces reach from pairs that mean nothing.
    #[serde(default)]
    pub agreement_by_chance: Option<f64>,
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

impl SelfLearningLog {
    pub(super) fn trust(&self) -> Option<f64> {
        Some(trust(self.agreement?, self.agreement_by_chance?))
    }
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

    /// Any kept seeds, and then the induced pairs.
    pub(super) fn grow(
        &self,
        recipe: &Recipe,
        spaces: [&Space; 2],
        are_poor: bool,
        seeds: &Seeds,
        progress: &dyn Progress,
    ) -> Result<(Vec<RowPair>, SelfLearningLog)> {
        let kept = self.kept(seeds);
        let with_kept = |mut induced: Vec<RowPair>| {
            induced.retain(|pair| !seeds.is_rejected(pair));
            [kept, &untouched_by(kept, induced)].concat()
        };
        let (mut pairs, mut log) = (seeds.pairs.clone(), SelfLearningLog::default());
        if self.stochastic.unwrap_or(pairs.len() < FEW_PAIRS) {
            let mut rotations = Rotations::new(spaces, &pairs, progress);
            rotations.words = rotations.words.min(self.vocabulary);
            pairs = rotations.explore(
                pairs,
                &KEPT_SHARES,
                &mut generator(recipe.seed, Purpose::Dropout),
                &with_kept,
            )?;
        }
        let task = Task::start(progress, "self-learning", self.rounds as u64);
        for _ in 0..self.rounds {
            let map = recipe.quick_map(spaces, &pairs, progress)?;
            let vectors = spaces.map(|space| space.vectors.view());
            let mut matches = Matches::under(&map, vectors, self.vocabulary, 0, &Muted(progress))?;
            let (mean_cosine, mutual_share) = (matches.mean_cosine, matches.mutual_share());
            log.rounds.push(Round { pairs: pairs.len(), mean_cosine, mutual_share });
            if self.spelling > 0.0 {
                matches.favor_look_alikes(
                    spaces.map(|space| &*space.vocabulary),
                    self.spelling as f32,
                );
            }
            let before: HashSet<RowPair> = pairs.into_iter().collect();
            pairs = with_kept(matches.mutual());
            task.advance(1)?;
            let same = pairs.iter().filter(|pair| before.contains(pair)).count();
            if same as f64 >= SETTLED * pairs.len() as f64 {
                break;
            }
        }
        // Held-out words tell better whether it has failed if there are many, or if the spaces
        // are so poor that even a useful map reaches little agreement.
        if !are_poor && Word::all_of(seeds.given()).len() < ENOUGH_WORDS {
            let rotations = Rotations::new(spaces, &pairs, progress);
            log.agreement = Some(rotations.agreement(&pairs)?);
            log.agreement_by_chance = Some(rotations.agreement_by_chance()?);
        }
        if log.trust().is_some_and(is_failure) {
            log.probably_failed = true;
            progress.warn(&disagreement());
        }
        Ok((pairs, log))
    }
}

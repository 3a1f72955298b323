//! The judge: a small model that looks at a word's top candidates, orders them, and says how
//! likely each is to be right.

mod analogies;
mod calibrator;
mod evidence;
mod names;
mod network;
#[cfg(test)]
mod pinned;
mod preset;
mod shortlist;
mod spelling;
mod training;

pub(super) use evidence::Evidence;
pub(crate) use preset::built_in_judge;
pub(super) use training::{ENOUGH_WORDS, can_train, held_out, train};

use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Query, Rerank, Shared};
use crate::error::Result;
use crate::mapping::Pair;
use crate::progress::Progress;
use crate::search::Ranking;
use crate::store::Store;
use calibrator::Calibrator;
use network::{Ensemble, Verdict};
use shortlist::Shortlist;

pub(crate) struct Judge {
    pub calibration: Calibration,
    state: State,
    networks: Ensemble,
    /// Its outputs are fit to be shown as probabilities.
    pub gives_confidence: bool,
}

/// What the confidence rests on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// Words that were translated by a map that had not seen them.
    pub words: usize,
    pub folds: usize,
    /// `seed pairs`, or `built-in weights` when there were too few of those.
    pub basis: String,
    pub spelling: bool,
    pub frequency: bool,
    /// The row that 99% of those words come before.
    pub rarest_row: u32,
    /// Their P@1 as retrieved, and as the judge would order them.
    pub precision_before: Option<f64>,
    pub precision_after: Option<f64>,
}

impl Calibration {
    /// The warning that the held-out precision calls for, if any.
    pub fn failure(&self) -> Option<String> {
        super::failure(self.precision_before?, self.words, "held-out seed")
    }

    pub fn describe(&self) -> String {
        match self.words {
            0 => format!("{}, for want of seed pairs", self.basis),
            words => {
                format!("{words} held-out words of the {}, in {} folds", self.basis, self.folds)
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct State {
    /// `enabled` says whether candidates are reordered.
    settings: Rerank,
    shortlist: Shortlist,
    known: Known,
    calibrator: Calibrator,
}

/// The seeds that a map was fitted on, and its own best matches among the other words.
#[derive(Clone, Serialize, Deserialize)]
struct Known {
    seeds: Vec<Pair>,
    induced: Vec<Pair>,
}

impl Judge {
    pub(super) fn reorders(&self) -> bool {
        self.state.settings.enabled
    }

    /// How many candidates to retrieve for it.
    pub(super) fn depth(&self) -> usize {
        self.state.shortlist.retrieved
    }

    pub(super) fn evidence(&self, source: &Shared, target: &Shared) -> Evidence {
        Evidence::new(source, target, &self.state.known, self.state.settings, self.state.shortlist)
    }

    /// Gives every candidate a confidence, and reorders them if this judge does.
    pub(super) fn review(
        &self,
        evidence: &mut Evidence,
        queries: &[Query],
        vectors: ArrayView2<f32>,
        rankings: &mut [Ranking],
        progress: &dyn Progress,
    ) -> Result<()> {
        let features = evidence.examine(queries, vectors, rankings, progress)?;
        rankings.par_iter_mut().zip(features).zip(queries).for_each(
            |((ranking, features), query)| {
                let verdicts = self.networks.verdicts(features.view());
                let mut judged: Vec<_> = ranking.candidates.iter().copied().zip(verdicts).collect();
                if self.reorders() {
                    judged.sort_by(|a, b| Verdict::order(&a.1, &b.1));
                }
                let mut least = 1.0f32;
                for (place, slot) in ranking.candidates.iter_mut().enumerate() {
                    let mut confidence = least;
                    if let Some((candidate, verdict)) = judged.get(place) {
                        *slot = *candidate;
                        confidence =
                            self.state.calibrator.confidence(verdict, place == 0, query.row);
                    }
                    least = least.min(confidence);
                    // In the judge's own order, confidence never rises down the list.
                    let confidence = if self.reorders() { least } else { confidence };
                    slot.confidence = self.gives_confidence.then_some(confidence);
                }
            },
        );
        Ok(())
    }

    pub fn save(&self, store: &mut Store, prefix: &str) {
        store.put_value(prefix, &self.state);
        store.put_value(&format!("{prefix}.calibration"), &self.calibration);
        self.networks.save(store, &format!("{prefix}.networks"));
    }

    pub fn load(store: &Store, prefix: &str) -> Result<Self> {
        Ok(Self {
            calibration: store.get_value(&format!("{prefix}.calibration"))?,
            state: store.get_value(prefix)?,
            networks: Ensemble::load(store, &format!("{prefix}.networks"))?,
            gives_confidence: true,
        })
    }
}

/// The lowest confidence to keep so that the mean of those kept, which is their expected
/// precision, reaches `precision`. `None` if not even the best does.
pub(crate) fn cut_for_precision(confidences: &[f32], precision: f64) -> Option<f32> {
    let mut sorted = confidences.to_vec();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let mut surplus = 0.0;
    let enough = |equal: &&[f32]| {
        surplus += (f64::from(equal[0]) - precision) * equal.len() as f64;
        surplus >= 0.0
    };
    sorted.chunk_by(|a, b| a == b).take_while(enough).last().map(|equal| equal[0])
}

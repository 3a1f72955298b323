//! From held-out words to a calibrated re-ranker.

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::Task;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::Vocabulary;
use ndarray::Array2;

use super::calibration::Calibration;
use super::calibrator::{Calibrator, MarkedOutput};
use super::ensemble::{Ensemble, Example};
use super::network::{NetworkOutput, Regularization};
use super::reranker::Reranker;
use super::strictness::{Strictness, delivered};
use super::{Features, Switches, synonyms};
use crate::space::rarity;

/// Users ask about words rarer than the seeds, so up to this row a rarer seed counts for more.
const TYPICAL_ROW: u32 = 6000;
/// No dictionary is so strict that the prior delivers a smaller share of what it expects. Below
/// this, the spaces are poor, and the seeds know them better than the prior does.
const POOR_SPACES: f32 = 0.65;

impl Example {
    pub fn new(row: u32, features: Array2<f32>, right: Vec<bool>, frequency: bool) -> Self {
        let counted = if frequency { row.min(TYPICAL_ROW) } else { TYPICAL_ROW };
        Self {
            row,
            weight: (rarity(counted) / 2.0).exp(),
            features,
            right,
            answered: true,
            wrong: None,
            doubtful: Vec::new(),
            withheld: false,
        }
    }

    /// A dictionary that leaves out the obvious pairs shows candidates that are spelled as their words
    /// only where they are wrong, so nothing is learned from those.
    pub fn doubt_identical(examples: &mut [Self], features: &Features) {
        let Some(same) = features.names().iter().position(|name| name == "same") else { return };
        for Self { features, right, doubtful, .. } in
            examples.iter_mut().filter(|e| e.wrong.is_none())
        {
            *doubtful =
                (0..right.len()).filter(|&c| features[[c, same]] != 0.0 && !right[c]).collect();
        }
    }

    /// Takes the marked candidates for rejected ones. There is nothing to learn if none is listed.
    pub fn into_rejection(self) -> Option<Self> {
        let right = vec![false; self.right.len()];
        self.right.contains(&true).then_some(Self {
            wrong: Some(self.right),
            right,
            answered: false,
            ..self
        })
    }
}

impl Reranker {
    /// Adjusts this built-in re-ranker to the examples. It goes on reordering only if its order is
    /// better on them than the retrieval's, or rests on a text.
    pub fn train(
        self,
        examples: &[Example],
        mut features: Features,
        vocabularies: [&Vocabulary; 2],
        folds: usize,
        seed: u64,
        task: &Task,
    ) -> Result<Self> {
        let Self { networks: prior, reorders: wanted, .. } = self;
        let raw: Vec<_> = parallel::map(examples.len(), |n| prior.raw(examples[n].features.view()));
        let has_text = prior.text.is_some();
        let delivered = delivered(&raw, examples);
        let (regularization, strictness) = match delivered < POOR_SPACES {
            _ if has_text => (Regularization::Text, None),
            true => (Regularization::Loose, None),
            false => {
                (Regularization::Tight, Strictness::fit(&prior, &raw, examples, &features.names()))
            }
        };
        let shift = |member, example| strictness.as_ref().map_or(0.0, |s| s.shift(member, example));
        let (mut networks, outputs) =
            Ensemble::train(examples, prior, &raw, &shift, regularization, seed, task)?;
        if let Some(strictness) = &strictness {
            strictness.keep(&mut networks);
        }
        let best = |outputs: &Vec<NetworkOutput>| {
            (0..outputs.len()).min_by(|&a, &b| outputs[a].order(&outputs[b])).unwrap_or(0)
        };
        let firsts: Vec<usize> = outputs.iter().map(best).collect();
        let tested = || examples.iter().zip(&firsts).filter(|(e, _)| e.answered && !e.withheld);
        let share = |right: usize| right as f64 / tested().count().max(1) as f64;
        let before = share(tested().filter(|(example, _)| example.right[0]).count());
        let after = share(tested().filter(|&(example, &first)| example.right[first]).count());
        let reorders = wanted && (after > before || has_text);
        if !reorders {
            features.shortlist = features.shortlist.without_additions();
        }

        let mut cases = Vec::new();
        for ((example, outputs), &first) in examples.iter().zip(outputs).zip(&firsts) {
            let first = if reorders { first } else { 0 };
            let scored = outputs.into_iter().zip(&example.right).enumerate();
            let known = |place: usize| {
                example
                    .wrong
                    .as_ref()
                    .map_or(!example.doubtful.contains(&place), |wrong| wrong[place])
            };
            cases.extend(scored.filter(|(place, _)| known(*place)).map(
                |(place, (output, &right))| MarkedOutput { output, first: place == first, right },
            ));
        }
        let Switches { spelling, frequency } = features.switches();
        let mut rows: Vec<u32> = examples.iter().map(|example| example.row).collect();
        rows.arrange();
        let calibrator = Calibrator::fit(&cases)?;
        let calibration = Calibration {
            words: tested().count(),
            folds,
            basis: "seed pairs".into(),
            spelling,
            frequency,
            rarest_row: rows[rows.len() * 99 / 100],
            precision_before: Some(before),
            precision_after: Some(after),
            trust: calibrator.trust(&cases),
            synonyms: frequency
                && !has_text
                && synonyms::are_unlisted(vocabularies, &features.known.seeds, delivered),
            reliabilities: Vec::new(),
        };
        Ok(Self { features, networks, calibrator, calibration, reorders, gives_confidence: true })
    }
}

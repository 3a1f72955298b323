//! How well carried values agree with gold ones. The definitions are scikit-learn's.

use std::collections::BTreeMap;

use lexmap_evaluation::FitScores;
use ndarray::Array2;
use serde::Serialize;

use super::{Carried, Value, ValueKind};

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Agreement {
    Labels {
        accuracy: f64,
        /// The accuracy of always giving the commonest gold label.
        majority_baseline: f64,
        labels: Vec<LabelScore>,
    },
    Scores(FitScores),
}

#[derive(Debug, Serialize)]
pub struct LabelScore {
    pub label: String,
    /// How many words have it as their gold label.
    pub words: usize,
    /// `None` if it was never given.
    pub precision: Option<f64>,
    /// `None` if it is never right.
    pub recall: Option<f64>,
}

#[derive(Default)]
struct Tally {
    given: usize,
    gold: usize,
    right: usize,
}

impl Agreement {
    pub(super) fn of(words: &[Carried], kind: ValueKind) -> Self {
        let pairs: Vec<[&Value; 2]> =
            words.iter().filter_map(|word| Some([&word.value, word.gold.as_ref()?])).collect();
        if kind == ValueKind::Scores {
            let column = |side: usize| {
                let score =
                    |(row, _): (usize, usize)| pairs[row][side].score().unwrap_or(0.0) as f32;
                Array2::from_shape_fn((pairs.len(), 1), score)
            };
            return Self::Scores(FitScores::of(column(0).view(), column(1).view()));
        }
        let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
        for [given, gold] in &pairs {
            tallies.entry(given.to_string()).or_default().given += 1;
            let tally = tallies.entry(gold.to_string()).or_default();
            tally.gold += 1;
            tally.right += usize::from(given == gold);
        }
        let share = |part: usize, all: usize| (all > 0).then(|| part as f64 / all as f64);
        let of_all = |part: usize| share(part, pairs.len()).unwrap_or(0.0);
        let score = |(label, tally): (&String, &Tally)| LabelScore {
            label: label.clone(),
            words: tally.gold,
            precision: share(tally.right, tally.given),
            recall: share(tally.right, tally.gold),
        };
        Self::Labels {
            accuracy: of_all(tallies.values().map(|tally| tally.right).sum()),
            majority_baseline: of_all(tallies.values().map(|tally| tally.gold).max().unwrap_or(0)),
            labels: tallies.iter().map(score).collect(),
        }
    }
}

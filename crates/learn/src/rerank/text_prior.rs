//! What to believe about a word of a translated text before any seed has been seen.
//!
//! The text and the map each give a distribution over the candidates. The two are mixed, and not
//! multiplied, so that a poor map cannot overrule the text.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use super::network::{outputs, sigmoid};
use crate::text::Support;

/// The log odds that a translation is right, for a word that occurs `count` times. They rise with
/// the number of links, and with their share of both words' occurrences.
pub(super) fn log_odds(support: &Support, count: f32, closeness: f32) -> f32 {
    let links = support.links + 0.02;
    let [forward, backward] = [(links / (count + 1.0)).min(1.5), support.backward + 0.01];
    let evidence = 0.4 * links.min(30.0).ln() + forward.ln() + 0.15 * backward.ln();
    // A second form of a better translation gives way to the word's second sense.
    evidence + closeness - 0.3 - 1.5 * support.repeats
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct TextPrior {
    /// The columns of the text's log odds, and of the word's count.
    columns: [usize; 2],
    /// The map's opinion is worth this many occurrences in the text.
    occurrences: f32,
    /// How far the map is to be believed at all.
    pub trust: f32,
}

impl TextPrior {
    /// Vectors that were projected only repeat the text.
    pub fn new(names: &[String], is_projected: bool) -> Option<Self> {
        let column = |name: &str| names.iter().position(|own| own == name);
        let occurrences = if is_projected { 0.0 } else { 1.5 };
        Some(Self {
            columns: [column("text_odds")?, column("text_count")?],
            occurrences,
            trust: 1.0,
        })
    }

    /// Revises each candidate's score and logit, which are the map's.
    pub fn revise(&self, raw: &mut Array2<f32>, features: ArrayView2<f32>) {
        let odds = features.column(self.columns[0]);
        let count = features.column(self.columns[1]).first().map_or(0.0, |count| count.exp_m1());
        let of_text =
            if count > 0.0 { count / (count + self.occurrences * self.trust) } else { 0.0 };
        let of_map = (1.0 - of_text) * self.trust;
        let text = outputs(Array2::from_shape_fn(raw.dim(), |(row, _)| odds[row]).view());
        let mixed = outputs(raw.view()).into_iter().zip(text).map(|(map, text)| {
            [
                of_map * map.probability + of_text * text.probability,
                of_map * sigmoid(map.logit) + of_text * sigmoid(text.logit),
            ]
            .map(|chance| chance.clamp(1e-7, 1.0 - 1e-4))
        });
        let mixed: Vec<[f32; 2]> = mixed.collect();
        let none = (1.0 - mixed.iter().map(|chances| chances[0]).sum::<f32>()).max(1e-4);
        for (mut row, [share, own]) in raw.rows_mut().into_iter().zip(mixed) {
            (row[0], row[1]) = ((share / none).ln(), (own / (1.0 - own)).ln());
        }
    }
}

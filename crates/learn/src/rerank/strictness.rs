//! How far a dictionary counts right translations as wrong.
//!
//! A list with one translation a word leaves out synonyms and senses, and frequent words have the
//! most of those. Another list may accept every form of a frequent word. Seeds are frequent, so in
//! neither case may their precision be carried over to rarer words.

use lexmap_core::parallel;
use ndarray::{Array2, Axis};

use super::calibrator::Calibrator;
use super::ensemble::{Ensemble, Example, MEMBERS};
use super::network::{NetworkOutput, outputs};

/// The most by which log odds can fall or rise for each unit of rarity short of the rarest words.
const STEEPEST: f32 = 0.25;
const STEPS: usize = 20;
/// With this many held-out words, half of the strictness that they show is kept for other words.
const HALF_TRUSTED: f32 = 400.0;

pub(super) struct Strictness {
    /// The column of the word's rarity.
    column: usize,
    /// What each member of the ensemble finds on its own examples.
    slopes: [f32; MEMBERS],
    /// How far each example is short of the rarest words.
    frequent: Vec<f32>,
}

impl Strictness {
    /// The slope under which the `prior` best predicts which first candidates are right. There is
    /// none if the prior does not go by frequency.
    pub fn fit(
        prior: &Ensemble,
        raw: &[Array2<f32>],
        examples: &[Example],
        names: &[String],
    ) -> Option<Self> {
        let column =
            names.iter().position(|name| name == "rank").filter(|&rank| prior.uses(rank))?;
        let frequent =
            |example: &Example| prior.short_of_greatest(column, example.features[[0, column]]);
        let frequent: Vec<f32> = examples.iter().map(frequent).collect();
        let losses = |index: usize| {
            let (example, raw, frequent) = (&examples[index], &raw[index], frequent[index]);
            let weight = if example.wrong.is_none() { example.weight } else { 0.0 };
            let loss = |step| weight * loss(raw - slope(step) * frequent, &example.right);
            std::array::from_fn::<f32, { STEPS + 1 }, _>(loss)
        };
        let losses = Array2::from(parallel::map::<_, Vec<_>>(examples.len(), losses));
        let slopes = std::array::from_fn(|member| {
            let own: Vec<usize> =
                (0..examples.len()).filter(|index| index % MEMBERS != member).collect();
            let total = losses.select(Axis(0), &own).sum_axis(Axis(0));
            slope((0..=STEPS).min_by(|&a, &b| total[a].total_cmp(&total[b])).unwrap_or(STEPS / 2))
        });
        Some(Self { column, slopes, frequent })
    }

    /// What makes the prior as strict as a member's seeds, so that the member need not be.
    pub fn shift(&self, member: usize, example: usize) -> f32 {
        -self.slopes[member] * self.frequent[example]
    }

    /// Keeps the share of it that so many seeds warrant.
    pub fn keep(&self, adjusted: &mut Ensemble) {
        let (slope, words) =
            (self.slopes.iter().sum::<f32>() / MEMBERS as f32, self.frequent.len() as f32);
        adjusted.tilt(self.column, -slope * words / (HALF_TRUSTED + words));
    }
}

/// The right first candidates of the prior, as a share of those that its `raw` outputs expect.
pub(super) fn delivered(raw: &[Array2<f32>], examples: &[Example]) -> f32 {
    let judged = examples.iter().zip(raw).filter(|(example, _)| example.wrong.is_none());
    let firsts: Vec<_> = judged.filter_map(|(e, raw)| first(raw, &e.right)).collect();
    firsts.iter().filter(|first| first.1).count() as f32
        / firsts.iter().map(|first| first.0).sum::<f32>()
}

fn slope(step: usize) -> f32 {
    STEEPEST * (2.0 * step as f32 / STEPS as f32 - 1.0)
}

/// The first candidate's confidence, and whether it is right.
fn first(raw: &Array2<f32>, right: &[bool]) -> Option<(f32, bool)> {
    let scored = outputs(raw.view()).into_iter().zip(right);
    let (first, &right) = scored.min_by(|a, b| NetworkOutput::order(&a.0, &b.0))?;
    Some((Calibrator::AVERAGE.confidence(&first, true, None), right))
}

/// The cross-entropy of that confidence.
fn loss(raw: Array2<f32>, right: &[bool]) -> f32 {
    first(&raw, right).map_or(0.0, |(confidence, right)| {
        -(if right { confidence } else { 1.0 - confidence }).max(1e-6).ln()
    })
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::rerank::network::{Network, sigmoid};

    #[test]
    fn a_strict_dictionary_lowers_the_confidence_of_frequent_words_only() {
        let (hidden, output) = (Array2::ones((2, 1)), Array2::zeros((1, 2)));
        let network = Network { hidden, output, direct: array![[0.0, 0.0], [1.0, 1.0]] };
        let mut prior = Ensemble::of_one(array![[5.0], [11.0], [9.0], [0.5]], network);
        // Half of the words at rarity 6 are right, where the prior says 73%.
        let example =
            |n: usize| Example::new(0, array![[6.0]], vec![(n / MEMBERS).is_multiple_of(2)], true);
        let examples: Vec<Example> = (0..400).map(example).collect();
        let raw: Vec<_> = examples.iter().map(|e| prior.raw(e.features.view())).collect();
        let strictness = Strictness::fit(&prior, &raw, &examples, &["rank".into()]).unwrap();
        let stated =
            |prior: &Ensemble, rarity| prior.outputs(array![[rarity]].view())[0].probability;
        assert!((strictness.shift(0, 7) + 1.0).abs() < 1e-5);
        strictness.keep(&mut prior);
        assert!((stated(&prior, 6.0) - sigmoid(0.5)).abs() < 1e-5);
        assert!((stated(&prior, 12.0) - sigmoid(1.0)).abs() < 1e-5);
    }
}

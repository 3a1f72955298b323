//! How far a dictionary counts right translations as wrong.
//!
//! A list with one translation a word leaves out synonyms and senses, and frequent words have the
//! most of those. Another list may accept every form of a frequent word. Seeds are frequent, so in
//! neither case may their precision be carried over to rarer words.

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::calibrator::Calibrator;
use super::ensemble::{Ensemble, Example};
use super::network::{NetworkOutput, outputs};

/// The most by which log odds can fall or rise for each unit of rarity short of the rarest words.
const STEEPEST: f32 = 0.25;
const STEPS: usize = 20;
/// With this many held-out words, half of the strictness that they show is kept for other words.
const HALF_TRUSTED: f32 = 400.0;

pub(super) struct Strictness {
    /// The column of the word's rarity.
    column: usize,
    slope: f32,
    words: usize,
}

impl Strictness {
    /// The slope under which the `prior` best predicts which first candidates are right. There is
    /// none if the prior does not go by frequency.
    pub fn fit(prior: &Ensemble, examples: &[Example], names: &[String]) -> Option<Self> {
        let column =
            names.iter().position(|name| name == "rank").filter(|&rank| prior.uses(rank))?;
        let losses = |example: &Example| {
            let raw = prior.raw(example.features.view());
            let frequent = prior.short_of_greatest(column, example.features[[0, column]]);
            let loss = |step| example.weight * loss(&raw - slope(step) * frequent, &example.right);
            std::array::from_fn::<f32, { STEPS + 1 }, _>(loss)
        };
        let answered = examples.par_iter().filter(|example| example.wrong.is_none());
        let losses = Array2::from(answered.map(losses).collect::<Vec<_>>());
        let total = losses.sum_axis(Axis(0));
        let best = (0..=STEPS).min_by(|&a, &b| total[a].total_cmp(&total[b]))?;
        Some(Self { column, slope: slope(best), words: losses.nrows() })
    }

    /// Makes the prior as strict as the seeds, so that what adjusts it need not be.
    pub fn impose(&self, prior: &mut Ensemble) {
        prior.tilt(self.column, -self.slope);
    }

    /// Takes back the share that so few seeds do not warrant.
    pub fn relax(&self, adjusted: &mut Ensemble) {
        adjusted.tilt(self.column, self.slope * HALF_TRUSTED / (HALF_TRUSTED + self.words as f32));
    }
}

fn slope(step: usize) -> f32 {
    STEEPEST * (2.0 * step as f32 / STEPS as f32 - 1.0)
}

/// The cross-entropy of the first candidate's confidence.
fn loss(raw: Array2<f32>, right: &[bool]) -> f32 {
    let scored = outputs(raw.view()).into_iter().zip(right);
    scored.min_by(|a, b| NetworkOutput::order(&a.0, &b.0)).map_or(0.0, |(first, &right)| {
        let confidence = Calibrator::AVERAGE.confidence(&first, true, None);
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
        let example = |n: usize| Example::new(0, array![[6.0]], vec![n.is_multiple_of(2)], true);
        let examples: Vec<Example> = (0..400).map(example).collect();
        let strictness = Strictness::fit(&prior, &examples, &["rank".into()]).unwrap();
        let stated =
            |prior: &Ensemble, rarity| prior.outputs(array![[rarity]].view())[0].probability;
        strictness.impose(&mut prior);
        assert!((stated(&prior, 6.0) - 0.5).abs() < 1e-5);
        strictness.relax(&mut prior);
        assert!((stated(&prior, 6.0) - sigmoid(0.5)).abs() < 1e-5);
        assert!((stated(&prior, 12.0) - sigmoid(1.0)).abs() < 1e-5);
    }
}

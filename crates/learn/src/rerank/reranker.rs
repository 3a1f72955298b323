//! A finished re-ranker, and what it does to a word's candidates.

use lexmap_search::Ranking;
use ndarray::ArrayView2;

use super::Features;
use super::calibration::Calibration;
use super::calibrator::Calibrator;
use super::ensemble::Ensemble;
use super::network::NetworkOutput;

pub struct Reranker {
    pub features: Features,
    pub networks: Ensemble,
    pub calibrator: Calibrator,
    pub calibration: Calibration,
    /// Without this, candidates keep the retrieval's order and only get a confidence.
    pub reorders: bool,
    /// Its outputs are fit to be shown as probabilities.
    pub gives_confidence: bool,
}

impl Reranker {
    /// Gives a word's candidates their confidence and their order. `features` has a row for each
    /// candidate on the shortlist, which any others follow.
    pub fn apply(&self, ranking: &mut Ranking, features: ArrayView2<f32>, row: Option<u32>) {
        let outputs = self.networks.outputs(features);
        let mut scored: Vec<_> = ranking.candidates.iter().copied().zip(outputs).collect();
        if self.reorders {
            scored.sort_by(|a, b| NetworkOutput::order(&a.1, &b.1));
        }
        let mut least = 1.0f32;
        for (place, slot) in ranking.candidates.iter_mut().enumerate() {
            let mut confidence = least;
            if let Some((candidate, output)) = scored.get(place) {
                *slot = *candidate;
                confidence = self.calibrator.confidence(output, place == 0, row);
            }
            least = least.min(confidence);
            // In the re-ranker's own order, confidence never rises down the list.
            let confidence = if self.reorders { least } else { confidence };
            slot.confidence = self.gives_confidence.then_some(confidence);
        }
    }
}

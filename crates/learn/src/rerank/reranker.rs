//! A finished re-ranker, and what it does to a word's candidates.

use lexmap_core::sorting::Arrange;
use lexmap_search::{Candidate, Ranking};
use ndarray::ArrayView2;

use super::Features;
use super::blend::{Blended, blend};
use super::calibration::Calibration;
use super::calibrator::Calibrator;
use super::ensemble::Ensemble;
use super::network::NetworkOutput;
use super::synonyms;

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
    /// Adds sources of evidence that the networks know nothing of. They reorder if that is `wanted`.
    pub fn blending(mut self, sources: Vec<Blended>, wanted: bool) -> Self {
        for Blended { source, reliability } in sources {
            self.features.evidence.push(source);
            self.calibration.reliabilities.push(reliability);
            self.features.shortlist.suggested |= wanted;
            self.reorders |= wanted;
        }
        self
    }

    /// Gives a word's candidates their confidence and their order. `features` has a row for each
    /// candidate on the shortlist, which any others follow.
    pub fn apply(&self, ranking: &mut Ranking, features: ArrayView2<f32>, row: Option<u32>) {
        let outputs = self.networks.outputs(features);
        let mut scored: Vec<_> = ranking.candidates.iter().copied().zip(outputs).collect();
        if self.reorders {
            scored.sort_by(|a, b| NetworkOutput::order(&a.1, &b.1));
        }
        let (mut least, trust) = (1.0f32, self.calibration.trust.unwrap_or(1.0) as f32);
        for (place, slot) in ranking.candidates.iter_mut().enumerate() {
            let mut confidence = least;
            if let Some((candidate, output)) = scored.get(place) {
                *slot = *candidate;
                confidence = trust * self.calibrator.confidence(output, place == 0, row);
            }
            if let Some(row) = row.filter(|_| place == 0 && self.calibration.synonyms) {
                let rivals: f32 = scored.iter().skip(1).map(|rival| rival.1.probability).sum();
                confidence = synonyms::allow_for(confidence, trust * rivals, row);
            }
            least = least.min(confidence);
            // In the re-ranker's own order, confidence never rises down the list.
            let confidence = if self.reorders { least } else { confidence };
            slot.confidence = self.gives_confidence.then_some(confidence);
        }
        if let Some(row) = row.filter(|_| !self.calibration.reliabilities.is_empty()) {
            self.blend(&mut ranking.candidates, scored.len(), row);
        }
    }

    /// The first `listed` candidates are those of the shortlist.
    fn blend(&self, candidates: &mut [Candidate], listed: usize, row: u32) {
        let (shortlist, later) = candidates.split_at_mut(listed);
        let reliabilities = self.calibration.reliabilities.iter().rev();
        for (source, &reliability) in self.features.evidence.iter().rev().zip(reliabilities) {
            blend(source, reliability, row, shortlist);
        }
        let confidence = |candidate: &Candidate| candidate.confidence.unwrap_or(0.0);
        if self.reorders {
            shortlist.arrange_by(|a, b| confidence(b).total_cmp(&confidence(a)));
        }
        let least = shortlist.iter().map(confidence).reduce(f32::min);
        later.iter_mut().for_each(|candidate| candidate.confidence = least);
    }
}

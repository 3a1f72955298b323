//! Outside evidence that no network has learned to weigh, joined to the networks' confidence by
//! Bayes' rule. A source names the right word with the chance of its *reliability*, and otherwise
//! one of a few plausible words.

use lexmap_search::{Candidate, Ranking};

use super::evidence::Evidence;

/// How many words a source's mistakes are taken to be spread over.
const PLAUSIBLE: f32 = 30.0;
/// A source may share its mistakes with the map, so agreement never makes it wholly reliable.
const MOST_RELIABLE: f32 = 0.95;
const STEPS: usize = 38;

#[derive(Clone)]
pub struct Blended {
    pub source: Evidence,
    pub reliability: f32,
}

/// The source's share for each candidate.
fn shares(source: &Evidence, row: u32, candidates: &[Candidate]) -> Vec<f32> {
    let rows: Vec<u32> = candidates.iter().map(|candidate| candidate.row).collect();
    source
        .opinions(row, &rows)
        .iter()
        .map(|opinion| opinion.map_or(0.0, |opinion| opinion.shares[0]))
        .collect()
}

/// The candidates' confidences together, and the factor that keeps them from passing one.
fn mass(candidates: &[Candidate]) -> (f32, f32) {
    let sum: f32 = candidates.iter().filter_map(|candidate| candidate.confidence).sum();
    (sum.min(1.0), sum.max(1.0).recip())
}

/// Revises the confidences of the candidates for the word in this `row`.
pub(super) fn blend(source: &Evidence, reliability: f32, row: u32, candidates: &mut [Candidate]) {
    let chances: Vec<f32> =
        shares(source, row, candidates).iter().map(|share| reliability * share).collect();
    let mistaken = 1.0 - chances.iter().sum::<f32>();
    let (listed, scale) = mass(candidates);
    let unlisted = 1.0 - listed;
    // What the map gives to no candidate is shared among the plausible words.
    let weight = |(candidate, chance): (&Candidate, f32)| {
        scale * candidate.confidence.unwrap_or(0.0) * (mistaken + PLAUSIBLE * chance)
            + unlisted * chance
    };
    let weights: Vec<f32> = candidates.iter().zip(chances).map(weight).collect();
    let total = weights.iter().sum::<f32>() + unlisted * mistaken;
    for (candidate, weight) in candidates.iter_mut().zip(weights) {
        let confidence = candidate.confidence.unwrap_or(0.0);
        // Confidences that added up to more than one, as those of synonyms do, keep their surplus.
        let revised = weight / total.max(f32::MIN_POSITIVE);
        candidate.confidence = Some((revised / scale).min(revised.max(confidence)));
    }
}

/// How a source's view of one word compares with what is otherwise known of it.
#[derive(Clone, Copy)]
pub struct Testimony {
    /// The likelihood of that view rises by this much for each unit of reliability.
    gain: f32,
}

impl Testimony {
    pub fn beside(source: &Evidence, row: u32, ranking: &Ranking) -> Self {
        let (shares, (listed, scale)) =
            (shares(source, row, &ranking.candidates), mass(&ranking.candidates));
        let both = ranking.candidates.iter().zip(&shares);
        let agreement: f32 =
            both.map(|(c, share)| scale * c.confidence.unwrap_or(0.0) * share).sum();
        Self { gain: PLAUSIBLE * agreement - listed * shares.iter().sum::<f32>() }
    }

    pub fn on_answers(source: &Evidence, row: u32, answers: &[u32], best: &[u32]) -> Self {
        Self { gain: PLAUSIBLE * source.share_of(row, answers, best) - 1.0 }
    }

    /// The likeliest reliability, which is a half where nothing is known, and its log-likelihood.
    pub fn reliability(all: &[Self]) -> (f32, f64) {
        let likelihood = |reliability: f32| -> f64 {
            all.iter().map(|testimony| f64::from(reliability * testimony.gain).ln_1p()).sum()
        };
        let posterior = |&reliability: &f32| {
            likelihood(reliability) + f64::from(reliability * (1.0 - reliability) + 1e-3).ln()
        };
        let steps = (0..=STEPS).map(|step| MOST_RELIABLE * step as f32 / STEPS as f32);
        let best = steps.max_by(|a, b| posterior(a).total_cmp(&posterior(b))).unwrap_or(0.0);
        (best, likelihood(best))
    }
}

//! Where a candidate lies: beside the word, the other candidates, and its own other near sources.

use lexmap_core::error::Result;
use lexmap_search::{add_scaled, dot, unit};
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed, RIVALS, SHARPNESS};
use super::memo::Memo;

/// For each target, which of its nearest sources are not known to have another translation.
pub(super) struct Geometry(Memo<[bool; RIVALS]>);

struct Case<'a> {
    list: &'a List<'a>,
    candidate: &'a Listed<'a>,
    /// The direction of all the candidates, with the nearer ones counting for more.
    consensus: &'a [f32],
    /// The weight of the candidate's rivals against the word's, and that of the free ones.
    against: [f32; 2],
}

fn columns<'a>() -> [Feature<Case<'a>>; 9] {
    [
        Feature::compared("cosine", |c| c.candidate.cosine),
        Feature::compared("csls", |c| 2.0 * c.candidate.cosine - c.candidate.hubness),
        // The log probability that the candidate translates back to the word.
        Feature::compared("rivals", |c| -c.against[0].ln_1p()),
        // The same, without the rivals that are known to have another translation.
        Feature::compared("free_rivals", |c| -c.against[1].ln_1p()),
        Feature::compared("consensus", |c| dot(c.candidate.vector, c.consensus)),
        Feature::plain("place", |c| (c.candidate.place as f32).ln_1p()),
        Feature::plain("rivals_ahead", |c| {
            let ahead = c.candidate.rivals().filter(|hit| hit.score > c.candidate.cosine);
            (ahead.count() as f32).ln_1p()
        }),
        Feature::plain("lead_over_rival", |c| {
            c.candidate.cosine - c.candidate.rivals().next().map_or(0.0, |hit| hit.score)
        }),
        Feature::plain("likeness_to_first", |c| {
            dot(c.candidate.vector, c.list.candidates[0].vector)
        }),
    ]
}

fn against(candidate: &Listed, free: &[bool]) -> [f32; 2] {
    let rivals = candidate.nearest.iter().zip(free).filter(|r| Some(r.0.row) != candidate.word);
    rivals.fold([0.0; 2], |[all, freed], (hit, &free)| {
        let lead = (SHARPNESS * (hit.score - candidate.cosine)).exp();
        [all + lead, freed + lead * f32::from(free)]
    })
}

impl FeatureGroup for Geometry {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        Ok(Self(Memo::new(context.target.vectors.len())))
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let mut consensus = vec![0.0; list.vector.len()];
        for Listed { cosine, vector, .. } in &list.candidates {
            add_scaled(&mut consensus, (SHARPNESS / 2.0 * cosine).exp(), vector);
        }
        let consensus = unit(&consensus);
        let free = self.0.of(list, |Listed { row, nearest, .. }| {
            let known = |place: usize| list.context.targets_of.get(&nearest.get(place)?.row);
            std::array::from_fn(|place| known(place).is_none_or(|rows| rows.contains(row)))
        });
        let cases = list.candidates.iter().zip(free).map(|(candidate, free)| Case {
            list,
            candidate,
            consensus: &consensus,
            against: against(candidate, free),
        });
        Feature::values(&columns(), cases)
    }
}

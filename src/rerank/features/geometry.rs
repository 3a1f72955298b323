//! Where a candidate lies: beside the word, the other candidates, and its own other near sources.

use serde_json::Value;

use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List, Listed, SHARPNESS};
use crate::error::Result;
use crate::linalg;
use crate::search::{Hit, add_scaled, dot};

pub(super) struct Geometry;

struct Case<'a> {
    list: &'a List<'a>,
    candidate: &'a Listed,
    /// The direction of all the candidates, with the nearer ones counting for more.
    consensus: &'a [f32],
}

fn columns<'a>() -> [Column<Case<'a>>; 9] {
    [
        Column::compared("cosine", |c| c.candidate.cosine),
        Column::compared("csls", |c| 2.0 * c.candidate.cosine - c.candidate.hubness),
        // The log probability that the candidate translates back to the word.
        Column::compared("rivals", |c| c.against(|_| true)),
        // The same, without the rivals that are known to have another translation.
        Column::compared("free_rivals", |c| {
            let known = |hit: &Hit| c.list.context.targets_of.get(&hit.row);
            c.against(|hit| known(hit).is_none_or(|rows| rows.contains(&c.candidate.row)))
        }),
        Column::compared("consensus", |c| dot(&c.candidate.vector, c.consensus)),
        Column::plain("place", |c| (c.candidate.place as f32).ln_1p()),
        Column::plain("rivals_ahead", |c| {
            let ahead = c.candidate.rivals.iter().filter(|hit| hit.score > c.candidate.cosine);
            (ahead.count() as f32).ln_1p()
        }),
        Column::plain("lead_over_rival", |c| {
            c.candidate.cosine - c.candidate.rivals.first().map_or(0.0, |hit| hit.score)
        }),
        Column::plain("likeness_to_first", |c| {
            dot(&c.candidate.vector, &c.list.candidates[0].vector)
        }),
    ]
}

impl Case<'_> {
    fn against(&self, counts: impl Fn(&Hit) -> bool) -> f32 {
        let Listed { rivals, cosine, .. } = self.candidate;
        let lead = |hit: &Hit| (SHARPNESS * (hit.score - cosine)).exp();
        -rivals.iter().filter(|hit| counts(hit)).map(lead).sum::<f32>().ln_1p()
    }
}

impl FeatureGroup for Geometry {
    fn headings() -> Vec<Heading> {
        Column::headings(&columns())
    }

    fn new(_: &Context, _: Option<&Value>) -> Result<Self> {
        Ok(Self)
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let mut consensus = vec![0.0; list.vector.len()];
        for Listed { cosine, vector, .. } in &list.candidates {
            add_scaled(&mut consensus, (SHARPNESS / 2.0 * cosine).exp(), vector);
        }
        linalg::make_unit(&mut consensus);
        let case = |candidate| Case { list, candidate, consensus: &consensus };
        Column::values(&columns(), list.candidates.iter().map(case))
    }
}

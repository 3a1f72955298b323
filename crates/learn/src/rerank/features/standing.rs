//! How a candidate stands in its list and beside the known pairs, in terms that mean the same for
//! any two languages and any map.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_mapping::RowPair;
use lexmap_search::cosine;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed};

/// A word's density is its mean cosine to this many nearest candidates.
const NEIGHBORS: usize = 10;

pub(super) struct Standing {
    /// The mean cosine of the known pairs.
    typical: f32,
    /// The confidence of each induced pair, if a re-ranker chose them.
    confidence: HashMap<RowPair, f32>,
    /// The surest of those pairs for each target row: its source row and its confidence.
    claims: HashMap<u32, (u32, f32)>,
}

struct Case<'a> {
    standing: &'a Standing,
    list: &'a List<'a>,
    candidate: &'a Listed<'a>,
    /// The cosine to the nearest candidate, and the mean and spread of the nearest few.
    nearest: [f32; 3],
    /// The confidence of the word's own induced pair.
    own: f32,
}

fn columns<'a>() -> [Feature<Case<'a>>; 11] {
    [
        Feature::plain("cosine_over_typical", |c| c.candidate.cosine - c.standing.typical),
        Feature::plain("hubness_over_typical", |c| c.candidate.hubness - c.standing.typical),
        Feature::plain("density_over_typical", |c| c.nearest[1] - c.standing.typical),
        Feature::plain("peak", |c| c.nearest[0] - c.nearest[1]),
        Feature::plain("standard_cosine", |c| {
            ((c.candidate.cosine - c.nearest[1]) / (c.nearest[2] + 0.01)).clamp(-8.0, 8.0)
        }),
        Feature::plain("log_share", |c| (c.candidate.share + 1e-4).ln()),
        Feature::plain("list_size", |c| (c.list.candidates.len().min(40) as f32).ln()),
        Feature::plain("guided", |c| f32::from(!c.standing.confidence.is_empty())),
        Feature::plain("own_confidence", |c| c.own),
        Feature::plain("pair_confidence", |c| c.standing.of(c.list.query.row, c.candidate.row)),
        Feature::plain("claim", |c| match c.standing.claims.get(&c.candidate.row) {
            Some(&(row, confidence)) if Some(row) != c.list.query.row => confidence,
            _ => 0.0,
        }),
    ]
}

impl Standing {
    fn of(&self, source: Option<u32>, target: u32) -> f32 {
        source.and_then(|source| self.confidence.get(&(source, target))).map_or(0.0, |&found| found)
    }
}

impl FeatureGroup for Standing {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(
        FeatureContext { source, target, known, .. }: &FeatureContext,
        _: Option<&Value>,
    ) -> Result<Self> {
        let pairs = known.all();
        let of_pair = |&(x, y): &RowPair| cosine(source.vectors.row(x), target.vectors.row(y));
        let typical = pairs.iter().map(of_pair).sum::<f32>() / pairs.len().max(1) as f32;
        let rated = known.induced.iter().copied().zip(known.confidence.iter().copied());
        let mut claims = HashMap::<u32, (u32, f32)>::new();
        for ((x, y), confidence) in rated.clone() {
            let claim = claims.entry(y).or_insert((x, confidence));
            if confidence > claim.1 {
                *claim = (x, confidence);
            }
        }
        Ok(Self { typical, confidence: rated.collect(), claims })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let cosines = list.candidates.iter().take(NEIGHBORS).map(|candidate| candidate.cosine);
        let count = cosines.len().max(1) as f32;
        let mean = cosines.clone().sum::<f32>() / count;
        let spread = (cosines.clone().map(|c| (c - mean).powi(2)).sum::<f32>() / count).sqrt();
        let nearest = [cosines.fold(-1.0, f32::max), mean, spread];
        let own = list.own_targets().iter().map(|&row| self.of(list.query.row, row));
        let own = own.fold(0.0, f32::max);
        let case = |candidate| Case { standing: self, list, candidate, nearest, own };
        Feature::values(&columns(), list.candidates.iter().map(case))
    }
}

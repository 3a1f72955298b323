//! Where in the target vocabulary a word's translation is to be expected, and whether the
//! vocabulary reaches that far.

use lexmap_core::error::Result;
use ndarray::s;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed};
use crate::space::rarity;

/// The pairs of rarer words are too often cut off by the end of a vocabulary to measure by.
const COMMON_ROWS: u32 = 5000;
/// A candidate's more frequent twin is sought among this many first candidates.
const TWINS: usize = 12;

pub(super) struct Reach {
    /// The median by which a translation's [`rarity`] exceeds its word's.
    offset: f32,
}

struct Case<'a> {
    list: &'a List<'a>,
    candidate: &'a Listed<'a>,
    /// The [`rarity`] that the translation should have.
    expected: f32,
    /// The mean rarity of the candidates, by their shares.
    usual: f32,
    /// Its cosines to the first [`TWINS`] candidates.
    likeness: &'a [f32],
}

fn columns<'a>() -> [Feature<Case<'a>>; 6] {
    [
        Feature::plain("room", |c| {
            (rarity(c.list.context.target.vectors.len() as u32) - c.expected).min(4.0)
        }),
        Feature::plain("rank_over_expected", |c| c.candidate.rarity - c.expected),
        Feature::plain("rank_off_expected", |c| (c.candidate.rarity - c.expected).abs()),
        Feature::plain("rank_over_list", |c| c.candidate.rarity - c.usual),
        Feature::plain("list_over_expected", |c| c.usual - c.expected),
        // A candidate with a more frequent twin is likely to be a variant or a form of it.
        Feature::plain("frequent_twin", |c| {
            let others = c.list.candidates.iter().zip(c.likeness);
            others.filter(|o| o.0.row < c.candidate.row).map(|other| *other.1).fold(0.3, f32::max)
        }),
    ]
}

impl FeatureGroup for Reach {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        let common = context.known.all().into_iter().filter(|pair| pair.0 < COMMON_ROWS);
        let mut offsets: Vec<f32> = common.map(|(x, y)| rarity(y) - rarity(x)).collect();
        offsets.sort_unstable_by(f32::total_cmp);
        Ok(Self { offset: offsets.get(offsets.len() / 2).copied().unwrap_or(0.0) })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let expected = list.rarity() + self.offset;
        let usual = list.candidates.iter().map(|c| c.share * c.rarity).sum();
        let twins = TWINS.min(list.candidates.len());
        let likeness = list.products(list.vectors.slice(s![..twins, ..]));
        let likeness = likeness.chunks(twins.max(1));
        let case = |(candidate, likeness)| Case { list, candidate, expected, usual, likeness };
        Feature::values(&columns(), list.candidates.iter().zip(likeness).map(case))
    }
}

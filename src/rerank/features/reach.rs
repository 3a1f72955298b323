//! Where in the target vocabulary a word's translation is to be expected, and whether the
//! vocabulary reaches that far.

use serde_json::Value;

use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List, Listed};
use crate::error::Result;
use crate::rerank::rarity::rarity;
use crate::search::dot;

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
    candidate: &'a Listed,
    /// The [`rarity`] that the translation should have.
    expected: f32,
    /// The mean rarity of the candidates, by their shares.
    usual: f32,
}

fn columns<'a>() -> [Column<Case<'a>>; 6] {
    [
        Column::plain("room", |c| {
            (rarity(c.list.context.target.vectors.len() as u32) - c.expected).min(4.0)
        }),
        Column::plain("rank_over_expected", |c| rarity(c.candidate.row) - c.expected),
        Column::plain("rank_off_expected", |c| (rarity(c.candidate.row) - c.expected).abs()),
        Column::plain("rank_over_list", |c| rarity(c.candidate.row) - c.usual),
        Column::plain("list_over_expected", |c| c.usual - c.expected),
        // A candidate with a more frequent twin is likely to be a variant or a form of it.
        Column::plain("frequent_twin", |c| {
            let others = c.list.candidates.iter().take(TWINS).filter(|o| o.row < c.candidate.row);
            others.map(|other| dot(&other.vector, &c.candidate.vector)).fold(0.3, f32::max)
        }),
    ]
}

impl FeatureGroup for Reach {
    fn headings() -> Vec<Heading> {
        Column::headings(&columns())
    }

    fn new(context: &Context, _: Option<&Value>) -> Result<Self> {
        let common = context.known.all().into_iter().filter(|pair| pair.0 < COMMON_ROWS);
        let mut offsets: Vec<f32> = common.map(|(x, y)| rarity(y) - rarity(x)).collect();
        offsets.sort_unstable_by(f32::total_cmp);
        Ok(Self { offset: offsets.get(offsets.len() / 2).copied().unwrap_or(0.0) })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let expected = list.rarity() + self.offset;
        let usual = list.candidates.iter().map(|c| c.share * rarity(c.row)).sum();
        let case = |candidate| Case { list, candidate, expected, usual };
        Column::values(&columns(), list.candidates.iter().map(case))
    }
}

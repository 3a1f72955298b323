//! A word and its translation are about equally frequent, and files list frequent words first.

use lexmap_core::error::Result;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List};
use crate::space::rarity;

pub(super) struct Frequency;

/// The [`rarity`] of the word, of the candidate, and of the candidate's nearest other source.
struct Case {
    word: f32,
    candidate: f32,
    rival: f32,
}

fn columns() -> [Feature<Case>; 4] {
    [
        Feature::compared("rank_ratio", |c| c.word - c.candidate),
        Feature::compared("rank_closeness", |c| -(c.candidate - c.word).abs()),
        // How much better the word's frequency suits the candidate than the rival's does.
        Feature::plain("rival_rank", |c| {
            (c.candidate - c.rival).abs() - (c.candidate - c.word).abs()
        }),
        Feature::plain("rank", |c| c.word),
    ]
}

impl FeatureGroup for Frequency {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(_: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        Ok(Self)
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let word = list.rarity();
        let cases = list.candidates.iter().map(|candidate| {
            let rival = candidate.rivals().next().map_or(word, |hit| rarity(hit.row));
            Case { word, candidate: candidate.rarity, rival }
        });
        Feature::values(&columns(), cases)
    }
}

//! A word and its translation are about equally frequent, and files list frequent words first.

use serde_json::Value;

use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List};
use crate::error::Result;
use crate::rerank::rarity::rarity;

pub(super) struct Frequency;

/// The [`rarity`] of the word, of the candidate, and of the candidate's nearest other source.
struct Case {
    word: f32,
    candidate: f32,
    rival: f32,
}

fn columns() -> [Column<Case>; 4] {
    [
        Column::compared("rank_ratio", |c| c.word - c.candidate),
        Column::compared("rank_closeness", |c| -(c.candidate - c.word).abs()),
        // How much better the word's frequency suits the candidate than the rival's does.
        Column::plain("rival_rank", |c| {
            (c.candidate - c.rival).abs() - (c.candidate - c.word).abs()
        }),
        Column::plain("rank", |c| c.word),
    ]
}

impl FeatureGroup for Frequency {
    fn headings() -> Vec<Heading> {
        Column::headings(&columns())
    }

    fn new(_: &Context, _: Option<&Value>) -> Result<Self> {
        Ok(Self)
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let word = list.rarity();
        let cases = list.candidates.iter().map(|candidate| {
            let rival = candidate.rivals().next().map_or(word, |hit| rarity(hit.row));
            Case { word, candidate: candidate.rarity, rival }
        });
        Column::values(&columns(), cases)
    }
}

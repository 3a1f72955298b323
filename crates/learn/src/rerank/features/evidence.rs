//! What one source of outside evidence says about each candidate.

use lexmap_core::error::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List};
use crate::rerank::evidence::{Evidence, Opinion};

/// A model has one of these groups for each source. Its table is the source's number.
pub(super) struct Outside(Evidence);

struct Case {
    opinion: Option<Opinion>,
    /// Stands in for a score that the source does not give.
    neutral: f32,
    /// How many of the candidates have a higher score.
    ahead: usize,
    /// Whether the source has an opinion on any of the candidates.
    covered: bool,
}

fn columns() -> [Feature<Case>; 6] {
    [
        Feature::compared("evidence", |c| c.opinion.map_or(c.neutral, |opinion| opinion.score)),
        Feature::plain("evidence_given", |c| f32::from(c.opinion.is_some())),
        Feature::plain("evidence_on_list", |c| f32::from(c.covered)),
        Feature::plain("evidence_place", |c| c.opinion.map_or(0.0, |_| 1.0 / (1 + c.ahead) as f32)),
        Feature::plain("evidence_forward", |c| c.opinion.map_or(0.0, |opinion| opinion.shares[0])),
        Feature::plain("evidence_backward", |c| c.opinion.map_or(0.0, |opinion| opinion.shares[1])),
    ]
}

impl FeatureGroup for Outside {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, tables: Option<&Value>) -> Result<Self> {
        let number = tables.and_then(|number| usize::deserialize(number).ok());
        let evidence = number.and_then(|number| context.evidence.get(number));
        let missing = || Error::invalid("the model lacks evidence that it was trained with");
        Ok(Self(evidence.ok_or_else(missing)?.clone()))
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let rows: Vec<u32> = list.candidates.iter().map(|candidate| candidate.row).collect();
        let opinions = match list.context.evidence_row(list.query) {
            Some(row) => self.0.opinions(row, &rows),
            None => vec![None; rows.len()],
        };
        let scores: Vec<f32> = opinions.iter().flatten().map(|opinion| opinion.score).collect();
        let neutral = self.0.neutral(&scores);
        let cases = opinions.iter().map(|&opinion| {
            let own = opinion.map_or(0.0, |opinion| opinion.score);
            let ahead = scores.iter().filter(|&&score| score > own).count();
            Case { opinion, neutral, ahead, covered: !scores.is_empty() }
        });
        Feature::values(&columns(), cases)
    }
}

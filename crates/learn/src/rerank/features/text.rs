//! What a translated text says about each candidate.

use std::sync::Arc;

use lexmap_core::error::{Error, Result};
use lexmap_search::{add_scaled, dot, unit};
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List};
use crate::rerank::evidence::Evidence;
use crate::rerank::text_prior::log_odds;
use crate::text::{Support, TextLinks};

pub(super) struct Text(Arc<TextLinks>);

struct Case {
    support: Support,
    /// How often the word occurs, and the candidate.
    counts: [f32; 2],
    /// How surely each of the two is a longer form of another word.
    inflections: [f32; 2],
    /// The cosine to the mean of the word's translations in the text.
    closeness: f32,
}

fn columns() -> [Feature<Case>; 14] {
    [
        Feature::compared("text_odds", |c| log_odds(&c.support, c.counts[0], c.closeness)),
        Feature::compared("text_closeness", |c| c.closeness),
        Feature::plain("text_count", |c| c.counts[0].ln_1p()),
        Feature::plain("text_target_count", |c| c.counts[1].ln_1p()),
        Feature::plain("text_agreed", |c| c.support.agreed.ln_1p()),
        Feature::plain("text_agreement", |c| c.support.agreed / (c.support.either + 0.5)),
        Feature::plain("text_forward", |c| c.support.either / (c.counts[0] + 1.0)),
        Feature::plain("text_backward", |c| c.support.backward.sqrt()),
        Feature::plain("text_relatives", |c| c.support.from_relatives),
        Feature::plain("text_forms", |c| c.support.from_forms / (c.counts[0] + 1.0)),
        Feature::plain("text_repeats", |c| c.support.repeats),
        Feature::plain("text_inflected", |c| c.inflections[0]),
        Feature::plain("text_target_inflected", |c| c.inflections[1]),
        Feature::plain("text_both_inflected", |c| c.inflections[0] * c.inflections[1]),
    ]
}

impl FeatureGroup for Text {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        let missing = || Error::invalid("the model lacks the text that it was trained with");
        Ok(Self(Evidence::text_among(&context.evidence).ok_or_else(missing)?.clone()))
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let (text, row) = (&self.0, list.query.row.unwrap_or(u32::MAX));
        let (supports, targets) = (text.supports(row), &list.context.target.vectors);
        let mut center = vec![0.0; list.vector.len()];
        for support in supports.iter().filter(|support| (support.row as usize) < targets.len()) {
            add_scaled(
                &mut center,
                (support.links * support.backward).powf(0.75),
                &unit(targets.row(support.row)),
            );
        }
        let center = unit(&center);
        let cases = list.candidates.iter().map(|candidate| Case {
            support: supports
                .iter()
                .find(|support| support.row == candidate.row)
                .copied()
                .unwrap_or_default(),
            counts: [text.count(0, row), text.count(1, candidate.row)],
            inflections: [text.inflection(0, row), text.inflection(1, candidate.row)],
            closeness: dot(candidate.vector, &center),
        });
        Feature::values(&columns(), cases)
    }
}

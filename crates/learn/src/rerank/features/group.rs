//! What a group of features has to provide.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Vocabulary;
use ndarray::ArrayView2;
use serde_json::Value;

use super::list::{FeatureContext, List};
use crate::rerank::known::KnownPairs;

/// Features that belong together, and that a model has either all or none of.
pub(super) trait FeatureGroup: Send + Sync {
    /// The columns, in the order of [`Self::values`].
    fn headings() -> Vec<Heading>
    where
        Self: Sized;

    /// What the group learns from the known pairs, to be saved with the model.
    fn tables(_known: &KnownPairs, _vocabularies: [&Vocabulary; 2]) -> Option<Value>
    where
        Self: Sized,
    {
        None
    }

    /// Without saved `tables`, the group learns them now.
    fn new(context: &FeatureContext, tables: Option<&Value>) -> Result<Self>
    where
        Self: Sized;

    /// Work that is quicker for a whole batch of words' vectors than for each alone.
    fn prepare(&mut self, _vectors: ArrayView2<f32>, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// The features of each candidate in turn.
    fn values(&self, list: &List) -> Vec<f32>;
}

#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub name: &'static str,
    /// The feature matters most beside the other candidates', so the network also gets its lead
    /// over the best of them.
    pub compared: bool,
}

/// A feature's name, and how it follows from what the group has worked out about a candidate.
pub(super) struct Feature<C> {
    heading: Heading,
    value: fn(&C) -> f32,
}

impl<C> Feature<C> {
    pub fn compared(name: &'static str, value: fn(&C) -> f32) -> Self {
        Self { heading: Heading { name, compared: true }, value }
    }

    pub fn plain(name: &'static str, value: fn(&C) -> f32) -> Self {
        Self { heading: Heading { name, compared: false }, value }
    }

    pub fn headings(columns: &[Self]) -> Vec<Heading> {
        columns.iter().map(|column| column.heading).collect()
    }

    pub fn values(columns: &[Self], candidates: impl Iterator<Item = C>) -> Vec<f32> {
        let mut values = Vec::with_capacity(columns.len() * candidates.size_hint().0);
        for candidate in candidates {
            values.extend(columns.iter().map(|column| (column.value)(&candidate)));
        }
        values
    }
}

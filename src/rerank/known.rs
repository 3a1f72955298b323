//! The pairs that a re-ranker takes for granted.

use serde::{Deserialize, Serialize};

use crate::mapping::{RowPair, untouched_by};

/// The seeds that a map was fitted on, and its own best matches among the other words.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct KnownPairs {
    pub seeds: Vec<RowPair>,
    pub induced: Vec<RowPair>,
}

impl KnownPairs {
    /// Leaves out the induced pairs that share a word with a seed.
    pub fn new(seeds: &[RowPair], induced: Vec<RowPair>) -> Self {
        Self { induced: untouched_by(seeds, induced), seeds: seeds.to_vec() }
    }

    pub fn all(&self) -> Vec<RowPair> {
        [&self.seeds[..], &self.induced].concat()
    }
}

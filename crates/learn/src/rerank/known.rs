//! The pairs that a re-ranker takes for granted.

use hashbrown::HashSet;
use lexmap_mapping::{RowPair, untouched_by};
use serde::{Deserialize, Serialize};

/// The seeds that a map was fitted on, and its own best matches among the other words.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct KnownPairs {
    pub seeds: Vec<RowPair>,
    pub induced: Vec<RowPair>,
    /// The confidence of each induced pair, if a re-ranker chose them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub confidence: Vec<f32>,
}

impl KnownPairs {
    /// Leaves out the induced pairs that share a word with a seed.
    pub fn new(seeds: &[RowPair], induced: Vec<RowPair>) -> Self {
        Self {
            induced: untouched_by(seeds, induced),
            seeds: seeds.to_vec(),
            confidence: Vec::new(),
        }
    }

    /// Takes induced pairs with their confidence, and leaves out those of the seeds' source words.
    pub fn rated(seeds: &[RowPair], rated: &[(RowPair, f32)]) -> Self {
        let sources: HashSet<u32> = seeds.iter().map(|pair| pair.0).collect();
        let others = rated.iter().filter(|(pair, _)| !sources.contains(&pair.0));
        let (induced, confidence) = others.copied().unzip();
        Self { seeds: seeds.to_vec(), induced, confidence }
    }

    pub fn retain(&mut self, keep: impl Fn(&RowPair) -> bool) {
        let mut kept = self.induced.iter().map(&keep);
        self.confidence.retain(|_| kept.next() == Some(true));
        self.induced.retain(&keep);
        self.seeds.retain(&keep);
    }

    pub fn all(&self) -> Vec<RowPair> {
        [&self.seeds[..], &self.induced].concat()
    }
}

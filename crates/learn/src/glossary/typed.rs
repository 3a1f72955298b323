//! The seeds and the verdicts, as they were typed.

use std::path::Path;
use std::sync::Arc;

use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Glossary {
    pub seeds: Vec<[String; 2]>,
    /// Training pairs that lexmap proposed itself, with the confidence that it gave them then.
    pub unreviewed: Vec<([String; 2], Option<f32>)>,
    /// In the order they were given. Of two on one pair, the later holds.
    pub verdicts: Vec<Verdict>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub words: [String; 2],
    pub accepted: bool,
    /// A saved run has learned from its verdicts, and does not keep where they came from.
    #[serde(skip)]
    pub source: Option<SheetRow>,
}

/// Where a verdict was given.
#[derive(Clone)]
pub struct SheetRow {
    pub path: Arc<Path>,
    pub line: u64,
    /// The pair is the one that the row proposed, and not a correction.
    pub proposed: bool,
    /// Whether the row was drawn at random, if the sheet tells.
    pub random: Option<bool>,
}

impl Glossary {
    /// For a model that keeps its seeds only as rows.
    pub fn of_rows(pairs: &[RowPair], [source, target]: [&Vocabulary; 2]) -> Self {
        let words = |&(x, y): &RowPair| [source.word(x), target.word(y)].map(str::to_owned);
        Self { seeds: pairs.iter().map(words).collect(), ..Self::default() }
    }

    pub fn reversed(mut self) -> Self {
        self.seeds.iter_mut().for_each(|words| words.reverse());
        self.unreviewed.iter_mut().for_each(|(words, _)| words.reverse());
        self.verdicts.iter_mut().for_each(|verdict| verdict.words.reverse());
        self
    }
}

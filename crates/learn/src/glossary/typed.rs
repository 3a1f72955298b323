//! The seeds and the verdicts, as they were typed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use lexmap_core::details::Note;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Glossary {
    pub seeds: Vec<[String; 2]>,
    /// Pairs that a saved model was trained on though nobody had reviewed them, with their confidence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreviewed: Vec<([String; 2], Option<f32>)>,
    /// In the order they were given. Of two on one pair, the later holds.
    pub verdicts: Vec<Verdict>,
    /// The pairs of the seeds' own file that were split off to test on. Only a book has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_out: Vec<[String; 2]>,
    /// The seeds' grammar and comments, and then the reviewers'.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// The fingerprints of the review sheets that the verdicts come from.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub sheets: BTreeSet<String>,
    /// For each side, the seed words whose row only their whole dictionary could show.
    #[serde(default)]
    pub rows: [BTreeMap<String, u32>; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub words: [String; 2],
    pub accepted: bool,
    /// For a correction, the translation that its row proposed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
    /// The source word is no headword, whatever it means.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drops: bool,
    /// An editor wrote these words, so their spelling replaces a seed's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub respells: bool,
    /// A saved run has learned from its verdicts, and does not keep where they came from.
    #[serde(skip)]
    pub source: Option<SheetRow>,
}

impl Verdict {
    /// Whether it only says that its source word is a headword, as a book's row without a translation does.
    pub fn restores(&self) -> bool {
        self.words[1].is_empty() && !self.drops
    }
}

/// Where a verdict was given.
#[derive(Clone)]
pub struct SheetRow {
    pub path: Arc<Path>,
    pub line: u64,
    /// Whether the row was drawn at random.
    pub is_random: bool,
}

impl Glossary {
    /// For a model that keeps its seeds only as rows.
    pub fn of_rows(pairs: &[RowPair], [source, target]: [&Vocabulary; 2]) -> Self {
        let words = |&(x, y): &RowPair| [source.word(x), target.word(y)].map(str::to_owned);
        Self { seeds: pairs.iter().map(words).collect(), ..Self::default() }
    }

    /// The verdicts, less the corrections of a row that has been answered again.
    pub fn standing(verdicts: &[Verdict]) -> impl Iterator<Item = &Verdict> {
        let rows = verdicts.iter().enumerate().filter(|(_, verdict)| verdict.beside.is_none());
        let last: HashMap<[&String; 2], usize> =
            rows.map(|(place, row)| (row.words.each_ref(), place)).collect();
        let stands = move |(place, verdict): &(usize, &Verdict)| {
            let answered =
                verdict.beside.as_ref().and_then(|target| last.get(&[&verdict.words[0], target]));
            answered.is_none_or(|answered| answered < place)
        };
        verdicts.iter().enumerate().filter(stands).map(|(_, verdict)| verdict)
    }

    /// Adds what was said later.
    pub fn extend(&mut self, later: Self) {
        self.verdicts.extend(later.verdicts);
        self.notes.extend(later.notes);
        self.sheets.extend(later.sheets);
    }

    /// What is said of a headword alone has no reverse.
    pub fn reversed(mut self) -> Self {
        self.rows.reverse();
        self.notes.retain(|note| !note.words[1].is_empty());
        for note in &mut self.notes {
            note.words.reverse();
            note.details.reverse();
        }
        self.verdicts = Self::standing(&self.verdicts)
            .filter(|own| !own.words[1].is_empty())
            .map(|own| Verdict { beside: None, drops: false, ..own.clone() })
            .collect();
        self.seeds.iter_mut().chain(&mut self.held_out).for_each(|words| words.reverse());
        self.unreviewed.iter_mut().for_each(|(words, _)| words.reverse());
        self.verdicts.iter_mut().for_each(|verdict| verdict.words.reverse());
        self
    }
}

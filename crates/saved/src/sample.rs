//! The reviewed words as a sample of what the model proposes.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_learn::glossary::{SheetRow, Verdict};
use lexmap_learn::rerank::Recalibration;
use lexmap_learn::space::WordId;

use crate::editor::{Editor, WordEntry};

/// A reviewed word, with the entry that it would have without its verdict.
pub(crate) struct Judged {
    pub word: String,
    pub entry: WordEntry,
    /// The verdict on its first candidate.
    pub accepted: bool,
    /// The inverse of its chance to be drawn. There is none if it was not drawn at random.
    pub weight: Option<f64>,
}

/// The verdicts that were given on one word.
struct Asked<'a> {
    word: &'a str,
    row: &'a SheetRow,
    verdicts: HashMap<WordId, bool>,
}

pub(crate) struct Sample<'a> {
    asked: Vec<Asked<'a>>,
    /// For each sheet's random rows: how many there are, and the row that they were drawn up to.
    draws: Vec<(f64, f64)>,
}

impl<'a> Sample<'a> {
    /// `editor` knows only what the model was trained on. Those words are left out, because the
    /// model is surer and more often right on them than on any others.
    pub fn new(verdicts: &'a [Verdict], editor: &Editor, progress: &dyn Progress) -> Self {
        let [source, target] = &*editor.sides;
        let (mut asked, mut places, mut trained) =
            (Vec::<Asked>::new(), HashMap::new(), HashSet::new());
        for Verdict { words: [word, translation], accepted, source: row } in verdicts {
            let Some(row) = row.as_ref().filter(|row| row.proposed) else { continue };
            let lemma = source.lemma(&source.id(word));
            if editor.known.is_settled(&lemma) || editor.known.is_reviewed(&lemma) {
                trained.insert(lemma);
                continue;
            }
            let place = *places.entry(lemma).or_insert(asked.len());
            if place == asked.len() {
                asked.push(Asked { word, row, verdicts: HashMap::new() });
            }
            asked[place].verdicts.insert(target.id(translation), *accepted);
        }
        if !trained.is_empty() && asked.is_empty() {
            progress.warn(
                "the run was trained on all the reviewed words, so they cannot measure it; draw a new \
                 sample with `lexmap review`",
            );
        }
        let mut sheets = BTreeMap::<&Path, (f64, f64)>::new();
        for asked in asked.iter().filter(|asked| asked.row.random != Some(false)) {
            let first = source.forms(&source.lemma(&source.id(asked.word))).into_iter().min();
            let (count, last) = sheets.entry(&asked.row.path).or_default();
            (*count, *last) = (*count + 1.0, last.max(f64::from(first.unwrap_or(0)) + 1.0));
        }
        // The last word drawn falls a little short of the last that could have been.
        let draws = sheets.into_values().map(|(count, last)| (count, last * (1.0 + 3.0 / count)));
        Self { asked, draws: draws.collect() }
    }

    pub fn words(&self) -> Vec<&'a str> {
        self.asked.iter().map(|asked| asked.word).collect()
    }

    /// The row beyond which no word could have been drawn.
    pub fn reach(&self) -> f64 {
        self.draws.iter().map(|draw| draw.1).fold(0.0, f64::max)
    }

    /// Takes the entries of [`Self::words`], and keeps those whose first candidate was judged.
    pub fn judge(
        &self,
        entries: Vec<WordEntry>,
        editor: &Editor,
        progress: &dyn Progress,
    ) -> Vec<Judged> {
        let (mut judged, mut others, mut unlabelled) = (Vec::new(), 0, 0);
        for (Asked { word, row, verdicts }, entry) in self.asked.iter().zip(entries) {
            let first =
                entry.proposals.first().filter(|_| editor.filter.allows(0, &entry.lemma, word));
            let Some(first) = first else { continue };
            let Some(&accepted) = verdicts.get(&first.id) else {
                others += usize::from(editor.filter.is_open());
                continue;
            };
            // Sheets that were drawn from different ranges overlap on the frequent words.
            let reached =
                self.draws.iter().filter(|draw| f64::from(entry.row.unwrap_or(0)) < draw.1);
            let density: f64 = reached.map(|(count, last)| count / last).sum();
            let weight = (row.random != Some(false)).then(|| density.max(1e-9).recip());
            unlabelled += usize::from(row.random.is_none());
            judged.push(Judged { word: (*word).to_owned(), entry, accepted, weight });
        }
        if 10 * others > self.asked.len() {
            progress.warn(&format!(
                "{others} of {} reviewed words were judged on another translation than this run puts \
                 first, so the rest may flatter it; draw a sample of this run with `lexmap review`",
                self.asked.len()
            ));
        }
        if unlabelled >= Recalibration::LEAST_VERDICTS {
            progress.warn(&format!(
                "{unlabelled} verdicts have no `aim`, and are taken for a random sample; if you chose \
                 those words yourself, add a column `aim` that says learn"
            ));
        }
        judged
    }
}

/// Rests on the random sample if that is large enough, and otherwise on all the verdicts.
pub(crate) fn recalibration(judged: &[Judged]) -> Result<Option<Recalibration>> {
    for random_only in [true, false] {
        let usable = judged.iter().filter(|word| word.weight.is_some() || !random_only);
        let case = |Judged { word, entry, accepted, .. }: &Judged| {
            Some((entry.predictors(word, entry.proposals.first()?)?, *accepted))
        };
        let cases: Vec<_> = usable.filter_map(case).collect();
        if cases.len() >= Recalibration::LEAST_VERDICTS {
            return Recalibration::fit(&cases).map(Some);
        }
    }
    Ok(None)
}

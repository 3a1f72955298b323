//! The reviewed words as a sample of what the model proposes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_dictionary::{EarlierKind, EarlierVerdict};
use lexmap_learn::glossary::{Glossary, SheetRow, Verdict};
use lexmap_learn::rerank::Recalibration;
use lexmap_learn::space::WordId;

use crate::editor::{Editor, WordEntry};

/// A reviewed word, with the entry that it would have without its verdict.
pub(crate) struct Judged {
    pub word: String,
    pub entry: WordEntry,
    /// The verdict on its first candidate.
    pub accepted: bool,
    /// The inverse of its chance to be drawn.
    pub weight: f64,
}

/// The verdicts that were given on one word.
struct Asked<'a> {
    word: &'a str,
    row: &'a SheetRow,
    verdicts: HashMap<WordId, bool>,
}

/// The random rows of one sheet.
struct Draw {
    count: f64,
    /// The rows of the vocabulary that they were drawn from.
    rows: Range<f64>,
}

pub(crate) struct Sample<'a> {
    asked: Vec<Asked<'a>>,
    draws: Vec<Draw>,
    /// What a book must remember of it.
    pub verdicts: Vec<EarlierVerdict>,
}

impl<'a> Sample<'a> {
    /// Takes only rows that were drawn at random, since pairs that somebody picked may be the surest
    /// or the worst. `editor` knows only what the model was trained on. Those words are left out too,
    /// because the model is surer and more often right on them than on any others.
    /// The `carried` ones come from books, and give way to a sheet's own.
    pub fn new(
        verdicts: &'a [Verdict],
        carried: &'a [Verdict],
        editor: &Editor,
        progress: &dyn Progress,
    ) -> Self {
        let [source, target] = &*editor.sides;
        let (mut asked, mut places, mut has_trained) = (Vec::<Asked>::new(), HashMap::new(), false);
        let mut remembered = BTreeMap::new();
        for Verdict { words: [word, translation], accepted, beside, source: row, .. } in
            carried.iter().chain(Glossary::standing(verdicts))
        {
            let Some(row) = row.as_ref().filter(|row| row.is_random) else { continue };
            let lemma = source.lemma(&source.id(word));
            if editor.known.is_settled(&lemma) || editor.known.is_reviewed(&lemma) {
                has_trained |= row.line > 0;
                continue;
            }
            let place = *places.entry(lemma).or_insert(asked.len());
            if place == asked.len() {
                asked.push(Asked { word, row, verdicts: HashMap::new() });
            }
            asked[place].row = if asked[place].row.line > 0 { asked[place].row } else { row };
            // A correction counts only where it is the proposed word again, as `el perro` is `perro`.
            let id = target.id(translation);
            if beside.as_ref().is_none_or(|proposed| target.id(proposed) == id) {
                asked[place].verdicts.insert(id, *accepted);
                let sheet = row.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                remembered.insert(
                    [word, translation],
                    EarlierKind::Sampled { sheet, accepted: *accepted },
                );
            }
        }
        if has_trained && asked.is_empty() {
            progress.warn(
                "the run was trained on all the reviewed words, so they cannot measure it; draw a new \
                 sample with `lexmap review`",
            );
        } else if asked.is_empty()
            && verdicts.iter().filter(|own| !own.respells).count() >= Recalibration::LEAST_VERDICTS
        {
            progress.warn(
                "the verdicts are obeyed, but they measure nothing, since no row has the `aim` measure \
                 that marks a random sample; draw one with `lexmap review`",
            );
        }
        let mut sheets = BTreeMap::<&Path, Vec<u32>>::new();
        for Asked { word, row, .. } in &asked {
            let first = source.forms(&source.lemma(&source.id(word))).into_iter().min();
            sheets.entry(&row.path).or_default().extend(first);
        }
        let draw = |rows: Vec<u32>| {
            let [first, last] = [rows.iter().min()?, rows.iter().max()?].map(|&row| f64::from(row));
            // The words drawn fall a little short of the first and the last that could have been.
            let (count, end) = (rows.len() as f64, last + 1.0);
            let margin = 3.0 * end / count;
            Some(Draw { count, rows: (first - margin).max(0.0)..end + margin })
        };
        let earlier = |(words, kind): ([&String; 2], _)| EarlierVerdict {
            words: words.map(String::clone),
            kind,
        };
        Self {
            asked,
            verdicts: remembered.into_iter().map(earlier).collect(),
            draws: sheets.into_values().filter_map(draw).collect(),
        }
    }

    pub fn words(&self) -> Vec<&'a str> {
        self.asked.iter().map(|asked| asked.word).collect()
    }

    /// The rows outside which no word could have been drawn.
    pub fn reach(&self) -> Range<f64> {
        let rows = || self.draws.iter().map(|draw| &draw.rows);
        rows().map(|rows| rows.start).fold(f64::MAX, f64::min)
            ..rows().map(|rows| rows.end).fold(0.0, f64::max)
    }

    /// Takes the entries of [`Self::words`], and keeps those whose first candidate was judged.
    pub fn judge(
        &self,
        entries: Vec<WordEntry>,
        editor: &Editor,
        progress: &dyn Progress,
    ) -> Vec<Judged> {
        let (mut judged, mut others) = (Vec::new(), 0);
        for (Asked { word, verdicts, .. }, entry) in self.asked.iter().zip(entries) {
            let first =
                entry.proposals.first().filter(|_| editor.filter.allows(0, &entry.lemma, word));
            let Some(first) = first else { continue };
            let Some(&accepted) = verdicts.get(&first.id) else {
                others += usize::from(editor.filter.is_open());
                continue;
            };
            // Sheets that were drawn from different ranges overlap on the frequent words.
            let row = f64::from(entry.row.unwrap_or(0));
            let reached = self.draws.iter().filter(|draw| draw.rows.contains(&row));
            let density: f64 =
                reached.map(|Draw { count, rows }| count / (rows.end - rows.start)).sum();
            let weight = if density > 0.0 { density.recip() } else { 1.0 };
            judged.push(Judged { word: (*word).to_owned(), entry, accepted, weight });
        }
        if 10 * others > self.asked.len() {
            progress.warn(&format!(
                "{others} of {} reviewed words were judged on another translation than this run puts \
                 first, so the rest may flatter it; draw a sample of this run with `lexmap review`",
                self.asked.len()
            ));
        }
        judged
    }
}

/// There is none if the verdicts are too few.
pub(crate) fn recalibration(judged: &[Judged]) -> Result<Option<Recalibration>> {
    let case = |Judged { word, entry, accepted, .. }: &Judged| {
        Some((entry.predictors(word, entry.proposals.first()?)?, *accepted))
    };
    let cases: Vec<_> = judged.iter().filter_map(case).collect();
    (cases.len() >= Recalibration::LEAST_VERDICTS).then(|| Recalibration::fit(&cases)).transpose()
}

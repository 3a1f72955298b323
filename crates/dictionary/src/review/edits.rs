//! What an editor has done to a book, from its rows and what they remember.

use std::collections::BTreeSet;

use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::answer::Answer;
use super::neighbors::{self, headword};
use super::row::{Provenance, ReviewedRow};
use crate::guid::entry_guid;
use crate::memory::{
    EarlierKind, EarlierVerdict, Memory, Trace, TraceKind, as_cell, emptied, marks,
};

/// A book with fewer rows may lose most of them and still be whole.
const SMALL_BOOK: usize = 20;

/// What the cells of one sheet remember.
#[derive(Default)]
pub(crate) struct Remembered {
    /// Each book that the rows come from, with the number of rows that it had.
    books: HashMap<String, usize>,
    pub languages: Option<[String; 2]>,
    all: BTreeSet<Trace>,
    /// For each row of the sheet, its own record.
    own: Vec<Option<Trace>>,
}

impl Remembered {
    pub fn add(&mut self, cell: &str) {
        let memory = Memory::of_cell(cell);
        self.own.push(memory.as_ref().map(|memory| memory.records[0].clone()));
        if let Some(Memory { book, rows, languages, records }) = memory {
            self.books.insert(book, rows);
            self.languages = Some(languages);
            self.all.extend(records);
        }
    }

    pub fn is_book(&self) -> bool {
        !self.books.is_empty()
    }

    /// The records of rows that were in the book, which the sheet may have lost.
    fn rows(&self) -> impl Iterator<Item = &Trace> {
        self.all.iter().filter(|record| record.kind < TraceKind::Rejected)
    }

    pub fn history(&self) -> impl Iterator<Item = EarlierVerdict> {
        self.all.iter().filter(|record| record.kind > TraceKind::Dropped).map(|record| {
            let name = record.marks.clone();
            let kind = match record.kind {
                TraceKind::Sheet => EarlierKind::Sheet { fingerprint: name },
                kind => {
                    EarlierKind::Sampled { sheet: name, accepted: kind == TraceKind::SampledYes }
                }
            };
            EarlierVerdict { words: record.words.clone(), kind }
        })
    }

    /// Whether the two are different parts of one book, as when two editors share the work.
    pub fn complements(&self, other: &Self) -> bool {
        let own: HashSet<&Trace> = self.own.iter().flatten().collect();
        other.books.keys().any(|book| self.books.contains_key(book))
            && !other.own.iter().flatten().any(|record| own.contains(record))
    }

    /// Marks the `rows` that are new or changed. `columns` says which details the sheet still has.
    pub fn find_edits(&self, rows: &mut [ReviewedRow], columns: [bool; 7]) {
        let mut originals = HashMap::<&[String; 2], Vec<&Trace>>::new();
        self.rows().for_each(|record| originals.entry(&record.words).or_default().push(record));
        // Some programs save accents apart from their letters, which is no edit.
        for row in rows.iter_mut().filter(|row| !originals.contains_key(&row.cells())) {
            let composed = row.cells().map(|word| word.nfc().collect::<String>());
            if originals.contains_key(&composed) {
                [row.source, row.target] = composed;
            }
        }
        neighbors::narrow_rejections(rows);
        let headwords: HashSet<String> = rows.iter().map(|row| as_cell(&row.source)).collect();
        let mut times = HashMap::<[String; 2], usize>::new();
        rows.iter().for_each(|row| *times.entry(row.cells()).or_default() += 1);
        let shown = |marks: &str| {
            Vec::from_iter(
                columns
                    .iter()
                    .zip(marks.split(',').chain([""; 7]))
                    .filter(|cell| *cell.0)
                    .map(|cell| cell.1.to_owned()),
            )
        };
        for (row, own) in rows.iter_mut().zip(&self.own) {
            // A row is known by its words, so a column that was sorted alone does no harm.
            let Some(records) = originals.get(&row.cells()) else {
                row.provenance = Provenance::Edited;
                row.is_noted = true;
                // A no beside a translation that was typed over is meant for the old one.
                let is_retyped = own.as_ref().is_some_and(|own| {
                    own.words[0] == as_cell(&row.source) && !own.words[1].is_empty()
                });
                let is_corrected =
                    is_retyped && row.answer == Answer::No && row.corrections.is_empty();
                if (row.answer == Answer::Unreviewed || is_corrected) && !row.target.is_empty() {
                    row.answer = Answer::Yes;
                }
                // A renamed entry stays the same entry for the programs that have imported it.
                if let Some(own) = own {
                    let is_same = own.words[0] == as_cell(&row.source);
                    let is_renamed = !headwords.contains(&own.words[0]);
                    forget_genders(row, own);
                    if is_renamed && own.guid.is_empty() {
                        row.details.guid = entry_guid(&own.words[0]).to_string();
                    } else if is_renamed || is_same {
                        row.details.guid.clone_from(&own.guid);
                    }
                }
                continue;
            };
            row.details.emptied = emptied(&row.details, records, columns);
            let now = shown(&marks(&row.details));
            let is_as_written = records.iter().any(|record| shown(&record.marks) == now)
                && records.len() == times[&row.cells()];
            row.details.guid.clone_from(&records[0].guid);
            row.is_noted = !is_as_written || records.iter().any(|record| record.is_noted);
            row.origin = ["induced", "seed", "review"][records[0].kind as usize];
            if is_as_written && row.answer == Answer::Unreviewed && row.corrections.is_empty() {
                row.provenance = Provenance::Carried;
            }
            if records[0].kind == TraceKind::Reviewed && row.answer == Answer::Unreviewed {
                row.answer = Answer::Yes;
            }
        }
        neighbors::keep_ids_apart(rows, &originals.keys().map(|words| &words[0]).collect());
        neighbors::narrow_drops(rows);
        neighbors::keep_only_comments(rows);
        neighbors::join_senses(rows);
        neighbors::pin_guesses(rows);
    }

    /// Whether most of the book is here or in the `others`. If not, the rows are an excerpt, and those
    /// that are missing were never seen.
    pub fn is_whole(&self, others: &[&Self]) -> bool {
        let present: HashSet<&Trace> =
            others.iter().chain([&self]).flat_map(|sheet| sheet.own.iter().flatten()).collect();
        let written: usize = self.books.values().sum();
        written < SMALL_BOOK || 2 * present.len() >= written
    }

    /// Rows that reject or drop what is gone: in earlier rounds, or from these `rows` and the `others`.
    pub fn removals(&self, rows: &[ReviewedRow], others: &[&Self]) -> Vec<ReviewedRow> {
        let elsewhere = || {
            others
                .iter()
                .flat_map(|sheet| sheet.own.iter().flatten())
                .map(|record| record.words.clone())
        };
        let pairs: HashSet<[String; 2]> =
            rows.iter().map(ReviewedRow::cells).chain(elsewhere()).collect();
        let headwords: HashSet<String> = pairs.iter().map(|pair| headword(&pair[0])).collect();
        let own: HashSet<&Trace> = self.own.iter().flatten().collect();
        let is_whole = self.is_whole(others);
        let removal = |record: &Trace| {
            let is_earlier = record.kind >= TraceKind::Rejected;
            let is_gone = !headwords.contains(&headword(&record.words[0]));
            let answer = match record.kind {
                _ if pairs.contains(&record.words)
                    || !(is_earlier || is_whole || own.contains(record)) =>
                {
                    return None;
                }
                TraceKind::Rejected => Answer::No,
                // A row that brings the headword back comes later, and so holds.
                TraceKind::Dropped => Answer::Drop,
                _ if is_gone => Answer::Drop,
                _ => Answer::No,
            };
            let ([source, target], provenance) = (
                record.words.clone(),
                if is_earlier { Provenance::Carried } else { Provenance::Edited },
            );
            // A blank that a person wrote must be taken back, or an earlier round would restore it.
            let is_noted = target.is_empty() && (is_earlier || record.is_noted);
            Some(ReviewedRow { source, target, answer, provenance, is_noted, ..Default::default() })
        };
        self.all
            .iter()
            .filter(|record| record.kind <= TraceKind::Dropped)
            .filter_map(removal)
            .collect()
    }
}

/// A gender that lexmap has found goes with the word that is typed over.
fn forget_genders(row: &mut ReviewedRow, record: &Trace) {
    let (now, words) = (marks(&row.details), row.cells());
    let genders = [(1, &mut row.details.gender), (3, &mut row.details.target_gender)];
    for (side, (column, gender)) in genders.into_iter().enumerate() {
        let is_as_found = now.split(',').nth(column) == record.marks.split(',').nth(column);
        if is_as_found && !record.is_noted && words[side] != record.words[side] {
            gender.clear();
        }
    }
}

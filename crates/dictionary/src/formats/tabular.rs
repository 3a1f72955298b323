//! From a table to distinct pairs of words.

use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};
use lexmap_core::details::{Details, Effect, Note};
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::{MAX_TABLE_BYTES, MAX_TABLE_LINES};
use lexmap_core::memory::has_room;
use lexmap_core::origin::{Repairs, quoted};

use crate::pairs::WordPair;
use crate::review::answer::{Answer, corrections_in};
use crate::table::details::DetailColumns;
use crate::table::jsonl::NEXT_ITEM;
use crate::table::layout::Layout;
use crate::table::records::Table;
use crate::table::row::{CellKind, Row, is_number, number};
use crate::table::{delimited, header, separator};
use crate::{Dictionary, TableOptions};

/// The memory that a pair takes until it is matched to vectors, beside its text.
const BYTES_PER_PAIR: usize = 350;

/// Keeps each pair once. A workbook or a termbase can give far more text than its file holds, so
/// the limits are applied here again.
#[derive(Default)]
pub(crate) struct Distinct {
    pub pairs: Vec<WordPair>,
    /// Those of them that were only ever offered as a program's guesses.
    guesses: HashSet<WordPair>,
    notes: Vec<Note>,
    figures: HashMap<WordPair, (&'static str, Option<f32>)>,
    places: HashTable<usize>,
    hasher: DefaultHashBuilder,
    offered: usize,
    bytes: usize,
    /// How much memory is known to be there.
    room: usize,
}

impl Distinct {
    /// As [`Self::add`], for a pair that may be a guess. It is known if any of its rows says so.
    pub fn offer(
        &mut self,
        words: [&str; 2],
        is_guess: bool,
        path: &Path,
        repairs: &mut Repairs,
    ) -> Result<()> {
        let (before, pair) = (self.pairs.len(), || words.map(str::to_owned).into());
        self.add(words, path, repairs)?;
        if is_guess && self.pairs.len() > before {
            self.guesses.insert(pair());
        } else if !is_guess && !self.guesses.is_empty() {
            self.guesses.remove(&pair());
        }
        Ok(())
    }

    pub fn note(&mut self, words: [&str; 2], details: &Details) {
        if !details.is_empty() || words[1].is_empty() {
            self.bytes += details.cells().iter().map(String::len).sum::<usize>();
            self.notes.push(Note {
                words: words.map(str::to_owned),
                details: details.clone(),
                effect: Effect::Adds,
            });
        }
    }

    pub fn describe(&mut self, words: [&str; 2], origin: &str, confidence: Option<f32>) {
        let origin = ["review", "induced"].into_iter().find(|known| *known == origin);
        self.figures
            .extend(origin.map(|origin| (words.map(str::to_owned).into(), (origin, confidence))));
    }

    pub fn into_dictionary(self) -> Dictionary {
        let Self { pairs, guesses, notes, figures, .. } = self;
        Dictionary { pairs, guesses, notes, figures, ..Dictionary::default() }
    }

    pub fn add(&mut self, words: [&str; 2], path: &Path, repairs: &mut Repairs) -> Result<()> {
        let pair_at = |&place: &usize| [self.pairs[place].0.as_str(), &self.pairs[place].1];
        let entry = self.places.entry(
            self.hasher.hash_one(words),
            |place| pair_at(place) == words,
            |place| self.hasher.hash_one(pair_at(place)),
        );
        if let Entry::Vacant(place) = entry {
            place.insert(self.pairs.len());
            self.pairs.push(words.map(str::to_owned).into());
            self.bytes += words[0].len() + words[1].len();
        } else {
            repairs.note("repeated pairs, counted once", || quoted(&words.join(" ")));
        }
        self.offered += 1;
        if self.offered > MAX_TABLE_LINES + 1 || self.bytes as u64 > MAX_TABLE_BYTES {
            let message = format!(
                "it gives more than {MAX_TABLE_LINES} pairs or {MAX_TABLE_BYTES} bytes of words, \
                 which is the limit; give a smaller dictionary"
            );
            return Err(Error::in_file(path, message));
        }
        let needed = 2 * self.bytes + self.pairs.len() * BYTES_PER_PAIR;
        if needed > self.room {
            self.room = needed + needed / 4;
            if !has_room(self.room) {
                let message = "out of memory for this many lines; give a smaller dictionary";
                return Err(Error::in_file(path, message));
            }
        }
        Ok(())
    }
}

pub(crate) fn read(
    table: &mut Table,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<Dictionary> {
    let columns = match &options.columns {
        Some([source, target]) if !table.layout.top.is_empty() => {
            let locate = |column| table.column(column, "dictionary.columns");
            [locate(source)?, locate(target)?]
        }
        _ => table.word_columns()?,
    };
    ensure!(columns[0] != columns[1], "`dictionary.columns` must name two different columns");
    if table.format() == delimited::SPACED && options.columns.is_none() {
        check_spaced(&table.layout, columns, path, repairs)?;
    }

    let (mut pairs, mut tagged) = (Distinct::default(), Distinct::default());
    let [confidence, cosine, origin, verdict, correction, rank] =
        ["confidence", "cosine", "origin", "verdict", "correction", "rank"]
            .map(|name| table.named(name));
    if verdict.is_none() && is_sheet(&table.layout) {
        let message = "this is a review sheet whose columns have been renamed; call the first four \
                       `source`, `target`, `verdict` and `correction` again";
        return Err(Error::at_line(path, 1, message));
    }
    let marks = ["correct", "ok", "accepted", "valid"].map(|name| table.named(name));
    let cosine = cosine.filter(|_| confidence.is_some());
    let verdict = verdict.filter(|verdict| !columns.contains(verdict));
    let correction = correction.filter(|_| verdict.is_some());
    let score = rank.or(table.score_column(columns));
    let is_ranked = rank.is_some() || (score.is_some() && score == table.named_score());
    let [source, target] = columns.map(Some);
    let wanted = [source, target, confidence, cosine, origin, verdict, correction, score];
    let name = |column| table.layout.header.as_ref().map_or("", |row| row.cell(column));
    let details = DetailColumns::new(&Vec::from_iter((0..table.layout.width()).map(name)), columns);
    let (mut scores, mut dropped) = (Vec::new(), HashSet::new());
    table.read(wanted, repairs, |record, repairs| {
        let [source, target, confidence, cosine, origin, answer, correction, figure] = record.cells;
        if record.commented {
            let is_pair = !source.is_empty() && !target.is_empty();
            return if is_pair {
                tagged.add([source, target], path, &mut Repairs::default())
            } else {
                Ok(())
            };
        }
        let answer = verdict.map(|_| Answer::in_row(answer, [target, correction], record.line));
        let answer =
            answer.transpose().map_err(|fault| Error::at_line(path, record.line, fault))?;
        let is_vouched = answer == Some(Answer::Yes) || ["seed", "review"].contains(&origin);
        let is_proposed = origin == "induced"
            || number(confidence).is_some_and(|share| (0.0..1.0).contains(&share))
            || is_number(cosine)
            || answer == Some(Answer::Unreviewed)
            || marks
                .iter()
                .flatten()
                .any(|&mark| Answer::of(record.cell(mark)) == Some(Answer::No));
        let mut targets: Vec<_> =
            target.split(NEXT_ITEM).map(|word| (word, is_proposed && !is_vouched)).collect();
        dropped.extend((answer == Some(Answer::Drop)).then(|| source.to_owned()));
        if matches!(answer, Some(Answer::No | Answer::Drop)) {
            let kind = "pairs with the verdict no, skipped (`dictionary.reviews` learns from them)";
            repairs.note(kind, || record.shown());
            targets.clear();
        }
        targets.extend(corrections_in(correction).into_iter().map(|word| (word, false)));
        let said = details.read(|column| record.cell(column));
        for source in source.split(NEXT_ITEM) {
            for &(target, is_guess) in &targets {
                if source.is_empty() || (target.is_empty() && !options.keeps_all) {
                    repairs.note("lines without both words, skipped", || record.shown());
                    continue;
                }
                if !target.is_empty() {
                    pairs.offer([source, target], is_guess, path, repairs)?;
                }
                if !target.is_empty() || targets.len() == 1 {
                    pairs.note([source, target], &said);
                }
                if options.keeps_all {
                    let confidence = number(confidence).map(|share| share as f32);
                    pairs.describe(
                        [source, target],
                        if is_guess { "induced" } else { origin },
                        confidence,
                    );
                }
            }
        }
        if score.is_some() {
            let figure = number(figure).map(|figure| if rank.is_some() { -figure } else { figure });
            scores.resize(pairs.pairs.len(), figure.map_or(f32::MIN, |figure| figure as f32));
        }
        Ok(())
    })?;
    let (mut dictionary, mut tagged) = (pairs.into_dictionary(), tagged.pairs);
    dictionary.pairs.retain(|pair| !dropped.contains(&pair.0));
    if dictionary.pairs.is_empty() {
        dictionary.pairs = tagged.extract_if(.., |pair| pair.1.starts_with('#')).collect();
    }
    let is_ranked = is_ranked && scores.len() == dictionary.pairs.len();
    // A whole number before the words is a line's number.
    let are_whole = scores.iter().all(|score| score.fract() == 0.0);
    if !is_ranked && are_whole && score.is_some_and(|column| column < columns[1]) {
        scores.clear();
    }
    let guessed = table.layout.header.as_ref().filter(|row| {
        let words = columns.map(|column| row.cell(column));
        options.header.is_none() && row.line > 0 && row.filled() == 2 && header::may_be_pair(words)
    });
    let doubtful_header =
        guessed.map(|row| columns.map(|column| row.cell(column).to_owned()).into());
    Ok(Dictionary {
        scores,
        is_ranked,
        tagged,
        doubtful_header,
        columns: Some(columns),
        ..dictionary
    })
}

/// Whether the fifth column has the aims of a review sheet, whatever the header says.
fn is_sheet(layout: &Layout) -> bool {
    let has_aim = |row: &Row| ["measure", "gaps", "proof", "learn"].contains(&row.cell(4));
    layout.top.len() > 1 && layout.top.iter().skip(1).all(has_aim)
}

/// Three words between spaces may be three columns, or a phrase and its translation. They are
/// taken for columns only if a header says so, or if the further ones hold numbers or a few tags.
fn check_spaced(
    layout: &Layout,
    words: [usize; 2],
    path: &Path,
    repairs: &mut Repairs,
) -> Result<()> {
    let rows: Vec<_> = layout.body().filter(|row| row.kind == CellKind::Data).collect();
    for column in words[1] + 1..layout.width() {
        let is_word =
            |cell: &&str| !cell.is_empty() && !is_number(cell) && !separator::is_punctuation(cell);
        let cells: Vec<&str> = rows.iter().map(|row| row.cell(column)).filter(is_word).collect();
        let named = layout.header.as_ref().is_some_and(|row| !row.cell(column).is_empty());
        if named || 2 * cells.len() <= rows.len() {
            continue;
        }
        let Some(example) = rows.iter().find(|row| is_word(&row.cell(column))) else { continue };
        let [source, target] = words.map(|column| column + 1);
        let setting = format!("`dictionary.columns: [{source}, {target}]`");
        if 3 * cells.iter().collect::<HashSet<_>>().len() > cells.len() {
            let message = format!(
                "most lines have more than two words, as in {}, and nothing shows where a phrase \
                 ends; put a tab between a word and its translation or, if these are columns, set \
                 {setting}",
                example.quoted()
            );
            return Err(Error::at_line(path, example.line, message));
        }
        let kind = format!("lines with a third word, taken for a tag (confirm with {setting})");
        repairs.note_many(&kind, cells.len(), || example.shown());
        break;
    }
    Ok(())
}

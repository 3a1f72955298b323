//! From a table to distinct pairs of words.

use std::hash::BuildHasher;
use std::path::Path;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::{MAX_TABLE_BYTES, MAX_TABLE_LINES};
use lexmap_core::memory::has_room;
use lexmap_core::origin::{Repairs, quoted};

use crate::pairs::WordPair;
use crate::review::answer::Answer;
use crate::table::layout::Layout;
use crate::table::records::Table;
use crate::table::row::{CellKind, is_number};
use crate::table::{delimited, header, separator};
use crate::{Dictionary, TableOptions};

/// The memory that a pair takes until it is matched to vectors, beside its text.
const BYTES_PER_PAIR: usize = 350;

/// Keeps each pair once. A workbook or a termbase can give far more text than its file holds, so
/// the limits are applied here again.
#[derive(Default)]
pub(crate) struct Distinct {
    pub pairs: Vec<WordPair>,
    places: HashTable<usize>,
    hasher: DefaultHashBuilder,
    offered: usize,
    bytes: usize,
    /// How much memory is known to be there.
    room: usize,
}

impl Distinct {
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
        _ => table.layout.word_columns(),
    };
    ensure!(columns[0] != columns[1], "`dictionary.columns` must name two different columns");
    if table.format() == delimited::SPACED && options.columns.is_none() {
        check_spaced(&table.layout, columns, path, repairs)?;
    }

    let (mut pairs, mut tagged) = (Distinct::default(), Distinct::default());
    let [confidence, cosine, origin, verdict] =
        ["confidence", "cosine", "origin", "verdict"].map(|name| table.named(name));
    let cosine = cosine.filter(|_| confidence.is_some());
    let verdict = verdict.filter(|_| table.named("target").is_some());
    let wanted = [Some(columns[0]), Some(columns[1]), confidence, cosine, origin, verdict];
    let mut unreviewed = HashMap::new();
    table.read(wanted, repairs, |record, repairs| {
        let [source, target, confidence, cosine, origin, answer] = record.cells;
        let words = [source, target];
        let answer = verdict.and_then(|_| Answer::of(answer));
        if answer == Some(Answer::No) {
            let kind = "pairs with the verdict no, skipped (`dictionary.reviews` learns from them)";
            repairs.note(kind, || record.shown());
            return Ok(());
        }
        let confidence =
            confidence.replacen(',', ".", 1).parse().ok().filter(|c| (0.0..=1.0).contains(c));
        let proposed =
            confidence.is_some() || is_number(cosine) || answer == Some(Answer::Unreviewed);
        let vouched = answer == Some(Answer::Yes) || ["seed", "review"].contains(&origin);
        match (words.contains(&""), record.commented) {
            (false, false) => {
                let before = pairs.pairs.len();
                pairs.add(words, path, repairs)?;
                let pair = || (source.to_owned(), target.to_owned());
                if proposed && !vouched && pairs.pairs.len() > before {
                    unreviewed.insert(pair(), confidence);
                } else if (vouched || !proposed) && !unreviewed.is_empty() {
                    unreviewed.remove(&pair());
                }
            }
            (false, true) => tagged.add(words, path, &mut Repairs::default())?,
            (true, false) => repairs.note("lines without both words, skipped", || record.shown()),
            (true, true) => {}
        }
        Ok(())
    })?;
    let (mut pairs, mut tagged) = (pairs.pairs, tagged.pairs);
    if pairs.is_empty() {
        pairs = tagged.extract_if(.., |pair| pair.1.starts_with('#')).collect();
    }
    let guessed = table.layout.header.as_ref().filter(|row| {
        let words = columns.map(|column| row.cell(column));
        options.header.is_none() && row.line > 0 && row.filled() == 2 && header::may_be_pair(words)
    });
    let doubtful_header =
        guessed.map(|row| columns.map(|column| row.cell(column).to_owned()).into());
    Ok(Dictionary {
        pairs,
        unreviewed,
        tagged,
        doubtful_header,
        columns: Some(columns),
        ..Dictionary::default()
    })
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

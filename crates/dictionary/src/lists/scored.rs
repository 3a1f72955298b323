//! Tables of word pairs with a score each, such as a word aligner writes.

use std::path::Path;

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;

use crate::table::file::TableFile;
use crate::table::numbers::{self, is_numeric};
use crate::table::options::TableOptions;
use crate::table::records::Table;

const SCORE_NAMES: [&str; 7] =
    ["score", "probability", "prob", "confidence", "weight", "count", "cosine"];

pub struct ScoredTable {
    pub pairs: Vec<([String; 2], f32)>,
    pub origin: Origin,
}

impl ScoredTable {
    /// Without a column of scores, a word's earlier translations are taken for the better ones.
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let (options, mut repairs, mut advice) =
            (TableOptions::default(), Repairs::default(), Vec::new());
        let file = TableFile::open(path, &options, &mut repairs)?;
        let mut table = file.table(&options, &mut advice)?;
        let words = table.layout.word_columns();
        let scores = score_column(&table, words);
        let mut rows = Vec::new();
        table.read([Some(words[0]), Some(words[1]), scores], &mut repairs, |record, repairs| {
            match record.cells {
                _ if record.commented => {}
                ["", ..] | [_, "", _] => {
                    repairs.note("lines without both words, skipped", || record.shown());
                }
                cells => rows.push((record.line, cells.map(str::to_owned))),
            }
            Ok(())
        })?;
        let read = numbers::reader(rows.iter().map(|row| row.1[2].as_str()));
        let (mut pairs, mut listed) = (Vec::new(), HashMap::<String, f32>::new());
        for (line, [source, target, score]) in rows {
            let mut by_place = || {
                let count = listed.entry_ref(&source).or_default();
                *count += 1.0;
                Some(count.recip())
            };
            let score = if scores.is_some() { read(&score).map(|n| n as f32) } else { by_place() };
            match score.filter(|score| score.is_finite()) {
                Some(score) => pairs.push(([source, target], score)),
                None => repairs.note("lines without a score, skipped", || format!("line {line}")),
            }
        }
        if pairs.is_empty() {
            let message = "no word pairs were found; put a word, its translation and a score on \
                           each line, with tabs between them";
            return Err(Error::in_file(file.path(), message));
        }
        let format = table.format();
        drop(table);
        Ok(Self { pairs, origin: file.finish(format, repairs, &advice, progress)? })
    }
}

/// The column that the header calls a score, or else the first other one that holds numbers.
fn score_column(table: &Table, words: [usize; 2]) -> Option<usize> {
    let layout = &table.layout;
    let numeric = |&column: &usize| {
        let numbers = layout.body().filter(|row| is_numeric(row.cell(column))).count();
        let is_rank = ["rank", "id"].iter().any(|name| table.named(name) == Some(column));
        !words.contains(&column) && !is_rank && 2 * numbers > layout.body().count()
    };
    let named = SCORE_NAMES.iter().filter_map(|name| table.named(name));
    // A number before the words is more often a line's number than a score.
    named.chain(words[1]..layout.width()).chain(0..words[1]).find(numeric)
}

//! Tables of word pairs with a score each, such as a word aligner writes.

use std::path::Path;

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;

use crate::table::file::TableFile;
use crate::table::numbers;
use crate::table::options::TableOptions;
use crate::table::row::number;

/// Hands over each pair as it is read, since such a table may have millions. Without a column of
/// scores, a word's earlier translations are taken for the better ones.
pub fn read_scored(
    path: &Path,
    visit: &mut dyn FnMut([&str; 2], f32),
    progress: &dyn Progress,
) -> Result<Origin> {
    let (options, mut repairs, mut advice) =
        (TableOptions::default(), Repairs::default(), Vec::new());
    let file = TableFile::open(path, &options, &mut repairs)?;
    let mut table = file.table(&options, &mut advice)?;
    let words = table.word_columns()?;
    let scores = table.score_column(words);
    let read = numbers::reader(table.layout.body().filter_map(|row| Some(row.cell(scores?))));
    let (mut listed, mut is_empty) = (HashMap::<String, f32>::new(), true);
    table.read([Some(words[0]), Some(words[1]), scores], &mut repairs, |record, repairs| {
        let [source, target, score] = record.cells;
        if record.commented {
            return Ok(());
        }
        if source.is_empty() || target.is_empty() {
            repairs.note("lines without both words, skipped", || record.shown());
            return Ok(());
        }
        let score = match scores {
            Some(_) => read(score).or_else(|| number(score)).map(|score| score as f32),
            None => {
                let count = listed.entry_ref(source).or_default();
                *count += 1.0;
                Some(count.recip())
            }
        };
        match score.filter(|score| score.is_finite()) {
            Some(score) => {
                is_empty = false;
                visit([source, target], score);
            }
            None => {
                repairs.note("lines without a score, skipped", || format!("line {}", record.line))
            }
        }
        Ok(())
    })?;
    if is_empty {
        let message = "no word pairs were found; put a word, its translation and a score on each \
                       line, with tabs between them";
        return Err(Error::in_file(file.path(), message));
    }
    let format = table.format();
    drop(table);
    file.finish(format, repairs, &advice, progress)
}

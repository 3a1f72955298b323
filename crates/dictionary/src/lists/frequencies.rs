//! Lists of words with their counts, for vectors whose file is not in order of frequency.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{Match, Vocabulary};

use crate::table::file::TableFile;
use crate::table::numbers::{self, is_numeric};
use crate::table::options::TableOptions;
use crate::table::row::number;

pub struct FrequencyList {
    counts: Vec<(String, f64)>,
    pub origin: Origin,
}

impl FrequencyList {
    /// Reads a word and its count from each row, in either order. Words alone, or words with their
    /// ranks, are taken to come most frequent first.
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let options = TableOptions { header: Some(false), ..TableOptions::default() };
        let (mut repairs, mut advice) = (Repairs::default(), Vec::new());
        let file = TableFile::open(path, &options, &mut repairs)?;
        let mut table = file.table(&options, &mut advice)?;
        let layout = &table.layout;
        let cells = |column| layout.body().map(move |row| row.cell(column));
        let (numeric, textual): (Vec<usize>, Vec<usize>) =
            (0..layout.width()).partition(|&column| {
                2 * cells(column).filter(|cell| is_numeric(cell)).count() > layout.body().count()
            });
        let is_rank = |column| {
            let numbers: Vec<f64> = cells(column).filter_map(number).collect();
            numbers.windows(2).all(|two| two[1] == two[0] + 1.0)
        };
        let counts_at = numeric.into_iter().find(|&column| !is_rank(column));
        let (words_at, mut rows) = (textual.first().copied().unwrap_or(0), Vec::new());
        table.every_row(&mut |line, cells| {
            let cell = |column: usize| cells.get(column).copied().unwrap_or("").to_owned();
            rows.push((line, cell(words_at), counts_at.map(cell)));
            Ok(())
        })?;
        let read = numbers::reader(rows.iter().filter_map(|row| row.2.as_deref()));
        let mut counts = Vec::new();
        for (place, (line, word, count)) in rows.into_iter().enumerate() {
            match count.map_or(Some(1.0 / (place + 1) as f64), |count| read(&count)) {
                _ if word.is_empty() => {}
                Some(count) => counts.push((word, count)),
                // A header or a comment has no count.
                None if place == 0 || word.starts_with('#') => {}
                None => repairs.note("lines without a count, skipped", || format!("line {line}")),
            }
        }
        if counts.is_empty() {
            let message = "no counts were found; put a word, a tab and its count on each line";
            return Err(Error::in_file(file.path(), message));
        }
        let format = table.format();
        drop(table);
        Ok(Self { counts, origin: file.finish(format, repairs, &advice, progress)? })
    }

    /// Every row, the most frequent first, and how many of them the list has. The others follow in
    /// their own order.
    pub fn order(&self, vocabulary: &Vocabulary, matching: Match) -> (Vec<u32>, usize) {
        let mut totals: Vec<Option<f64>> = vec![None; vocabulary.len()];
        for (word, count) in &self.counts {
            let Some(row) = vocabulary.find(word, matching) else { continue };
            // Several spellings of a word add up. Counts below zero are logarithms, which do not.
            let total = &mut totals[row as usize];
            *total = Some(total.map_or(*count, |total| (total + count).max(total.max(*count))));
        }
        let mut rows: Vec<u32> = (0..vocabulary.len() as u32).collect();
        let total = |row: &u32| totals[*row as usize].unwrap_or(f64::NEG_INFINITY);
        rows.arrange_by(|a, b| total(b).total_cmp(&total(a)));
        (rows, totals.iter().flatten().count())
    }
}

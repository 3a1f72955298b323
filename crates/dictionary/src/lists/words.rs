//! Lists of words, such as a book's headwords.

use std::path::Path;

use lexmap_core::error::Result;
use lexmap_core::origin::Repairs;

use crate::table::file::TableFile;
use crate::table::options::TableOptions;
use crate::table::row::Row;

/// The words or phrases in the first column of a workbook or a `.csv` file, below any header.
pub fn read_word_column(path: &Path) -> Result<Vec<String>> {
    let mut options = TableOptions::default();
    let file = TableFile::open(path, &options, &mut Repairs::default())?;
    // A list of one column has no delimiter to detect, and its spaces must part nothing.
    let first = file.text().and_then(|text| text.lines().next()).unwrap_or_default();
    options.delimiter = ['\t', ';'].into_iter().find(|&mark| first.contains(mark)).or(Some(','));
    let mut table = file.table(&options, &mut Vec::new())?;
    let column = table.layout.word_columns().map_or(0, |columns| columns[0]);
    // Alone in its row, `word` may well be listed.
    let is_name = |row: &&Row| match row.cell(column).to_lowercase().trim_end_matches('s') {
        "headword" => true,
        name => row.filled() > 1 && ["word", "term", "lemma"].contains(&name),
    };
    let header = table.layout.header.as_ref().or(table.layout.top.first().filter(is_name));
    let header = header.map_or(0, |row| row.line);
    let mut words = Vec::new();
    table.every_row(&mut |line, cells| {
        let word = cells.get(column).filter(|word| line > header && !word.is_empty());
        words.extend(word.map(|&word| word.to_owned()));
        Ok(())
    })?;
    Ok(words)
}

//! Tables with a sentence and its translation in each row.

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_io::input::Input;

use crate::table::delimited::SPACED;
use crate::table::file::TableFile;
use crate::table::header::names_side;
use crate::table::layout::Layout;
use crate::table::options::TableOptions;

/// Hands over the two texts of each row, and its line. The sides' `names` may choose the columns.
pub fn read_two_columns(
    input: Input,
    names: [&str; 2],
    visit: &mut dyn FnMut([&str; 2], u64),
    progress: &dyn Progress,
) -> Result<Origin> {
    let (mut options, mut repairs, mut advice) =
        (TableOptions::default(), Repairs::default(), Vec::new());
    let file = TableFile::read(input, &options, &mut repairs)?;
    // Sentences are full of the marks that part a typed list, so tabs go before all of those.
    let lines = || file.text().into_iter().flat_map(str::lines).take(100);
    let has_tabs = 2 * lines().filter(|line| line.contains('\t')).count() > lines().count();
    options.delimiter = has_tabs.then_some('\t').or_else(|| csv_delimiter(file.text()?));
    options.has_sentences = true;
    let mut table = file.table(&options, &mut advice)?;
    // Names that only the config explains, such as `Kiswahili`, make a header too.
    let (top, format) = (table.layout.header.as_ref().or(table.layout.top.first()), table.format());
    let named = names.map(|name| top?.cells.iter().position(|cell| names_side(cell, name)));
    let columns = match named {
        [Some(source), Some(target)] if source != target => [source, target],
        _ => {
            match text_columns(&table.layout).map_err(|fault| Error::in_file(file.path(), fault))? {
                [first, second] if named[0] == Some(second) || named[1] == Some(first) => {
                    [second, first]
                }
                columns => columns,
            }
        }
    };
    let header = top.filter(|_| table.layout.header.is_some() || named != [None; 2]);
    let header = header.map(|row| row.line);
    table.every_row(&mut |line, cells| {
        match columns.map(|column| cells.get(column).copied().filter(|_| format != SPACED)) {
            _ if header.is_some_and(|header| line <= header) => {}
            [Some(source), Some(target)] => visit([source, target], line),
            _ => repairs.note("lines without two columns, skipped", || format!("line {line}")),
        }
        Ok(())
    })?;
    drop(table);
    file.finish(format, repairs, &advice, progress)
}

/// The mark that gives the first rows equally many cells. A quoted sentence may have several lines.
fn csv_delimiter(text: &str) -> Option<char> {
    [';', ','].into_iter().find(|&mark| {
        let mut format = csv::ReaderBuilder::new();
        let reader = format.delimiter(mark as u8).has_headers(false).from_reader(text.as_bytes());
        reader.into_records().take(100).all(|row| row.is_ok_and(|row| row.len() > 1))
    })
}

/// The two columns of text, passing over those of references such as `MAT 1:1` or `Matthew`.
fn text_columns(layout: &Layout) -> Result<[usize; 2], &'static str> {
    let is_reference =
        |cell: &str| cell.contains(char::is_numeric) && cell.split_whitespace().count() <= 3;
    let is_text = |&column: &usize| {
        let cells = layout.body().map(|row| row.cell(column)).filter(|cell| !is_reference(cell));
        2 * cells.collect::<HashSet<_>>().len() > layout.body().count()
    };
    let texts: Vec<usize> = (0..layout.width()).filter(is_text).collect();
    match (layout.word_columns(), &texts[..]) {
        (Some(usual), _) if texts.len() < 2 || usual.iter().all(is_text) => Ok(usual),
        (_, &[source, target]) => Ok([source, target]),
        _ => Err(
            "nothing shows which two columns hold the text; name the languages in a header, and set \
                  `source.name` and `target.name` to two of those names",
        ),
    }
}

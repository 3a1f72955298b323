//! Reading a review sheet, however a spreadsheet has sorted and saved it.

use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_WORD_BYTES;
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_io::input::{HEAD_BYTES, Input};
use memchr::memmem;

use super::answer::Answer;
use crate::lookup::resolve::parts_of;
use crate::table::file::TableFile;
use crate::table::guard::Guards;
use crate::table::options::TableOptions;
use crate::table::records::Table;

/// The columns that are read. The first three must be there.
pub const SHEET_COLUMNS: [&str; 5] = ["source", "target", "verdict", "correction", "aim"];

/// A reviewer's answers.
pub struct ReviewSheet {
    pub path: PathBuf,
    /// The rows that were answered, in the sheet's order.
    pub rows: Vec<ReviewedRow>,
    pub origin: Origin,
}

pub struct ReviewedRow {
    pub line: u64,
    pub source: String,
    /// Empty in a row that a reviewer added only to give a translation.
    pub target: String,
    pub accepted: bool,
    pub corrections: Vec<String>,
    /// Whether the row was drawn at random, if the sheet tells.
    pub random: Option<bool>,
}

impl ReviewSheet {
    pub fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let (mut repairs, mut advice, mut rows) = (Repairs::default(), Vec::new(), Vec::new());
        let file = TableFile::open(path, &as_they_stand(), &mut repairs)
            .map_err(|e| not_the_page(path, e))?;
        let path = file.path().to_owned();
        let mut table = file.table(&as_they_stand(), &mut advice)?;
        let format = table.format();
        let found = each_row(&mut table, &mut |line, cells| {
            let row = ReviewedRow::of(line, cells, &mut repairs);
            rows.extend(row.map_err(|message| Error::at_line(&path, line, message))?);
            Ok(())
        })?;
        if !found {
            let message = "this is not a review sheet, which has columns called `source`, `target` \
                           and `verdict`; `lexmap review` writes one";
            return Err(Error::at_line(&path, 1, message));
        }
        if rows.is_empty() {
            advice.push(
                "no row has a verdict yet; write yes or no under `verdict`, and save it".into(),
            );
        }
        drop(table);
        Ok(Self { origin: file.finish(format, repairs, &advice, progress)?, path, rows })
    }
}

impl ReviewedRow {
    fn of(line: u64, cells: [&str; 5], repairs: &mut Repairs) -> Result<Option<Self>, String> {
        let [source, target, verdict, correction, aim] = cells;
        let answer = Answer::of(verdict).ok_or_else(|| {
            format!(
                "the verdict {} in row {line} is neither yes nor no; write yes, no or nothing, and \
                 put translations under `correction`",
                quoted(verdict)
            )
        })?;
        let corrections: Vec<String> =
            parts_of(correction).into_iter().map(str::to_owned).collect();
        let accepted = match answer {
            Answer::Unreviewed if corrections.is_empty() => return Ok(None),
            Answer::Unreviewed => {
                if !target.is_empty() {
                    repairs.note("corrections without a verdict, taken for a no", || {
                        format!("row {line}")
                    });
                }
                false
            }
            answer => answer == Answer::Yes,
        };
        let accepted = accepted || corrections.iter().any(|word| word == target);
        if source.is_empty() || (target.is_empty() && corrections.is_empty()) {
            let column = if source.is_empty() { "source" } else { "target" };
            return Err(format!(
                "row {line} has an answer but no `{column}`; fill it in, or remove the row"
            ));
        }
        if cells.iter().any(|cell| cell.len() > MAX_WORD_BYTES) {
            return Err(format!(
                "row {line} has a cell of over {MAX_WORD_BYTES} bytes; shorten it"
            ));
        }
        let random = (!aim.is_empty()).then(|| aim.eq_ignore_ascii_case("measure"));
        let (source, target) = (source.to_owned(), target.to_owned());
        Ok(Some(Self { line, source, target, accepted, corrections, random }))
    }
}

/// Fails if the file is a sheet that somebody has begun to fill in, even in a way that cannot be read.
pub fn spare_verdicts(path: &Path) -> Result<()> {
    /// A larger file that does not mention the column at its top is not worth parsing.
    const SMALL_BYTES: u64 = 4 << 20;
    let holds = || -> Result<bool> {
        let mut input = Input::open(path)?;
        let named =
            memmem::find(&input.peek(HEAD_BYTES)?.to_ascii_lowercase(), b"verdict").is_some();
        if !named && !input.is_spreadsheet() && input.total_steps() > SMALL_BYTES {
            return Ok(false);
        }
        let file = TableFile::open(path, &as_they_stand(), &mut Repairs::default())?;
        let mut answered = false;
        each_row(&mut file.table(&as_they_stand(), &mut Vec::new())?, &mut |_, cells| {
            answered |= !cells[2].is_empty() || !cells[3].is_empty();
            Ok(())
        })?;
        Ok(answered)
    };
    if path.is_file() && holds().unwrap_or(false) {
        let message =
            "this sheet holds verdicts, and lexmap never overwrites those; choose another name";
        return Err(Error::in_file(path, message));
    }
    Ok(())
}

fn as_they_stand() -> TableOptions {
    TableOptions { header: Some(false), ..TableOptions::default() }
}

/// The page is easily sent back in place of the file that it downloads.
fn not_the_page(path: &Path, error: Error) -> Error {
    let is_page = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
    let message = "this is the page for the reviewer, which keeps its answers in their browser; \
                   give the .tsv file that its Download button saves";
    if is_page && path.is_file() { Error::in_file(path, message) } else { error }
}

/// Visits the [`SHEET_COLUMNS`] of every row, and says whether there is a header. Sorting may have
/// moved the header anywhere, and joining sheets may have repeated it.
fn each_row(
    table: &mut Table,
    visit: &mut dyn FnMut(u64, [&str; 5]) -> Result<()>,
) -> Result<bool> {
    let columns_in = |cells: &[&str]| {
        let named =
            |name: &str| cells.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
        let mut columns = SHEET_COLUMNS.map(named);
        columns[3] = columns[3].or_else(|| named("corrections"));
        columns[..3].iter().all(Option::is_some).then_some(columns)
    };
    let mut header = None;
    table.every_row(&mut |_, cells| {
        header = header.or_else(|| columns_in(cells));
        Ok(())
    })?;
    let Some(mut columns) = header else { return Ok(false) };
    let guards = if table.has_plain_words() { Guards::None } else { Guards::All };
    table.every_row(&mut |line, cells| {
        if let Some(again) = columns_in(cells) {
            columns = again;
            return Ok(());
        }
        let cell =
            |column: Option<usize>| column.and_then(|c| cells.get(c)).map_or("", |c| c.trim());
        visit(line, columns.map(|column| guards.remove(cell(column))))
    })?;
    Ok(true)
}

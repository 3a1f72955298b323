//! Reading a review sheet, however a spreadsheet has sorted and saved it.

use std::fs;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_io::paths::natural_order;

use super::answer::Answer;
use super::pasted;
use super::row::ReviewedRow;
use crate::lookup::direction::seem_swapped;
use crate::table::delimited::SPACED;
use crate::table::file::TableFile;
use crate::table::guard::Guards;
use crate::table::options::TableOptions;
use crate::table::records::Table;

use super::edits::Remembered;
use crate::memory::{self, EarlierVerdict};
use crate::table::details::DetailColumns;
use crate::table::row::number;

/// A reviewer's answers, or a book that its editor has handed back.
#[derive(Default)]
pub struct ReviewSheet {
    pub path: PathBuf,
    /// Of a sheet, the rows that were answered. Of a book, those that are gone and then all the others.
    pub rows: Vec<ReviewedRow>,
    /// The names of the languages, which only a book has.
    pub languages: Option<[String; 2]>,
    pub origin: Origin,
    remembered: Remembered,
}

impl ReviewSheet {
    /// A sheet's own path, or those of the sheets in a folder, with `round-2` before `round-10`.
    pub fn paths(path: &Path) -> Vec<PathBuf> {
        if !path.is_dir() {
            return vec![path.to_owned()];
        }
        let is_sheet = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            // Excel's lock files begin with `~$`.
            let ends = [".tsv", ".csv", ".txt", ".xlsx", ".xls", ".ods"];
            !name.starts_with(['.', '~']) && ends.iter().any(|end| name.ends_with(end))
        };
        let files = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut sheets: Vec<PathBuf> = files.filter(is_sheet).collect();
        sheets.arrange_by_key(|sheet| (natural_order(&sheet.with_extension("")), sheet.clone()));
        sheets
    }

    /// Reads these sheets, and every sheet in those that are folders.
    pub fn read_all(given: &[PathBuf], progress: &dyn Progress) -> Result<Vec<Self>> {
        let mut sheets = Vec::new();
        for path in given {
            let paths = Self::paths(path);
            if paths.is_empty() {
                let message = "this folder holds no sheet; put the .tsv, .csv or .xlsx files in it";
                return Err(Error::in_file(path, message));
            }
            for path in paths {
                sheets.push(Self::read(&path, progress)?);
            }
        }
        for place in 0..sheets.len() {
            let Self { path, rows, remembered, .. } = &sheets[place];
            let others = sheets.iter().map(|sheet| &sheet.remembered);
            let others: Vec<&Remembered> =
                others.filter(|other| remembered.complements(other)).collect();
            if !remembered.is_whole(&others) {
                progress.warn(&format!(
                    "{}: it has less than half of its book's rows, so it is taken for an excerpt, and the \
                     others stay in the book; to take them out, keep them with the verdict drop",
                    path.display()
                ));
            }
            let gone = remembered.removals(rows, &others);
            sheets[place].rows.splice(..0, gone);
        }
        Ok(sheets)
    }

    pub fn is_book(&self) -> bool {
        self.remembered.is_book()
    }

    /// The verdicts of random samples that a book has brought along, and the sheets that it took in.
    pub fn history(&self) -> impl Iterator<Item = EarlierVerdict> {
        self.remembered.history()
    }

    /// The same for the same answers, whatever their file is called or saved as.
    pub fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for row in &self.rows {
            for text in row.cells().iter().chain(&row.corrections).chain([&row.details.comment]) {
                hasher.update(text.as_bytes()).update(&[0xFF]);
            }
            hasher.update(&[row.answer as u8]);
        }
        hasher.finalize().to_hex()[..12].to_owned()
    }

    /// Fails if the sheet's words are those of the other direction.
    pub fn check_direction(&self, vocabularies: [&Vocabulary; 2], matching: Match) -> Result<()> {
        let pairs = self.rows.iter().map(|row| [row.source.as_str(), &row.target]);
        if seem_swapped(pairs, vocabularies, matching) {
            let message = "its `source` and `target` columns seem to be the wrong way round; swap \
                           their names in the header, or give it to the run that it was made for";
            return Err(Error::in_file(&self.path, message));
        }
        Ok(())
    }

    fn read(path: &Path, progress: &dyn Progress) -> Result<Self> {
        let (mut repairs, mut advice) = (Repairs::default(), Vec::new());
        let file = TableFile::open(path, &as_they_stand(), &mut repairs)
            .map_err(|e| not_the_page(path, e))?;
        let mut sheet = Self { path: file.path().to_owned(), ..Self::default() };
        let format = match file.text().filter(|text| pasted::recognizes(text)) {
            Some(text) => {
                pasted::each_row(text, file.path(), &mut |line, cells| {
                    sheet.add(line, cells).map(drop)
                })?;
                sheet.rows.retain(ReviewedRow::says_anything);
                SPACED
            }
            None => {
                let mut table = file.table(&as_they_stand(), &mut advice)?;
                sheet.add_rows(&mut table, &mut repairs)?;
                table.format()
            }
        };
        if sheet.rows.is_empty() {
            advice.push(
                "no row has a verdict yet; write yes or no under `verdict`, and save it".into(),
            );
        }
        Ok(Self { origin: file.finish(format, repairs, &advice, progress)?, ..sheet })
    }

    /// A book that is read by itself.
    pub(crate) fn of_table(table: &mut Table, path: &Path, repairs: &mut Repairs) -> Result<Self> {
        let mut sheet = Self { path: path.to_owned(), ..Self::default() };
        sheet.add_rows(table, repairs)?;
        let gone = sheet.remembered.removals(&sheet.rows, &[]);
        sheet.rows.splice(..0, gone);
        Ok(sheet)
    }

    fn add(&mut self, line: u64, cells: [&str; 5]) -> Result<&mut ReviewedRow> {
        let row = ReviewedRow::of(line, cells)
            .map_err(|message| Error::at_line(&self.path, line, message))?;
        let place = self.rows.len();
        self.rows.push(row);
        Ok(&mut self.rows[place])
    }

    /// Sorting may have moved the header anywhere, and joining sheets may have repeated it.
    fn add_rows(&mut self, table: &mut Table, repairs: &mut Repairs) -> Result<()> {
        let (mut header, mut filled_above) = (None, HashSet::new());
        table.every_row(&mut |line, cells| {
            header = header.take().or_else(|| Some((line, Columns::of(cells)?)));
            if header.is_none() {
                filled_above.extend((0..cells.len()).filter(|&at| !cells[at].trim().is_empty()));
            }
            Ok(())
        })?;
        let Some((header_line, mut columns)) = header else {
            let message = "this is not a review sheet, which has columns called `source`, `target` \
                           and `verdict`; `lexmap review` and `lexmap induce --entries` write such files";
            return Err(Error::at_line(&self.path, 1, message));
        };
        // What stands above the header is a title, unless sorting has put the table's own rows there.
        let is_sorted = columns.own[2..].iter().flatten().any(|own| filled_above.contains(own));
        let guards = if table.has_plain_words() { Guards::None } else { Guards::All };
        table.every_row(&mut |line, cells| {
            if line < header_line && !is_sorted {
                repairs.note("lines above the header, skipped", || format!("line {line}"));
                return Ok(());
            }
            if let Some(again) = Columns::of(cells) {
                columns = again;
                return Ok(());
            }
            let cell =
                |column: usize| guards.remove(cells.get(column).map_or("", |cell| cell.trim()));
            let [source, target, verdict, correction, aim, origin, confidence, memory] =
                columns.own.map(|column| column.map_or("", cell));
            let row = self.add(line, [source, target, verdict, correction, aim])?;
            row.details = columns.details.read(cell);
            row.confidence = number(confidence).map(|share| share as f32);
            row.is_noted = !row.details.comment.is_empty();
            // Where every row that lexmap wrote has an origin, one without any is a person's.
            if columns.own[5].is_some()
                && origin.is_empty()
                && verdict.is_empty()
                && !target.is_empty()
                && memory.is_empty()
            {
                row.answer = Answer::Yes;
            }
            self.remembered.add(memory);
            Ok(())
        })?;
        if self.is_book() {
            self.remembered
                .find_edits(&mut self.rows, columns.details.named.map(|column| column.is_some()));
            self.languages = self.remembered.languages.clone();
            if let Some(row) =
                self.rows.iter().find(|row| row.source.is_empty() && !row.target.is_empty())
            {
                let message = "this row has a translation but no `source`; give its headword, or remove the row";
                return Err(Error::at_line(&self.path, row.line, message));
            }
            self.rows.retain(|row| !row.source.is_empty());
        } else {
            self.rows.retain(ReviewedRow::says_anything);
            // The examples on a sheet are only there to help its reviewer.
            self.rows.iter_mut().for_each(|row| row.details.examples.clear());
        }
        Ok(())
    }
}

struct Columns {
    /// The first five columns of a sheet, and then a book's origin, confidence and memory.
    own: [Option<usize>; 8],
    details: DetailColumns,
}

impl Columns {
    fn of(header: &[&str]) -> Option<Self> {
        let named =
            |name: &str| header.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name));
        let [source, target, verdict] = [named("source")?, named("target")?, named("verdict")?];
        let [correction, aim, origin, confidence, memory] =
            ["correction", "aim", "origin", "confidence", memory::COLUMN].map(named);
        // Between its two neighbours, the column of corrections is known under any name.
        let is_between = [aim, named("comment")].contains(&Some(verdict + 2))
            && DetailColumns::new(&header[verdict + 1..verdict + 2], [1, 1]).is_of_no_known_kind();
        let correction = correction.or(named("corrections")).or(is_between.then_some(verdict + 1));
        let names = header.iter().enumerate();
        let names =
            names.map(|(at, &name)| if Some(at) == correction { "correction" } else { name });
        let own = [
            Some(source),
            Some(target),
            Some(verdict),
            correction,
            aim,
            origin,
            confidence,
            memory,
        ];
        Some(Self { own, details: DetailColumns::new(&Vec::from_iter(names), [source, target]) })
    }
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

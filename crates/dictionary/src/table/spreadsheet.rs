//! Excel and OpenDocument workbooks.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};
use lexmap_core::error::{Error, Result};
use lexmap_core::foreign;
use lexmap_core::limits::MAX_COLUMNS;
use lexmap_core::memory::has_room;
use lexmap_core::origin::quoted;

use super::package::loaded_size;
use super::row::{CellKind, Row, Rows, Visit};
use super::workbook::UNGUARDED;
use crate::TableOptions;

pub(crate) struct Sheet<'a> {
    workbook: Sheets<Cursor<&'a [u8]>>,
    name: String,
    path: &'a Path,
}

impl<'a> Sheet<'a> {
    /// The sheet that the options name, or else the first visible one that has a table.
    pub fn open(
        bytes: &'a [u8],
        options: &TableOptions,
        path: &'a Path,
        advice: &mut Vec<String>,
    ) -> Result<Self> {
        if !has_room(loaded_size(bytes).map_err(|fault| Error::in_file(path, fault))?) {
            let message = "out of memory for this workbook; save the columns in use as CSV";
            return Err(Error::in_file(path, message));
        }
        let open = || calamine::open_workbook_auto_from_rs(Cursor::new(bytes));
        let workbook = without_panic(path, || open().map_err(|error| unreadable(path, error)))?;
        let mut sheets = workbook.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let mut this = Self { workbook, name: String::new(), path };

        if let Some(wanted) = &options.sheet {
            let named =
                sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
            let Some(named) = named else {
                let (wanted, all) = (quoted(wanted), names(sheets.iter().map(|sheet| &sheet.name)));
                let message =
                    format!("no sheet is called {wanted}; set `dictionary.sheet` to one of {all}");
                return Err(Error::in_file(path, message));
            };
            return Ok(Self { name: named.name.clone(), ..this });
        }

        let (mut chosen, mut others) = (None, Vec::new());
        for sheet in &sheets {
            this.name.clone_from(&sheet.name);
            let eligible = chosen.is_none() && sheet.visible == SheetVisible::Visible;
            match this.widest_row(if eligible { 2 } else { 1 }) {
                // A cover sheet has text in one column only.
                Ok(2..) if eligible => chosen = Some(&sheet.name),
                Err(error) if eligible => return Err(error),
                Ok(0) | Err(_) => {}
                Ok(_) => others.push(&sheet.name),
            }
        }
        let choice = match others[..] {
            [] => String::new(),
            _ => format!("; `dictionary.sheet` can choose {}", names(others.iter().copied())),
        };
        let Some(name) = chosen else {
            let message =
                format!("no word pairs were found: no visible sheet has two columns{choice}");
            return Err(Error::in_file(path, message));
        };
        if !others.is_empty() {
            advice.push(format!("the sheet {} is read{choice}", quoted(name)));
        }
        Ok(Self { name: name.clone(), ..this })
    }

    /// A workbook that lexmap did not write may be a CSV export that was saved again.
    pub fn may_have_guards(&self) -> bool {
        !self.workbook.defined_names().iter().any(|(name, _)| name == UNGUARDED)
    }

    /// The most cells that a row fills. The search ends at a row that has `enough`.
    fn widest_row(&mut self, enough: usize) -> Result<usize> {
        let mut widest = 0;
        self.scan(&mut |row| {
            widest = widest.max(row.filled());
            Ok(widest < enough)
        })?;
        Ok(widest)
    }
}

impl Rows for Sheet<'_> {
    fn scan(&mut self, visit: Visit) -> Result<()> {
        let (name, path) = (&self.name, self.path);
        let placed = |cell: calamine::Cell<_>| (cell.get_position(), text(cell));
        // Cell by cell where the format allows: one stray cell in a far corner would make a whole
        // range enormous.
        without_panic(path, || match &mut self.workbook {
            Sheets::Xlsx(book) => {
                let mut cells =
                    book.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
                rows(|| Ok(cells.next_cell().map_err(|e| unreadable(path, e))?.map(placed)), visit)
            }
            Sheets::Xlsb(book) => {
                let mut cells =
                    book.worksheet_cells_reader(name).map_err(|e| unreadable(path, e))?;
                rows(|| Ok(cells.next_cell().map_err(|e| unreadable(path, e))?.map(placed)), visit)
            }
            book => {
                let range = book.worksheet_range(name).map_err(|e| unreadable(path, e))?;
                let (top, left) = range.start().unwrap_or_default();
                let mut cells = range.used_cells().map(|(row, column, value)| {
                    ((top + row as u32, left + column as u32), written(value))
                });
                rows(|| Ok(cells.next()), visit)
            }
        })
    }
}

/// A shared string is only borrowed, since any number of cells may refer to one long text.
fn text(cell: calamine::Cell<DataRef<'_>>) -> Cow<'_, str> {
    match cell.get_value() {
        DataRef::SharedString(text) => (*text).into(),
        value => written(&value.clone().into()),
    }
}

fn written(value: &Data) -> Cow<'static, str> {
    if matches!(value, Data::Error(_)) { "".into() } else { value.to_string().into() }
}

/// Gathers cells, which come row by row with their row and column, into rows.
fn rows<'a>(
    mut next: impl FnMut() -> Result<Option<((u32, u32), Cow<'a, str>)>>,
    visit: Visit,
) -> Result<()> {
    let mut finish = |row: u32, cells: Vec<Cow<str>>| {
        let commented = cells.first().is_some_and(|cell| cell.starts_with('#'));
        let kind = if commented { CellKind::Comment } else { CellKind::Data };
        Row { line: u64::from(row) + 1, cells, kind }.offer(visit)
    };
    let (mut current, mut cells) = (0, Vec::new());
    while let Some(((row, column), text)) = next()? {
        if row != current && !finish(current, std::mem::take(&mut cells))? {
            return Ok(());
        }
        current = row;
        if !text.is_empty() && (column as usize) < MAX_COLUMNS {
            cells.resize(cells.len().max(column as usize + 1), Cow::default());
            cells[column as usize] = text;
        }
    }
    finish(current, cells).map(drop)
}

/// calamine trusts some of the lengths in an .xls file.
fn without_panic<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    foreign::without_panic(read).unwrap_or_else(|| {
        Err(Error::in_file(path, "this workbook is damaged; save it again as .xlsx or CSV"))
    })
}

fn unreadable(path: &Path, error: impl Into<calamine::Error>) -> Error {
    let error = error.into();
    Error::in_file(
        path,
        format!("cannot read this workbook ({error}); save it again as .xlsx or CSV"),
    )
}

fn names<'a>(sheets: impl Iterator<Item = &'a String>) -> String {
    sheets.map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
}

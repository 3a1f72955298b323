//! Excel and OpenDocument workbooks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use calamine::{Data, Reader, Sheets};

use super::TableOptions;
use super::table::{Kind, Row, Table};
use crate::error::{Error, Result};
use crate::input::quoted;
use crate::limits::MAX_COLUMNS;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8], options: &TableOptions, path: &Path) -> Result<Table<'static>> {
    // calamine trusts some of the lengths in an .xls file.
    std::panic::catch_unwind(|| read_workbook(bytes, options, path)).unwrap_or_else(|_| {
        Err(Error::in_file(path, "this workbook is damaged; save it again as .xlsx or CSV"))
    })
}

fn read_workbook(bytes: &[u8], options: &TableOptions, path: &Path) -> Result<Table<'static>> {
    let unreadable = |error: calamine::Error| {
        let message = format!("cannot read this workbook ({error}); save it again as .xlsx or CSV");
        Error::in_file(path, message)
    };
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let mut names = workbook.sheet_names();
    if let Some(wanted) = &options.sheet {
        let all: Vec<String> = names.iter().map(|name| quoted(name)).collect();
        names.retain(|name| name.to_lowercase() == wanted.to_lowercase());
        if names.is_empty() {
            let (wanted, all) = (quoted(wanted), all.join(", "));
            let message =
                format!("no sheet is called {wanted}; set `dictionary.sheet` to one of {all}");
            return Err(Error::in_file(path, message));
        }
    }
    let mut rows = Vec::new();
    for name in names {
        rows = sheet(&mut workbook, &name).map_err(unreadable)?;
        // A cover sheet has text in one column only.
        if rows.iter().any(|row| row.cells.iter().filter(|cell| !cell.is_empty()).count() >= 2) {
            break;
        }
    }
    Ok(Table { format: "spreadsheet", rows, has_header: false, guarded: true })
}

fn sheet(workbook: &mut Workbook, name: &str) -> Result<Vec<Row<'static>>, calamine::Error> {
    let mut rows: BTreeMap<u32, Vec<Cow<str>>> = BTreeMap::new();
    let mut put = |(row, column): (u32, u32), value: &Data| {
        let text = match value {
            Data::Empty | Data::Error(_) => return,
            _ if column as usize >= MAX_COLUMNS => return,
            value => value.to_string(),
        };
        let cells = rows.entry(row).or_default();
        cells.resize(cells.len().max(column as usize + 1), Cow::default());
        cells[column as usize] = text.into();
    };
    if let Sheets::Xlsx(workbook) = workbook {
        // Cell by cell: one stray cell in a far corner would make a whole range enormous.
        let mut cells = workbook.worksheet_cells_reader(name)?;
        while let Some(cell) = cells.next_cell()? {
            put(cell.get_position(), &cell.get_value().clone().into());
        }
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            put((top + row as u32, left + column as u32), value);
        }
    }
    let rows = rows.into_iter().filter_map(|(row, cells)| {
        let kind = if cells[0].starts_with('#') { Kind::Comment } else { Kind::Data };
        Row::new(u64::from(row) + 1, cells, kind)
    });
    Ok(rows.collect())
}

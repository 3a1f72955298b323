//! Writing an Excel workbook of one sheet, in which words stay words.

use std::io::{self, Write};

use lexmap_core::limits::MAX_WORKBOOK_ROWS;
use rust_xlsxwriter::{
    DataValidation, DocProperties, ExcelDateTime, Format, IgnoreError, Worksheet,
};

const MAX_ROWS: u32 = MAX_WORKBOOK_ROWS as u32;

/// A name that is defined in these workbooks, and that spreadsheets keep. It tells them from a CSV
/// export that was saved as a workbook, whose words have guards that reading must remove.
pub(crate) const UNGUARDED: &str = "lexmap_plain_words";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    /// It is never taken for a formula, a number or a date.
    Text(&'a str),
    Number(f64),
    Empty,
}

/// A sheet with a header, which is held in memory until it is finished.
pub struct Workbook {
    sheet: Worksheet,
    columns: u16,
    rows: u32,
    /// Numbers need formats of their own, or they would take their column's, which is text.
    whole: Format,
    fraction: Format,
}

impl Workbook {
    /// Each column has a name and a width in characters, or 0 to hide it. All are formatted as text, so that what a
    /// person types into them stays as it was typed.
    pub fn new(sheet_name: &str, columns: &[(&str, f64)]) -> io::Result<Self> {
        let text = Format::new().set_num_format("@");
        let heading = text.clone().set_bold();
        let mut sheet = Worksheet::new();
        sheet.set_name(sheet_name).map_err(io::Error::other)?;
        sheet.set_freeze_panes(1, 0).map_err(io::Error::other)?;
        for (&(name, width), column) in columns.iter().zip(0..) {
            if width == 0.0 {
                sheet.set_column_hidden(column).map_err(io::Error::other)?;
            }
            (sheet.set_column_width(column, width.max(4.0)))
                .and_then(|sheet| sheet.set_column_format(column, &text))
                .and_then(|sheet| sheet.write_string_with_format(0, column, name, &heading))
                .map_err(io::Error::other)?;
        }
        let [whole, fraction] = ["0", "0.0000"].map(|shown| Format::new().set_num_format(shown));
        Ok(Self { sheet, columns: columns.len() as u16, rows: 0, whole, fraction })
    }

    pub fn check_rows(rows: usize) -> io::Result<()> {
        if rows > MAX_WORKBOOK_ROWS {
            return Err(io::Error::other(format!(
                "an Excel sheet holds only {MAX_ROWS} rows below its header; keep fewer pairs, or \
                 write a .tsv or .csv file"
            )));
        }
        Ok(())
    }

    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        Self::check_rows(self.rows as usize + 1)?;
        self.rows += 1;
        for (&cell, column) in cells.iter().zip(0..) {
            let written = match cell {
                Cell::Text(text) => self.sheet.write_string(self.rows, column, text),
                Cell::Number(number) if number.is_finite() => {
                    let format = if number.fract() == 0.0 { &self.whole } else { &self.fraction };
                    self.sheet.write_number_with_format(self.rows, column, number, format)
                }
                Cell::Number(_) | Cell::Empty => continue,
            };
            written.map_err(io::Error::other)?;
        }
        Ok(())
    }

    /// Offers a drop-down in a column, counted from 0. Other text may still be typed there.
    pub fn choices(&mut self, column: usize, options: &[&str]) -> io::Result<()> {
        let list = DataValidation::new().allow_list_strings(options).map_err(io::Error::other)?;
        let (list, column) = (list.show_error_message(false), column as u16);
        let added = self.sheet.add_data_validation(1, column, MAX_ROWS, column, &list);
        added.map(drop).map_err(io::Error::other)
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        // Otherwise Excel marks a word like `007`, and offers to turn it into a number.
        let last = self.columns.saturating_sub(1);
        (self.sheet.ignore_error_range(0, 0, self.rows, last, IgnoreError::NumberStoredAsText))
            .map_err(io::Error::other)?;
        // The date is fixed so that the same rows give the same bytes.
        let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
        let mut book = rust_xlsxwriter::Workbook::new();
        book.set_properties(&DocProperties::new().set_creation_datetime(&created));
        book.push_worksheet(self.sheet);
        book.define_name(UNGUARDED, "=1").map_err(io::Error::other)?;
        out.write_all(&book.save_to_buffer().map_err(io::Error::other)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_rows_than_excel_holds_are_refused() {
        let mut book = Workbook::new("Words", &[("source", 20.0)]).unwrap();
        book.rows = MAX_ROWS - 1;
        book.row(&[Cell::Text("last")]).unwrap();
        let message = book.row(&[Cell::Text("over")]).unwrap_err().to_string();
        assert!(message.contains("1048575 rows") && message.contains(".tsv"), "{message}");
    }
}

//! One row of a table that pandas, R, NumPy or a spreadsheet saved.

use std::ops::Range;

use lexmap_core::origin::quoted;

use crate::checks::not_finite;
use crate::tokens::plain_rows::PlainRows;
use crate::tokens::{cells, line};

/// What each column holds. A column that is neither the word nor the vector numbers the rows.
#[derive(Clone)]
pub(crate) struct ColumnRoles {
    pub(super) delimiter: u8,
    pub(super) columns: usize,
    /// None in a matrix, whose words are in a list.
    pub(super) word: Option<usize>,
    pub(super) vector: Range<usize>,
}

impl ColumnRoles {
    /// The line's vector after a stand-in for its word, as word2vec text would have it.
    pub(super) fn as_plain(&self, line: &[u8]) -> Vec<u8> {
        let row = cells::split(cells::trim_end(line, self.delimiter), self.delimiter);
        let numbers = row.take(self.vector.end).skip(self.vector.start).map(cells::content);
        [b"word".into()].into_iter().chain(numbers).collect::<Vec<_>>().join(&b' ')
    }

    /// As [`line::parse`]. The word keeps its quotes.
    pub(super) fn parse(
        &self,
        text: &[u8],
        length: usize,
        plain: &mut PlainRows,
        vector: &mut [f32],
    ) -> Result<Range<usize>, String> {
        let line = &text[..length];
        let row = || cells::split(line, self.delimiter);
        let word = self.word.and_then(|column| row().nth(column)).unwrap_or(&line[..0]);
        let place = line::offset(line, word)..line::offset(line, word) + word.len();

        let start = row().nth(self.vector.start).map(|cell| line::offset(line, cell));
        let quickly = start
            .filter(|_| self.vector.end == self.columns)
            .and_then(|start| plain.parse(&text[start..], length - start, self.delimiter, vector));
        if quickly.is_some() {
            return Ok(place);
        }

        let shown = |cell: &[u8]| quoted(&String::from_utf8_lossy(&cells::content(cell)));
        let name = || if self.word.is_some() { shown(word) } else { "this row".to_owned() };
        let (found, columns) = (row().count(), self.columns);
        if found != columns {
            return Err(format!(
                "the line has {found} cells, but this table has {columns} columns; correct or \
                 remove the line"
            ));
        }
        for (slot, cell) in vector.iter_mut().zip(row().skip(self.vector.start)) {
            *slot = match cells::number(cell) {
                Some(value) if value.is_finite() => value,
                Some(_) => return Err(not_finite(&name())),
                None => {
                    let (cell, name) = (shown(cell), name());
                    return Err(format!(
                        "{cell} in the vector of {name} is not a number; correct or remove the line"
                    ));
                }
            };
        }
        Ok(place)
    }
}

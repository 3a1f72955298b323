//! The top of a table: its delimiter, its row of column names, and where its words are.

use super::layout::{Line, SAMPLE_ROWS, TextLayout, usual};
use super::table::ColumnRoles;
use crate::tokens::cells::{self, count_up, names_words, number, whole};

/// Of those that give equally many numbers the first wins, so that `0,5` stays one number.
const DELIMITERS: [u8; 6] = *b"\t ;|,:";

type Row<'a> = Vec<&'a [u8]>;

/// The first lines, split at one delimiter.
pub(super) struct TextSample<'a> {
    delimiter: u8,
    top: Line<'a>,
    /// The cells of the first line, which may be names.
    first: Row<'a>,
    /// The rows below it that have the usual number of cells, or it alone if there is no other.
    rows: Vec<Row<'a>>,
    /// Whether each column is mostly numbers.
    numeric: Vec<bool>,
}

impl<'a> TextSample<'a> {
    /// Splits at the delimiter that gives the most columns of numbers, if any gives one.
    pub fn of(lines: &[Line<'a>]) -> Option<Self> {
        let samples = DELIMITERS.iter().rev().filter_map(|&delimiter| Self::at(lines, delimiter));
        let numbers = |sample: &Self| sample.numeric.iter().filter(|&&numeric| numeric).count();
        samples.filter(|sample| numbers(sample) > 0).max_by_key(numbers)
    }

    fn at(lines: &[Line<'a>], delimiter: u8) -> Option<Self> {
        let mut filled = (lines.iter())
            .map(|line| (line, cells::trim_end(line.text, delimiter)))
            .filter(|(_, text)| !text.is_empty())
            .map(|(line, text)| (*line, cells::split(text, delimiter).collect::<Row>()));
        let (top, first) = filled.next()?;
        let mut rows: Vec<Row> = filled.take(SAMPLE_ROWS).map(|(_, row)| row).collect();
        if rows.is_empty() {
            rows.push(first.clone());
        }
        let count = rows.len();
        let columns = usual(rows.iter().map(Vec::len))?;
        rows.retain(|row| row.len() == columns);
        let numbers =
            |column| rows.iter().filter(|row: &&Row| number(row[column]).is_some()).count();
        let numeric = (0..columns).map(|column| 2 * numbers(column) > rows.len()).collect();
        (2 * rows.len() >= count).then_some(Self { delimiter, top, first, rows, numeric })
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.rows.iter().map(move |row| row[column])
    }

    fn is_spaced(&self) -> bool {
        b" \t".contains(&self.delimiter)
    }

    /// Whether no row holds anything but numbers.
    pub fn is_all_numbers(&self) -> bool {
        self.numeric.iter().all(|&numeric| numeric) && self.column(0).all(|c| number(c).is_some())
    }

    /// Whether every row has a number that is not whole, past its first cell.
    fn has_fractions(&self) -> bool {
        let is_fraction = |cell: &&[u8]| number(cell).is_some() && cell.iter().any(is_mark);
        self.rows.iter().all(|row| row[1..].iter().any(is_fraction))
    }

    /// The first line, with an empty cell in front if it is one short, as R writes its names.
    fn names(&self) -> Option<Row<'a>> {
        let missing =
            self.numeric.len().checked_sub(self.first.len()).filter(|&cells| cells < 2)?;
        Some(std::iter::repeat_n(&b""[..], missing).chain(self.first.iter().copied()).collect())
    }

    /// Whether the first line names the columns, given where the words and the vector are.
    fn heading(&self, table: &ColumnRoles) -> Heading {
        let Some(names) = self.names().filter(|_| self.rows[0] != self.first) else {
            return Heading::None;
        };
        let labels = &names[table.vector.clone()];
        if labels.iter().all(|label| number(label).is_none()) {
            return Heading::Names;
        }
        // A vector may count up too, so something else must speak for a heading.
        if labels.len() < 2 || !count_up(labels.iter().copied()) {
            return Heading::None;
        }
        let corner = names[table.word.unwrap_or(0)];
        let named = cells::content(corner).is_empty() || names_words(corner);
        let from_zero = whole(labels[0]) == Some(0);
        let unlike = self.has_fractions() && (labels.len() >= 5 || from_zero);
        match table.word {
            _ if named => Heading::Names,
            None if unlike => Heading::Names,
            Some(_) if unlike && labels.len() >= 3 => Heading::Likely,
            _ => Heading::None,
        }
    }

    /// Whether the first column numbers the rows, in a table that has its words elsewhere.
    fn has_row_numbers(&self) -> bool {
        let below = || self.column(0);
        if self.numeric.len() < 2 || below().any(|cell| whole(cell).is_none()) {
            return false;
        }
        let unnamed = self.names().is_some_and(|names| cells::content(names[0]).is_empty());
        let counts = count_up(below()) && self.rows[0] != self.first;
        // Words may be numbers, and so may a vector's first value.
        let counts = counts || count_up([self.first[0]].into_iter().chain(below()));
        unnamed || (counts && (self.has_fractions() || self.rows.len() >= 10))
    }

    /// Where the words and the vector are. `listed`: the words are in a list.
    fn table(&self, listed: bool) -> Option<ColumnRoles> {
        let (delimiter, columns) = (self.delimiter, self.numeric.len());
        let named = |column: usize| self.names().is_some_and(|names| names_words(names[column]));
        let starts_with_numbers = self.column(0).all(|cell| number(cell).is_some());
        let start = usize::from(self.has_row_numbers());
        // Where spaces separate, `10 downing` may be a phrase.
        let indexed = columns > 2
            && self.column(0).all(|cell| whole(cell).is_some())
            && (start == 1 || (delimiter != b' ' && whole(self.first[0]).is_some()) || named(1));
        let (word, vector) = if listed {
            (None, start..columns)
        } else if indexed && (!self.numeric[1] || named(1)) {
            (Some(1), 2..columns)
        } else if starts_with_numbers && columns > start + 2 && !self.numeric[columns - 1] {
            (Some(columns - 1), start..columns - 1)
        } else {
            (Some(0), 1..columns)
        };
        let sound = !vector.is_empty() && self.numeric[vector.clone()].iter().all(|&is| is);
        sound.then_some(ColumnRoles { delimiter, columns, word, vector })
    }

    /// None if this is no table, or one that reads as word2vec text does.
    pub fn layout(&self, listed: bool) -> Option<TextLayout> {
        let table = self.table(listed)?;
        let dimension = table.vector.len();
        let heading = self.heading(&table);
        // word2vec's header, which a spreadsheet keeps.
        let claimed = match self.first[..] {
            [rows, width] if table.columns != 2 && whole(width) == Some(dimension as u64) => {
                whole(rows).and_then(|rows| usize::try_from(rows).ok())
            }
            _ => None,
        };
        let headed = heading != Heading::None || claimed.is_some();
        let all_quoted = self.column(0).all(cells::is_quoted)
            && (headed || (cells::is_quoted(self.first[0]) && self.rows[0] != self.first));
        let plain = self.is_spaced() && table.word == Some(0) && !all_quoted;
        if plain && !headed {
            return None;
        }
        let Line { number, end, text } = self.top;
        Some(TextLayout {
            dimension,
            claimed,
            skip_bytes: if headed { end } else { end - text.len() },
            skip_lines: number - u64::from(!headed),
            table: (!plain).then_some(table),
            headed,
            doubtful_heading: heading == Heading::Likely,
        })
    }
}

#[derive(PartialEq)]
enum Heading {
    None,
    /// It could also be a word whose vector counts up.
    Likely,
    Names,
}

fn is_mark(byte: &u8) -> bool {
    b".,eE".contains(byte)
}

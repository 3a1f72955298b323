//! A column of counts or scores, as spreadsheets write them.

use super::row::{is_number, number};

const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// Whether this is a whole number with a mark before every three digits, as in `12,345`.
fn is_grouped(cell: &str) -> bool {
    let groups: Vec<&str> = cell.split(GROUP_MARKS).collect();
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && (1..=3).contains(&groups[0].len())
        && (groups.len() == 1 || !cell.starts_with('0'))
        && groups[1..].iter().all(|group| group.len() == 3)
}

pub(crate) fn is_numeric(cell: &str) -> bool {
    is_number(cell) || is_grouped(cell)
}

/// How to read the cells of this column. `1,234` is a thousand and more only if no cell has a
/// fraction, or many digits without a mark.
pub(crate) fn reader<'a>(mut cells: impl Iterator<Item = &'a str>) -> fn(&str) -> Option<f64> {
    match cells.all(|cell| is_grouped(cell) || !is_number(cell)) {
        true => |cell| is_grouped(cell).then(|| cell.replace(GROUP_MARKS, "").parse().ok())?,
        false => number,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: [&str; 3]) -> [Option<f64>; 3] {
        cells.map(reader(cells.into_iter()))
    }

    #[test]
    fn marks_are_thousands_only_where_the_whole_column_allows_it() {
        assert_eq!(read(["1,234,567", "1.200", "950"]), [1_234_567.0, 1200.0, 950.0].map(Some));
        assert_eq!(read(["12 000", "n/a", "0"]), [Some(12_000.0), None, Some(0.0)]);
        assert_eq!(read(["1,250", "0,125", "2"]), [1.25, 0.125, 2.0].map(Some));
        assert_eq!(read(["4.125", "4.13", "-1e-3"]), [4.125, 4.13, -0.001].map(Some));
    }
}

//! What the top of a text file says about its rows.

use std::cmp::Reverse;

use super::table::ColumnRoles;

/// Rows that vote on the width, so that one bad row at the top is blamed, and not all the others.
pub(super) const SAMPLE_ROWS: usize = 25;

#[derive(Default)]
pub(crate) struct TextLayout {
    pub dimension: usize,
    /// The header's count of rows.
    pub claimed: Option<usize>,
    /// Where the rows begin.
    pub skip_bytes: usize,
    pub skip_lines: u64,
    /// None if each row is a word and its numbers, separated by spaces or tabs.
    pub table: Option<ColumnRoles>,
    /// Whether a header or a row of column names was passed over.
    pub headed: bool,
    /// Whether that row could also have been a word's.
    pub doubtful_heading: bool,
}

/// A line that is not blank, with its ending.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    pub number: u64,
    /// Where the next begins.
    pub end: usize,
}

/// The most frequent value, and the first of those that tie.
pub(super) fn usual(values: impl Iterator<Item = usize>) -> Option<usize> {
    let values: Vec<usize> = values.take(SAMPLE_ROWS).collect();
    let votes = |value: &usize| values.iter().filter(|other| *other == value).count();
    values.iter().copied().min_by_key(|value| Reverse(votes(value)))
}

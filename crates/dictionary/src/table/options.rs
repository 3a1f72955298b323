//! How to read a table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How to read a dictionary. Whatever is left out is detected.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TableOptions {
    /// Keep each pair's origin and confidence, and the headwords that have no translation.
    #[serde(skip)]
    pub keeps_all: bool,
    /// The cells are sentences, which may have several lines.
    #[serde(skip)]
    pub has_sentences: bool,
    /// The columns of the source words and of their translations.
    pub columns: Option<[Column; 2]>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The character between columns.
    pub delimiter: Option<char>,
    /// The name of a spreadsheet's sheet. By default, the first visible one that has a table.
    pub sheet: Option<String>,
    /// The text's encoding, such as `windows-1251`.
    pub encoding: Option<String>,
}

/// A column of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a column's number, from 1, or its name in the header")]
pub enum Column {
    /// Its number, counted from 1.
    Number(usize),
    /// Its name in the header.
    Name(String),
}

impl TableOptions {
    /// Whether `columns` is `[2, 1]`, for a format with two sides that have no names. None if it is
    /// neither that nor `[1, 2]`.
    pub(crate) fn swaps_sides(&self) -> Option<bool> {
        match self.columns {
            None | Some([Column::Number(1), Column::Number(2)]) => Some(false),
            Some([Column::Number(2), Column::Number(1)]) => Some(true),
            Some(_) => None,
        }
    }
}

//! Tables in any format: their cells, their header, and what keeps a spreadsheet from changing words.

pub(crate) mod aligners;
pub(crate) mod anki;
pub(crate) mod csv_writer;
pub(crate) mod delimited;
pub(crate) mod details;
pub(crate) mod fields;
pub(crate) mod file;
pub(crate) mod guard;
pub(crate) mod header;
pub(crate) mod jsonl;
pub(crate) mod layout;
pub(crate) mod numbers;
pub(crate) mod options;
mod package;
pub(crate) mod records;
pub(crate) mod row;
pub(crate) mod separator;
pub(crate) mod sheet;
pub(crate) mod spreadsheet;
pub(crate) mod workbook;

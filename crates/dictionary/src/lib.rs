//! Word pairs: reading them from any table, splitting them, and exporting induced ones.

mod alphabet;
mod convert;
mod describe;
mod export;
mod formats;
mod guid;
mod known;
mod languages;
mod lemmas;
mod lists;
mod lookup;
mod memory;
mod pairs;
mod review;
mod table;
#[cfg(test)]
mod tests;
mod xml;

pub use alphabet::Alphabet;
pub use export::{ExportFormat, ExportRow, Preamble};
pub use formats::sniff::is_dictionary;
pub use languages::{is_language, language_tag};
pub use lemmas::LemmaTable;
pub use lists::frequencies::FrequencyList;
pub use lists::scored::read_scored;
pub use lists::segments::read_two_columns;
pub use lists::words::read_word_column;
pub use lookup::checks::Lookup;
pub use lookup::direction::seem_swapped;
pub use lookup::resolve::{Counts, ListedPair, Resolved, ResolvedWord};
pub use memory::{EarlierKind, EarlierVerdict};
pub use pairs::Dictionary;
pub use review::answer::Answer;
pub use review::read::ReviewSheet;
pub use review::row::{Provenance, ReviewedRow};
pub use review::write::{BlankSheet, SheetEntry, survives_a_sheet};
pub use table::csv_writer::{csv_text, spreadsheet_csv};
pub use table::guard::{csv_field, csv_setting, tsv_field};
pub use table::options::{Column, TableOptions};
pub use table::sheet::SheetFormat;

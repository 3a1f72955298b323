//! Word pairs: reading them from any table, splitting them, and exporting induced ones.

mod describe;
mod export;
mod formats;
mod languages;
mod lists;
mod lookup;
mod pairs;
mod review;
mod table;
#[cfg(test)]
mod tests;
mod xml;

pub use export::{ExportFormat, ExportRow, Exporter};
pub use formats::sniff::is_dictionary;
pub use lists::frequencies::FrequencyList;
pub use lists::lemmas::LemmaTable;
pub use lists::scored::ScoredTable;
pub use lookup::checks::Lookup;
pub use lookup::resolve::{Counts, Resolved, ResolvedWord};
pub use pairs::Dictionary;
pub use review::read::{ReviewSheet, spare_verdicts};
pub use review::write::{BlankSheet, SheetEntry, SheetFormat};
pub use table::csv_writer::{csv_text, spreadsheet_csv};
pub use table::guard::{csv_field, csv_setting, tsv_field};
pub use table::options::{Column, TableOptions};

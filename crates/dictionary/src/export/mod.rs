//! Writing an induced dictionary in forms that read back as the same pairs.

mod format;
mod lift;
mod muse;
mod tables;
mod tbx;
mod tei;
mod writer;
mod xml;

pub use format::ExportFormat;
pub use writer::{ExportRow, Exporter};

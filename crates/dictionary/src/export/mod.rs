//! Writing an induced dictionary in forms that read back as the same pairs.

mod book;
mod format;
mod lift;
mod muse;
mod page;
mod tables;
mod tbx;
mod tei;
mod writer;
mod xml;

pub use format::ExportFormat;
pub use writer::{ExportRow, Preamble};

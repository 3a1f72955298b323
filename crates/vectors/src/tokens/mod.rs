//! The parts of a line of text, as vector files and word lists have them.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(crate) mod cells;
pub(crate) mod line;
pub(crate) mod number;
pub(crate) mod plain_rows;

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

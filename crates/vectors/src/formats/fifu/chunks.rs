//! The numbers that mark the parts of a finalfusion file.

pub const MAGIC: &[u8] = b"FiFu\0\0\0\0";
pub(super) const SIMPLE_VOCABULARY: u32 = 1;
pub(super) const MATRIX: u32 = 2;
pub(super) const NORMS: u32 = 6;
pub(super) const FLOAT: u32 = 10;

//! What every layer of reading shares.

use std::io::Read;

/// How much of a file is enough to tell what it is.
pub const HEAD_BYTES: usize = 64 << 10;

pub(super) type ByteStream = Box<dyn Read + Send>;

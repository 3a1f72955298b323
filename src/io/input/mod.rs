//! The one way of taking input: open a file, a pipe or `-`, hash it, and undo its compression.

mod archive;
mod checksum;
mod compression;
mod decode;
mod foreign;
mod open;
mod origin;
mod raw;
mod shards;
mod stream;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use checksum::crc32;
pub(crate) use compression::Compression;
pub(crate) use decode::{decode, encoding_named};
pub(crate) use foreign::Foreign;
pub(crate) use open::{Input, truncated};
pub(crate) use origin::{Origin, Repair, Repairs, quoted};
pub(crate) use shards::{content_hash, shards};
pub(crate) use stream::HEAD_BYTES;
pub(crate) use text::read_text;

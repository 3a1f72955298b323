//! The one way of taking input: open a file, a pipe or `-`, hash it, and undo its compression.

mod archive;
mod checksum;
mod compression;
mod decode;
mod foreign;
mod open;
mod raw;
mod shards;
mod stream;
#[cfg(test)]
mod tests;
mod text;

pub use archive::fellow_members;
pub use checksum::crc32;
pub use compression::Compression;
pub use decode::{decode, encoding_named};
pub use foreign::Foreign;
pub use open::{Input, truncated};
pub use shards::{content_hash, refuse_versioned, shards};
pub use stream::HEAD_BYTES;
pub use text::read_text;

//! A checksum that keeps up with memory, for matrices too large to hash in passing.

use crc32fast::Hasher;
use rayon::prelude::*;

/// The CRC-32 of `prefix` followed by `content`, computed on all threads.
pub fn crc32(prefix: &[u8], content: &[u8]) -> u32 {
    let of = |bytes: &[u8]| {
        let mut crc = Hasher::new();
        crc.update(bytes);
        crc
    };
    let mut total = of(prefix);
    let pieces: Vec<Hasher> = content.par_chunks(4 << 20).map(of).collect();
    pieces.iter().for_each(|piece| total.combine(piece));
    total.finalize()
}

//! Opening, decompressing and hashing files, and the one way of writing.

pub mod input;
pub mod output;
pub mod paths;

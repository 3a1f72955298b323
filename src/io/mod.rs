//! Opening, decompressing and hashing files, the tensor container, and the one way of writing.

pub(crate) mod input;
pub(crate) mod output;
pub(crate) mod paths;
pub(crate) mod store;

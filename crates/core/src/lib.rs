//! What every other crate of lexmap shares.

pub mod error;
pub mod limits;
pub mod memory;
pub mod origin;
pub mod progress;
pub mod random;
pub mod store;
pub mod vocabulary;

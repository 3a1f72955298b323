//! What every other crate of lexmap shares.

pub mod details;
pub mod error;
pub mod foreign;
pub mod grammar;
pub mod limits;
pub mod memory;
pub mod origin;
pub mod parallel;
pub mod progress;
pub mod random;
pub mod sorting;
pub mod store;
pub mod vocabulary;

//! The list of words that goes with a format which has none of its own.

mod columns;
pub(crate) mod long;
mod numbered;
mod read;

pub(crate) use read::{WordList, find, read, usual_path};
pub use read::{files_read, word_list_of};

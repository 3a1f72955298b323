//! The commands that read a saved run, through the real binary.

mod apply;
mod book;
mod book_neighbors;
mod explore;
mod headwords;
mod induce;
mod languages;
mod moving;
mod outputs;
mod sheets;
pub mod toy;
mod translate;
mod verdicts;

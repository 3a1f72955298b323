//! The commands that read a saved run, through the real binary.

mod apply;
mod explore;
mod induce;
mod languages;
mod moving;
mod outputs;
pub mod toy;
mod translate;

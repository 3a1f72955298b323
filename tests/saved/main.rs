//! The commands that read a saved run, through the real binary.

mod apply;
#[path = "../common/mod.rs"]
mod common;
mod explore;
mod induce;
mod languages;
mod moving;
mod outputs;
mod toy;
mod translate;

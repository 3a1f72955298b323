//! The tests that go through the real binary and the public API. They share one test binary,
//! because each further one would be compiled and linked on its own.

mod auto;
mod common;
mod compatibility;
mod config;
mod folder;
mod report;
mod run;
mod saved;
mod sweep;
mod tune;
mod vector_files;

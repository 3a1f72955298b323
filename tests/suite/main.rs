//! The tests that go through the real binary and the public API. They share one test binary,
//! because each further one would be compiled and linked on its own.

mod auto;
mod common;
mod compatibility;
mod config;
mod dictionaries;
mod dictionary_formats;
mod error_analysis;
mod evidence;
mod folder;
mod nothing_lost;
mod other_systems;
mod paper_table;
mod report;
mod right_by_default;
mod run;
mod saved;
mod sound_figures;
mod sweep;
mod text;
mod tune;
mod vector_files;

//! Delimited text in any encoding, JSON Lines, TBX and spreadsheets.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lexmap::fuzzing::dictionary(&lexmap_fuzz::file(data)));

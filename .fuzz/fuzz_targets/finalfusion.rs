//! finalfusion files, plain and quantised.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lexmap_fuzz::read_vectors(
    data,
    lexmap::Format::Finalfusion
));

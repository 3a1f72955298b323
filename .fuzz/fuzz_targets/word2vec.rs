//! word2vec's binary format.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lexmap_fuzz::read_vectors(
    data,
    lexmap::Format::Word2vecBinary
));

//! word2vec text, GloVe and floret, and whatever a mutation turns them into.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lexmap_fuzz::read_vectors(data));

//! word2vec binary, .npy, finalfusion and fastText, whole and cut off.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    lexmap_fuzz::read_vectors(data);
    let last = data.last().map_or(0, |&byte| usize::from(byte));
    lexmap_fuzz::read_vectors(&data[..data.len() * last / 256]);
});

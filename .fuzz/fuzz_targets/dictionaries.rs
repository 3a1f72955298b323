//! Delimited text in any encoding, JSON Lines, TBX and spreadsheets.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // calamine can panic on a damaged .xls file. lexmap catches that, but libFuzzer aborts first.
    if !data.starts_with(b"\xD0\xCF\x11\xE0") {
        lexmap::fuzzing::dictionary(&lexmap_fuzz::file(data));
    }
});

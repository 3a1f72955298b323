//! The checks that every format makes of its shape, words and numbers.

use lexmap_core::error::Result;
use lexmap_core::limits::{MAX_DIMENSION, MAX_WORD_BYTES, MAX_WORDS};

/// Refuses a shape that no real file has, before anything is allocated for it.
pub(crate) fn check_shape(rows: u64, dimension: u64) -> Result<(usize, usize), String> {
    if !(1..=MAX_DIMENSION as u64).contains(&dimension) {
        Err(format!(
            "vectors of {dimension} dimensions are outside the limit of 1 to {MAX_DIMENSION}; \
             check that the file is intact"
        ))
    } else if rows > MAX_WORDS as u64 {
        Err(format!(
            "the header claims {rows} rows, more than the limit of {MAX_WORDS}; \
             check that the file is intact"
        ))
    } else {
        Ok((rows as usize, dimension as usize))
    }
}

/// Without an early exit, so that it is vectorised.
pub(crate) fn all_finite(values: &[f32]) -> bool {
    values.iter().fold(true, |finite, value| finite & value.is_finite())
}

pub(crate) fn not_finite(word: &str) -> String {
    format!(
        "the vector of {word} holds NaN or an infinite number; remove the row, or train again if \
         there are many"
    )
}

pub(crate) fn long_word() -> String {
    format!(
        "a word is longer than the limit of {MAX_WORD_BYTES} bytes; check that the file is intact"
    )
}

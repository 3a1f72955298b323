//! Little-endian fields from a stream. Memory grows with what was read, never with what was claimed.

use std::io::{BufRead, Read};

use lexmap_core::error::Result;
use lexmap_core::limits::MAX_WORD_BYTES;
use lexmap_core::progress::Task;
use lexmap_io::input::Input;

use crate::checks::long_word;
use crate::rows;

pub(crate) fn bytes<const N: usize>(input: &mut Input) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map_err(|error| input.fault(error))?;
    Ok(bytes)
}

pub(crate) fn floats(input: &mut Input, values: &mut [f32]) -> Result<()> {
    input.read_exact(bytemuck::cast_slice_mut(values)).map_err(|error| input.fault(error))?;
    if cfg!(target_endian = "big") {
        values.iter_mut().for_each(|value| *value = f32::from_bits(value.to_bits().swap_bytes()));
    }
    Ok(())
}

/// `count` floats, of which the first `keep` are returned.
pub(crate) fn table(input: &mut Input, count: u64, keep: u64, task: &Task) -> Result<Vec<f32>> {
    if input.size().is_some_and(|size| size / 4 < count) {
        return Err(lexmap_io::input::truncated(input.path()));
    }
    let mut values = Vec::new();
    let mut piece = vec![0.0; count.min(1 << 16) as usize];
    for start in (0..count).step_by(1 << 16) {
        let piece = &mut piece[..(count - start).min(1 << 16) as usize];
        floats(input, piece)?;
        let kept = &piece[..keep.saturating_sub(start).min(piece.len() as u64) as usize];
        if values.len() + kept.len() > values.capacity() {
            let known = if input.size().is_some() { keep } else { 2 * start + (1 << 16) };
            let more = keep.min(known) as usize - values.len();
            if !rows::reserve(&mut values, more) {
                return Err(input.error(TOO_LARGE));
            }
        }
        values.extend_from_slice(kept);
        task.advance(input.steps())?;
    }
    Ok(values)
}

const TOO_LARGE: &str =
    "out of memory: the model is too large for this machine; use its .vec file with `max_words`";

/// Reads up to `end` into `word`. Gives false if the input ends first.
pub(crate) fn word(input: &mut Input, end: u8, word: &mut Vec<u8>) -> Result<bool> {
    word.clear();
    let read = input.by_ref().take(MAX_WORD_BYTES as u64 + 2).read_until(end, word);
    read.map_err(|error| input.fault(error))?;
    let ended = word.pop_if(|last| *last == end).is_some();
    if !ended && word.len() > MAX_WORD_BYTES { Err(input.error(long_word())) } else { Ok(ended) }
}

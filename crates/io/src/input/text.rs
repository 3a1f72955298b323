//! Reading a whole file of text.

use std::path::Path;

use lexmap_core::error::Result;
use lexmap_core::origin::Repairs;

use super::decode::decode;
use super::{Foreign, HEAD_BYTES, Input};

/// Reads a config or a word list, in any encoding, of at most `max_bytes`. It may be empty.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String> {
    let mut input = Input::open(path)?;
    if input.is_spreadsheet() {
        return Err(input.error("this is a spreadsheet; save it as plain text"));
    }
    if !input.peek(HEAD_BYTES)?.trim_ascii().is_empty() {
        Foreign::refuse(&mut input)?;
    }
    let bytes = input.read_all(max_bytes)?;
    Ok(decode(&bytes, None, input.path(), &mut Repairs::default())?.0)
}

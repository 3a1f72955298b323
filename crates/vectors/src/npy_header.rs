//! The header of a NumPy file, and the arrays that hold words and not vectors.

use std::io::Read;

use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TABLE_BYTES;
use lexmap_core::origin::quoted;
use lexmap_io::input::{Input, truncated};
use serde::Deserialize;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// The Python dictionary in a header.
#[derive(Deserialize)]
pub(crate) struct Literal {
    pub descr: String,
    pub fortran_order: bool,
    pub shape: Vec<u64>,
}

type Decode<'a> = &'a dyn Fn(&[u8]) -> Vec<u8>;

/// The elements of an array of strings or whole numbers, as text.
pub(crate) fn read_words(input: &mut Input) -> Result<Vec<Vec<u8>>> {
    let Literal { descr, shape, .. } = read_header(input)?;
    let size = descr.get(2..).and_then(|size| size.parse::<usize>().ok()).filter(|&size| size > 0);
    let little = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    let (width, word): (usize, Decode) = match (descr.get(..2), size) {
        (Some("<U"), Some(size)) => (size.saturating_mul(4), &|bytes| {
            let letters = bytes.chunks(4).filter_map(|code| char::from_u32(little(code) as u32));
            letters.collect::<String>().into_bytes()
        }),
        (Some("|S"), Some(size)) => (size, &|bytes| bytes.to_vec()),
        (Some("<u"), Some(size @ ..=8)) => (size, &|bytes| little(bytes).to_string().into_bytes()),
        (Some("<i"), Some(size @ ..=8)) => (size, &|bytes| {
            let unused = 64 - 8 * bytes.len();
            ((little(bytes) << unused) as i64 >> unused).to_string().into_bytes()
        }),
        _ => {
            return Err(input.error(format!(
                "this array's type is {}, so it lists no words; save them with .astype(str), or as \
                 text with one on each line",
                quoted(&descr)
            )));
        }
    };
    let bytes = input.read_all(MAX_TABLE_BYTES)?;
    if shape.iter().try_fold(width as u64, |size, &n| size.checked_mul(n))
        != Some(bytes.len() as u64)
    {
        return Err(truncated(input.path()));
    }
    let unpadded = |bytes: &[u8]| {
        let mut word = word(bytes);
        while word.pop_if(|last| *last == 0).is_some() {}
        word
    };
    Ok(bytes.chunks(width).map(unpadded).collect())
}

pub(crate) fn read_header(input: &mut Input) -> Result<Literal> {
    const MAX_HEADER_BYTES: usize = 1 << 16;
    let mut start = [0; 8];
    input.read_exact(&mut start).map_err(|error| input.fault(error))?;
    if !start.starts_with(MAGIC) {
        return Err(input.error("this is not a .npy file; leave `format` out to have it detected"));
    }
    let mut length = [0; 4];
    input
        .read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])
        .map_err(|error| input.fault(error))?;
    let length = u32::from_le_bytes(length) as usize;
    let damaged = |input: &Input| input.error("its .npy header is damaged; save or copy it again");
    if length > MAX_HEADER_BYTES {
        return Err(damaged(input));
    }
    let mut text = vec![0; length];
    input.read_exact(&mut text).map_err(|error| input.fault(error))?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(input.error(not_floats("a record")));
    }
    // With square brackets for its tuple, the literal is YAML. Python 2 wrote sizes as `3L`.
    let text = String::from_utf8_lossy(&text).replace('(', "[").replace(')', "]").replace('L', "");
    serde_yaml::from_str(&text.replace(':', ": ")).map_err(|_| damaged(input))
}

pub(crate) fn not_floats(kind: &str) -> String {
    format!(
        "the array's type is {}, not floating point; save it with .astype('float32')",
        quoted(kind)
    )
}

//! NumPy's `.npy`: a matrix whose words are in a second file.

use std::io::Read;

use lexmap_core::error::Result;
use lexmap_core::origin::quoted;
use lexmap_core::progress::Task;
use lexmap_io::input::Input;
use serde::Deserialize;

use super::binary;
use super::matrix::{Float, RawMatrix};
use crate::ReadOptions;
use crate::checks::check_shape;
use crate::rows::RowCollector;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// The Python dictionary in a header.
#[derive(Deserialize)]
struct Literal {
    descr: String,
    fortran_order: bool,
    shape: Vec<u64>,
}

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    read_header(input)?.read(input, options, task)
}

fn read_header(input: &mut Input) -> Result<RawMatrix> {
    const MAX_HEADER_BYTES: usize = 1 << 16;
    let start: [u8; 8] = binary::bytes(input)?;
    if !start.starts_with(MAGIC) {
        return Err(input.error("this is not a .npy file; leave `format` out to have it detected"));
    }
    let length = match start[6] {
        1 => usize::from(u16::from_le_bytes(binary::bytes(input)?)),
        _ => u32::from_le_bytes(binary::bytes(input)?) as usize,
    };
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
    let literal = serde_yaml::from_str(&text.replace(':', ": ")).map_err(|_| damaged(input))?;
    matrix_of(&literal).map_err(|message| input.error(message))
}

fn not_floats(kind: &str) -> String {
    format!(
        "the array's type is {}, not floating point; save it with .astype('float32')",
        quoted(kind)
    )
}

fn matrix_of(literal: &Literal) -> Result<RawMatrix, String> {
    let kind = &literal.descr;
    let [order @ (b'<' | b'>'), b'f', width @ (b'2' | b'4' | b'8')] = *kind.as_bytes() else {
        return Err(not_floats(kind));
    };
    let [rows, dimension] = literal.shape[..] else {
        let sizes: Vec<String> = literal.shape.iter().map(u64::to_string).collect();
        return Err(format!(
            "the array's shape is {}; save a matrix with one row for each word",
            quoted(&sizes.join(","))
        ));
    };
    let (rows, dimension) = check_shape(rows, dimension)?;
    let float = match width {
        b'2' => Float::F16,
        b'4' => Float::F32,
        _ => Float::F64,
    };
    let by_column = literal.fortran_order;
    Ok(RawMatrix { rows, dimension, float, big_endian: order == b'>', by_column })
}

/// The header of a matrix of 32-bit floats, stored by row.
pub(crate) fn header(rows: usize, dimension: usize) -> Vec<u8> {
    // Any two sizes fit, and the data then begins at a multiple of 64 bytes, as the format asks.
    const LENGTH: u16 = 118;
    let literal =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dimension})}}");
    let padded = format!("{literal:width$}\n", width = usize::from(LENGTH) - 1);
    [MAGIC, &[1, 0], &LENGTH.to_le_bytes(), padded.as_bytes()].concat()
}

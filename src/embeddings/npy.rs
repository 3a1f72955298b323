//! NumPy's `.npy`: a matrix whose words are in a second file.

use std::io::Read;

use ndarray_npy::npy::header::{Header as Literal, Layout};

use super::checks::check_shape;
use super::matrix::{Float, Matrix};
use super::rows::Rows;
use super::{ReadOptions, binary};
use crate::error::{Error, Result};
use crate::io::input::{Input, quoted};
use crate::progress::Task;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<Rows> {
    read_header(input)?.read(input, options, task)
}

/// The header's parser allocates what the file claims and recurses on brackets, so it is given
/// only a header of the size and shape that a matrix has.
fn read_header(input: &mut Input) -> Result<Matrix> {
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
    // Python 2 wrote sizes as `3L`, and not every writer ends the header with a newline.
    text.retain(|&byte| byte != b'L');
    let text = text.trim_ascii();
    let length = (text.len() as u32 + 1).to_le_bytes();
    let header = [MAGIC, &[3, 0], &length, text, b"\n"].concat();
    let literal = Literal::from_reader(&mut &header[..]).map_err(|_| damaged(input))?;
    matrix_of(&literal).map_err(|message| input.error(message))
}

fn not_floats(kind: &str) -> String {
    format!(
        "the array's type is {}, not floating point; save it with .astype('float32')",
        quoted(kind)
    )
}

fn matrix_of(literal: &Literal) -> Result<Matrix, String> {
    let kind = literal.type_descriptor.as_string().map_or("a record", String::as_str);
    let [order @ (b'<' | b'>'), b'f', width @ (b'2' | b'4' | b'8')] = *kind.as_bytes() else {
        return Err(not_floats(kind));
    };
    let [rows, dimension] = literal.shape[..] else {
        let sizes: Vec<String> = literal.shape.iter().map(usize::to_string).collect();
        return Err(format!(
            "the array's shape is {}; save a matrix with one row for each word",
            quoted(&sizes.join(","))
        ));
    };
    let (rows, dimension) = check_shape(rows as u64, dimension as u64)?;
    let float = match width {
        b'2' => Float::F16,
        b'4' => Float::F32,
        _ => Float::F64,
    };
    let by_column = literal.layout.is_fortran();
    Ok(Matrix { rows, dimension, float, big_endian: order == b'>', by_column })
}

/// The header of a matrix of 32-bit floats, stored by row.
pub(super) fn header(rows: usize, dimension: usize) -> Result<Vec<u8>> {
    let header = "'<f4'".parse().ok().and_then(|type_descriptor| {
        let shape = vec![rows, dimension];
        Literal { type_descriptor, layout: Layout::Standard, shape }.to_bytes().ok()
    });
    header.ok_or_else(|| Error::invalid("this shape does not fit a .npy header"))
}

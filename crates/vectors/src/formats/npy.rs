//! NumPy's `.npy`: a matrix whose words are in a second file.

use lexmap_core::error::Result;
use lexmap_core::origin::quoted;
use lexmap_core::progress::Task;
use lexmap_io::input::Input;

use super::matrix::{Float, RawMatrix};
use crate::ReadOptions;
use crate::checks::check_shape;
use crate::npy_header::{Literal, MAGIC, not_floats, read_header};
use crate::rows::RowCollector;

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    let matrix = matrix_of(&read_header(input)?).map_err(|message| input.error(message))?;
    matrix.read(input, options, task)
}

fn matrix_of(literal: &Literal) -> Result<RawMatrix, String> {
    let kind = &literal.descr;
    // The header may hold any name that NumPy has for a type. Without `<` or `>`, the order is the machine's.
    let big_endian =
        kind.starts_with('>') || (!kind.starts_with('<') && cfg!(target_endian = "big"));
    let float = match kind.trim_start_matches(['<', '>', '=', '|']) {
        "f2" | "e" | "float16" | "half" => Float::F16,
        "f4" | "f" | "float32" | "single" => Float::F32,
        "f8" | "d" | "float64" | "double" | "float" => Float::F64,
        _ => return Err(not_floats(kind)),
    };
    let [rows, dimension] = literal.shape[..] else {
        let sizes: Vec<String> = literal.shape.iter().map(u64::to_string).collect();
        return Err(format!(
            "the array's shape is {}; save a matrix with one row for each word",
            quoted(&sizes.join(","))
        ));
    };
    let (rows, dimension) = check_shape(rows, dimension)?;
    let by_column = literal.fortran_order;
    Ok(RawMatrix { rows, dimension, float, big_endian, by_column })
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

//! NumPy's `.npy`: a matrix whose words are in a second file.

use std::io::Read;

use super::rows::check_shape;
use super::word_list::WordList;
use super::write::Sink;
use super::{Embeddings, ReadOptions, Rows, binary, word_list};
use crate::error::Result;
use crate::input::{Input, quoted, truncated};
use crate::progress::Task;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

struct Header {
    rows: usize,
    dimension: usize,
    /// Bytes in a number.
    width: usize,
    big_endian: bool,
    by_column: bool,
}

pub(super) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<Rows> {
    let header = read_header(input)?;
    let (count, dimension, width) = (header.rows, header.dimension, header.width);
    let total = count as u64 * dimension as u64 * width as u64;
    if input.size().is_some_and(|size| size < total) {
        return Err(truncated(input.path()));
    }
    let WordList { words, hash } = read_words(input, options, count)?;

    // A matrix stored by column has no whole row until its end.
    let mut columns = Vec::new();
    if header.by_column {
        let read = input.by_ref().take(total).read_to_end(&mut columns);
        if (read.map_err(|error| input.fault(error))? as u64) < total {
            return Err(truncated(input.path()));
        }
    }
    let mut rows = Rows::new(input.path(), dimension, options);
    rows.list_hash = hash;
    rows.expect(input.size().map_or(0, |_| count));
    let (mut bytes, mut vector) = (vec![0; dimension * width], vec![0.0; dimension]);
    for (row, word) in words.iter().enumerate() {
        if rows.is_full() {
            return Ok(rows);
        }
        if header.by_column {
            for (column, number) in bytes.chunks_exact_mut(width).enumerate() {
                number.copy_from_slice(&columns[(column * count + row) * width..][..width]);
            }
        } else {
            input.read_exact(&mut bytes).map_err(|error| input.fault(error))?;
        }
        header.decode(&mut bytes, &mut vector);
        rows.push(word, &vector)?;
        if row % 4096 == 0 {
            task.advance(input.steps())?;
        }
    }
    // A decompressor checks its sum only on reaching the end.
    input.peek(1)?;
    Ok(rows)
}

fn read_words(input: &Input, options: &ReadOptions, count: usize) -> Result<WordList> {
    let Some(path) = options.words.clone().or_else(|| word_list::find(input.path(), true)) else {
        return Err(input.error(format!(
            "a .npy matrix holds no words; list them, one a line, in {}, or name a list with `words`",
            word_list::usual_path(input.path()).display()
        )));
    };
    let list = word_list::read(&path)?;
    if list.words.len() != count {
        return Err(input.error(format!(
            "the matrix has {count} rows, but {} lists {} words; name the right list with `words`",
            path.display(),
            list.words.len()
        )));
    }
    Ok(list)
}

fn read_header(input: &mut Input) -> Result<Header> {
    let start: [u8; 8] = binary::bytes(input)?;
    if !start.starts_with(MAGIC) {
        return Err(input.error("this is not a .npy file; leave `format` out to have it detected"));
    }
    let length = match start[6] {
        1 => u32::from(u16::from_le_bytes(binary::bytes(input)?)),
        _ => u32::from_le_bytes(binary::bytes(input)?),
    };
    let mut text = vec![0; length.min(1 << 16) as usize];
    input.read_exact(&mut text).map_err(|error| input.fault(error))?;
    Header::parse(&String::from_utf8_lossy(&text)).map_err(|message| input.error(message))
}

impl Header {
    /// From a Python literal: `{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }`.
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.replace(' ', "").replace('"', "'");
        let between = |start: &str, end: char| Some(text.split_once(start)?.1.split_once(end)?.0);
        let kind = between("'descr':'", '\'').unwrap_or("a record");
        let (big_endian, width) = match kind.as_bytes() {
            [order @ (b'<' | b'>'), b'f', width @ (b'2' | b'4' | b'8')] => {
                (*order == b'>', usize::from(width - b'0'))
            }
            _ => {
                return Err(format!(
                    "the array's type is {}, not floating point; save it with .astype('float32')",
                    quoted(kind)
                ));
            }
        };
        let shape = between("'shape':(", ')').unwrap_or_default();
        let sizes = shape.split_terminator(',').map(|size| size.trim_end_matches('L').parse().ok());
        let Some(&[rows, dimension]) = sizes.collect::<Option<Vec<u64>>>().as_deref() else {
            return Err(format!(
                "the array's shape is {}; save a matrix with one row for each word",
                quoted(shape)
            ));
        };
        let (rows, dimension) = check_shape(rows, dimension)?;
        let by_column = text.contains("'fortran_order':True");
        Ok(Self { rows, dimension, width, big_endian, by_column })
    }

    fn decode(&self, bytes: &mut [u8], vector: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], vector: &mut [f32], value: impl Fn([u8; N]) -> f32) {
            vector.iter_mut().zip(bytes.as_chunks().0).for_each(|(slot, &raw)| *slot = value(raw));
        }
        if self.big_endian {
            bytes.chunks_exact_mut(self.width).for_each(<[u8]>::reverse);
        }
        match self.width {
            2 => each(bytes, vector, |raw| from_half(u16::from_le_bytes(raw))),
            4 => each(bytes, vector, f32::from_le_bytes),
            _ => each(bytes, vector, |raw| f64::from_le_bytes(raw) as f32),
        }
    }
}

fn from_half(bits: u16) -> f32 {
    // The product moves the exponent from a bias of 15 to one of 127, subnormals included.
    let size = match bits & 0x7FFF {
        0x7C00.. => f32::NAN,
        size => f32::from_bits(u32::from(size) << 13) * f32::from_bits((127 + 112) << 23),
    };
    if bits >> 15 == 1 { -size } else { size }
}

pub(super) fn write(space: &Embeddings, sink: &mut Sink) -> Result<()> {
    let (rows, dimension) = space.vectors.dim();
    let shape =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dimension}), }}");
    // Padded so that the numbers begin at byte 128, aligned as NumPy aligns them.
    sink.bytes(&[MAGIC, &[1, 0, 118, 0], format!("{shape:<117}\n").as_bytes()].concat())?;
    sink.rows(space, |out, _, vector| out.extend(vector.iter().flat_map(|v| v.to_le_bytes())))
}

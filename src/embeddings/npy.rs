//! NumPy's `.npy`: a matrix whose words are in a second file.

use std::io::{self, Read};

use half::f16;
use ndarray_npy::npy::header::{Header as Literal, Layout};

use super::checks::check_shape;
use super::rows::Rows;
use super::sink::Sink;
use super::word_list::{self, WordList};
use super::{Embeddings, ReadOptions, binary};
use crate::error::{Error, Result};
use crate::io::input::{Input, quoted, truncated};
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
    let list = read_words(input, options, count)?;

    // A matrix stored by column has no whole row until its end.
    let mut columns = Vec::new();
    if header.by_column {
        let read = input.by_ref().take(total).read_to_end(&mut columns);
        let fault = |error: io::Error| match error.kind() {
            io::ErrorKind::OutOfMemory => input.error(
                "out of memory: a matrix that is stored by column is read whole; save it by row, \
                 with numpy.ascontiguousarray, and read fewer words with `max_words`",
            ),
            _ => input.fault(error),
        };
        if (read.map_err(fault)? as u64) < total {
            return Err(truncated(input.path()));
        }
    }
    let mut rows = Rows::new(input.path(), dimension, options);
    rows.take_words_from(&list);
    rows.expect(input.size().map_or(0, |_| count));
    let (mut bytes, mut vector) = (vec![0; dimension * width], vec![0.0; dimension]);
    for (row, word) in list.words.iter().enumerate() {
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
    let list = word_list::read(&path, options, Some(count))?;
    list.check_count(count, input)?;
    Ok(list)
}

/// The header's parser allocates what the file claims and recurses on brackets, so it is given
/// only a header of the size and shape that a matrix has.
fn read_header(input: &mut Input) -> Result<Header> {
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
    Header::new(&literal).map_err(|message| input.error(message))
}

fn not_floats(kind: &str) -> String {
    format!(
        "the array's type is {}, not floating point; save it with .astype('float32')",
        quoted(kind)
    )
}

impl Header {
    fn new(literal: &Literal) -> Result<Self, String> {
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
        let (width, by_column) = (usize::from(width - b'0'), literal.layout.is_fortran());
        Ok(Self { rows, dimension, width, big_endian: order == b'>', by_column })
    }

    fn decode(&self, bytes: &mut [u8], vector: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], vector: &mut [f32], value: impl Fn([u8; N]) -> f32) {
            vector.iter_mut().zip(bytes.as_chunks().0).for_each(|(slot, &raw)| *slot = value(raw));
        }
        if self.big_endian {
            bytes.chunks_exact_mut(self.width).for_each(<[u8]>::reverse);
        }
        match self.width {
            2 => each(bytes, vector, |raw| f16::from_le_bytes(raw).to_f32()),
            4 => each(bytes, vector, f32::from_le_bytes),
            _ => each(bytes, vector, |raw| f64::from_le_bytes(raw) as f32),
        }
    }
}

pub(super) fn write(space: &Embeddings, sink: &mut Sink) -> Result<()> {
    let header = "'<f4'".parse().ok().and_then(|type_descriptor| {
        let shape = space.vectors.shape().to_vec();
        Literal { type_descriptor, layout: Layout::Standard, shape }.to_bytes().ok()
    });
    sink.bytes(&header.ok_or_else(|| Error::invalid("this shape does not fit a .npy header"))?)?;
    sink.rows(space, |out, _, vector| out.extend(vector.iter().flat_map(|v| v.to_le_bytes())))
}

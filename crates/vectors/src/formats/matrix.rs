//! A binary matrix whose words are in a second file, as `.npy` and safetensors hold one.

use std::io::{self, Read};

use half::{bf16, f16};
use lexmap_core::error::Result;
use lexmap_core::progress::Task;
use lexmap_io::input::{Input, truncated};

use crate::ReadOptions;
use crate::options::Naming;
use crate::rows::RowCollector;
use crate::word_list::{self, WordList};

#[derive(Clone, Copy)]
pub(crate) enum Float {
    F16,
    Bf16,
    F32,
    F64,
}

impl Float {
    fn width(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

pub(crate) struct RawMatrix {
    pub rows: usize,
    pub dimension: usize,
    pub float: Float,
    pub big_endian: bool,
    pub by_column: bool,
}

impl RawMatrix {
    /// The input must stand at the first number.
    pub fn read(
        &self,
        input: &mut Input,
        options: &ReadOptions,
        task: &Task,
    ) -> Result<RowCollector> {
        let (count, dimension, width) = (self.rows, self.dimension, self.float.width());
        let total = count as u64 * dimension as u64 * width as u64;
        if input.size().is_some_and(|size| size < total) {
            return Err(truncated(input.path()));
        }
        let mut list = read_words(input, options, count)?;

        // A matrix stored by column has no whole row until its end.
        let mut columns = Vec::new();
        if self.by_column {
            let read = input.by_ref().take(total).read_to_end(&mut columns);
            let fault = |error: io::Error| {
                match error.kind() {
            io::ErrorKind::OutOfMemory => input.error(
                "out of memory: a matrix that is stored by column is read whole; save it by row, \
                 with numpy.ascontiguousarray, and read fewer words with `max_words`",
            ),
            _ => input.fault(error),
        }
            };
            if (read.map_err(fault)? as u64) < total {
                return Err(truncated(input.path()));
            }
        }
        let mut rows = RowCollector::new(input.path(), dimension, options);
        list.iter().for_each(|list| rows.take_words_from(list));
        (rows.available, rows.is_counted, rows.is_numbered) = (Some(count), true, list.is_none());
        rows.expect(input.size().map_or(0, |_| count));
        let (mut bytes, mut vector) = (vec![0; dimension * width], vec![0.0; dimension]);
        for row in 0..count {
            if rows.is_full() {
                return Ok(rows);
            }
            if self.by_column {
                for (column, number) in bytes.chunks_exact_mut(width).enumerate() {
                    number.copy_from_slice(&columns[(column * count + row) * width..][..width]);
                }
            } else {
                input.read_exact(&mut bytes).map_err(|error| input.fault(error))?;
            }
            self.decode(&mut bytes, &mut vector);
            let word = list.as_mut().map(WordList::next_word).transpose()?.flatten();
            rows.push(&word.unwrap_or_default(), &vector)?;
            if row % 4096 == 0 {
                task.advance(input.steps())?;
            }
        }
        // A decompressor checks its sum only on reaching the end.
        input.peek(1)?;
        Ok(rows)
    }

    fn decode(&self, bytes: &mut [u8], vector: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], vector: &mut [f32], value: impl Fn([u8; N]) -> f32) {
            vector.iter_mut().zip(bytes.as_chunks().0).for_each(|(slot, &raw)| *slot = value(raw));
        }
        if self.big_endian {
            bytes.chunks_exact_mut(self.float.width()).for_each(<[u8]>::reverse);
        }
        match self.float {
            Float::F16 => each(bytes, vector, |raw| f16::from_le_bytes(raw).to_f32()),
            Float::Bf16 => each(bytes, vector, |raw| bf16::from_le_bytes(raw).to_f32()),
            Float::F32 => each(bytes, vector, f32::from_le_bytes),
            Float::F64 => each(bytes, vector, |raw| f64::from_le_bytes(raw) as f32),
        }
    }
}

/// There is no list if the rows are to go by their numbers.
fn read_words(input: &Input, options: &ReadOptions, count: usize) -> Result<Option<WordList>> {
    // A file with a loose name, such as `docs.txt`, may be something else, so it need not fit.
    let loosely = options.naming == Naming::Words;
    let named = options.words.clone().or_else(|| word_list::find(input.path(), loosely));
    match (options.naming, &named) {
        (Naming::Numbers, _) => Ok(None),
        (_, Some(path)) => {
            let list = word_list::read(path, options, Some(count))?;
            list.check_count(count, input).map(|()| Some(list))
        }
        (Naming::WordsIfAny, None) => {
            let list = word_list::find(input.path(), true);
            Ok(list.and_then(|path| word_list::read(&path, options, Some(count)).ok()).filter(|list| list.count == count))
        }
        (Naming::Words, None) => Err(input.error(format!(
            "this matrix holds no words; list them, one a line, in {}, or name a list with `words`. \
             To pair two matrices row by row, set `dictionary.shared: rows`",
            word_list::usual_path(input.path()).display()
        ))),
    }
}

//! finalfusion's own format, plain or quantised, through a memory map.

mod chunks;
mod verify;

pub(crate) use chunks::MAGIC;

use std::io::{BufReader, Seek};

use chunks::{FLOAT, MATRIX, NORMS, SIMPLE_VOCABULARY};
use finalfusion::io::MmapEmbeddings;
use finalfusion::prelude::{Embeddings as Model, StorageWrap, VocabWrap};
use finalfusion::storage::Storage;
use finalfusion::vocab::Vocab;
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Task;
use lexmap_io::input::{Input, truncated};
use verify::ChunkFault;

use crate::rows::RowCollector;
use crate::sink::Sink;
use crate::{Embeddings, ReadOptions, Subwords};

pub(crate) fn read(
    input: &mut Input,
    options: &ReadOptions,
    task: &Task,
) -> Result<(RowCollector, Option<Subwords>)> {
    let mut file = input.seekable()?;
    let damaged = |why: &str| {
        input.error(format!("this finalfusion file is damaged: {why}; download or copy it again"))
    };
    // SAFETY: the map is only read. As with any map, the file must not be changed meanwhile, and
    // lexmap itself only ever replaces files by renaming.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.map_err(Error::reading(input.path()))?;
    verify::verify(&bytes).map_err(|fault| match fault {
        ChunkFault::Truncated => truncated(input.path()),
        ChunkFault::Damaged(why) => damaged(why),
        ChunkFault::Other(message) => input.error(message),
    })?;
    drop(bytes);
    file.rewind().map_err(Error::reading(input.path()))?;
    let model = Model::<VocabWrap, StorageWrap>::mmap_embeddings(&mut BufReader::new(file))
        .map_err(|error| damaged(&error.to_string()))?;

    let words = model.vocab().words();
    let mut rows = RowCollector::new(input.path(), model.dims(), options);
    rows.available = Some(words.len());
    rows.expect(words.len());
    let mut vector = Vec::new();
    for (row, word) in words.iter().enumerate() {
        if rows.is_full() {
            break;
        }
        // The file holds unit vectors, and their lengths apart.
        let length = model.norms().map_or(1.0, |norms| norms[row]);
        vector.clear();
        vector.extend(model.storage().embedding(row).iter().map(|value| value * length));
        rows.push(word.as_bytes(), &vector)?;
        task.advance(0)?;
    }
    let has_words = !words.is_empty();
    let subwords = Subwords::of_model(model);
    if let Some(subwords) = subwords.as_ref().filter(|_| !has_words) {
        rows = subwords.listed_rows(input, options, task)?;
    }
    Ok((rows, subwords))
}

/// Written here because finalfusion's writer needs a second copy of the matrix and a seekable file.
pub(crate) fn write(space: &Embeddings, sink: &mut Sink) -> Result<()> {
    let (count, dimension) = space.vectors.dim();
    let length = |vector: &[f32]| vector.iter().map(|&v| f64::from(v).powi(2)).sum::<f64>().sqrt();
    let chunk = |out: &mut Vec<u8>, kind: u32, bytes: usize| {
        out.extend(kind.to_le_bytes());
        out.extend((bytes as u64).to_le_bytes());
        out.extend((count as u64).to_le_bytes());
    };

    let mut out = MAGIC.to_vec();
    out.extend([3, SIMPLE_VOCABULARY, MATRIX, NORMS].into_iter().flat_map(u32::to_le_bytes));
    let word_bytes: usize = space.words().map(|word| 4 + word.len()).sum();
    chunk(&mut out, SIMPLE_VOCABULARY, 8 + word_bytes);
    for word in space.words() {
        out.extend((word.len() as u32).to_le_bytes());
        out.extend(word.as_bytes());
    }
    let padding = 4 - out.len() % 4;
    chunk(&mut out, MATRIX, 16 + padding + 4 * count * dimension);
    out.extend([dimension as u32, FLOAT].into_iter().flat_map(u32::to_le_bytes));
    out.resize(out.len() + padding, 0);
    sink.bytes(&out)?;
    sink.rows(space.vectors(), |out, _, vector| {
        let length = length(vector).max(f64::MIN_POSITIVE);
        out.extend(vector.iter().flat_map(|&v| ((f64::from(v) / length) as f32).to_le_bytes()));
    })?;

    out.clear();
    chunk(&mut out, NORMS, 16 + 4 * count);
    // The padding is a whole word when the place is aligned already.
    out.extend([FLOAT, 0].into_iter().flat_map(u32::to_le_bytes));
    for vector in space.vectors.rows() {
        out.extend((length(&vector.to_vec()) as f32).to_le_bytes());
    }
    sink.bytes(&out)
}

//! One matrix of a safetensors file, such as a language model's table of token embeddings.

use std::io::{self, Read};

use lexmap_core::error::Result;
use lexmap_core::origin::quoted;
use lexmap_core::progress::Task;
use lexmap_core::sorting::Arrange;
use lexmap_io::input::{Input, truncated};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::binary;
use super::matrix::{Float, RawMatrix};
use crate::ReadOptions;
use crate::checks::check_shape;
use crate::rows::RowCollector;

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

/// The file begins with the length of its header, which is a JSON object.
pub(crate) fn recognizes(head: &[u8]) -> bool {
    head.split_first_chunk().is_some_and(|(&length, rest)| {
        u64::from_le_bytes(length) <= MAX_HEADER_BYTES && rest.starts_with(b"{")
    })
}

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    if !recognizes(input.peek(9)?) {
        let message = "this is not a safetensors file; leave `format` out to have it detected";
        return Err(input.error(message));
    }
    let (length, mut header) = (u64::from_le_bytes(binary::bytes(input)?), Vec::new());
    let read = input.by_ref().take(length).read_to_end(&mut header);
    if (read.map_err(|error| input.fault(error))? as u64) < length {
        return Err(truncated(input.path()));
    }
    let metadata: Metadata = serde_json::from_slice(&header).map_err(|error| {
        input.error(format!("its header is damaged ({error}); download or copy it again"))
    })?;
    let chosen = choose(&metadata, options.tensor.as_deref());
    let (matrix, start) = chosen.map_err(|message| input.error(message))?;
    let skipped = io::copy(&mut input.by_ref().take(start), &mut io::sink());
    skipped.map_err(|error| input.fault(error))?;
    matrix.read(input, options, task)
}

/// The matrix, and the number of bytes between the header and it.
fn choose(metadata: &Metadata, wanted: Option<&str>) -> Result<(RawMatrix, u64), String> {
    let mut matrices: Vec<(String, &TensorInfo)> = metadata.tensors().into_iter().collect();
    matrices.retain(|(_, tensor)| tensor.shape.len() == 2);
    // A model's table of embeddings is its tallest matrix.
    matrices.arrange_by(|a, b| b.1.shape[0].cmp(&a.1.shape[0]).then(a.0.cmp(&b.0)));
    let found = match (wanted, &matrices[..]) {
        (_, []) => return Err("it holds no matrix; save one with a row for each word".into()),
        (None, [only]) => Some(only),
        _ => matrices.iter().find(|(name, _)| Some(name.as_str()) == wanted),
    };
    let Some((name, tensor)) = found else {
        let shown = |(name, tensor): &(String, &TensorInfo)| format!("{name} {:?}", tensor.shape);
        let tallest: Vec<String> = matrices.iter().take(8).map(shown).collect();
        let fault = wanted.map_or(format!("it holds {} matrices", matrices.len()), |name| {
            format!("it has no matrix called {}", quoted(name))
        });
        return Err(format!("{fault}; name one with `tensor`, such as {}", tallest.join(", ")));
    };
    let float = match tensor.dtype {
        Dtype::F16 => Float::F16,
        Dtype::BF16 => Float::Bf16,
        Dtype::F32 => Float::F32,
        Dtype::F64 => Float::F64,
        other => return Err(format!("{} holds {other:?}; save it as float32", quoted(name))),
    };
    let (rows, dimension) = check_shape(tensor.shape[0] as u64, tensor.shape[1] as u64)?;
    let matrix = RawMatrix { rows, dimension, float, big_endian: false, by_column: false };
    Ok((matrix, tensor.data_offsets.0 as u64))
}

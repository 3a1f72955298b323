//! Writing a new table, or a copy of one in which only the vectors differ.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use half::f16;
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Progress, Task};
use lexmap_io::output::Output;
use ndarray::Array2;
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, ColumnWriterImpl};
use parquet::data_type::{ByteArray, ByteArrayType, DataType};
use parquet::errors::{ParquetError, Result as Encoded};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{
    SerializedColumnWriter, SerializedFileWriter, SerializedRowGroupWriter,
};
use parquet::schema::types::{Type, TypePtr};

use super::partitions::Partition;
use super::shard::ParquetShard;
use super::{columns, notes};
use crate::ReadOptions;
use crate::batch::{Batch, Batches};

type Out<'a> = &'a mut (dyn Write + Send);

/// A table with the columns `id`, unless the rows have none, and `embedding`.
pub(crate) fn write(has_ids: bool, batches: Batches, output: &Output) -> Result<()> {
    let failed = failed(output);
    output.write_sendable(|out| {
        let ids = Type::primitive_type_builder("id", Physical::BYTE_ARRAY)
            .with_repetition(Repetition::REQUIRED)
            .with_logical_type(Some(LogicalType::String));
        let fields = has_ids.then(|| ids.build().map(Arc::new)).into_iter();
        let fields = fields.chain([list_of_floats("embedding")]).collect::<Encoded<_>>();
        let mut file = fields.and_then(|fields| create(out, fields)).map_err(&failed)?;
        for batch in batches {
            let Batch { words, vectors, .. } = batch?;
            let mut write = |words: Option<Vec<String>>| {
                let mut group = file.next_row_group()?;
                if let Some(words) = words {
                    let ids: Vec<ByteArray> =
                        words.into_iter().map(|id| id.into_bytes().into()).collect();
                    let mut column = next_column(&mut group)?;
                    column.typed::<ByteArrayType>().write_batch(&ids, None, None)?;
                    column.close()?;
                }
                let mut column = next_column(&mut group)?;
                write_vectors(&mut column, &vectors)?;
                column.close()?;
                group.close().map(drop)
            };
            write(words).map_err(&failed)?;
        }
        file.close().map(drop).map_err(&failed)
    })
}

/// Copies shards into one file, with their vectors changed by `map`. Every column keeps its type, and
/// the others are copied as they are stored. Gives the number of rows and the new dimension.
pub(crate) fn rewrite(
    paths: &[PathBuf],
    (input, options): (&Path, &ReadOptions),
    (output, mapped): (&Output, Option<usize>),
    map: &mut dyn FnMut(Batch) -> Result<Batch>,
    progress: &dyn Progress,
) -> Result<(usize, usize)> {
    let open = |path| open_shard(path, options);
    let (first, failed) = (open(&paths[0])?, failed(output));
    let (schema, leaf) = (first.schema(), first.vectors);
    let mut fields = schema.root_schema().get_fields().to_vec();
    let mut partitions = Partition::all_of(input, paths);
    partitions.retain(|partition| fields.iter().all(|field| field.name() != partition.name));
    for partition in &partitions {
        fields.push(partition.field().map_err(&failed)?);
    }
    let (mut rows, mut dimension) = (0, None);
    output.write_sendable(|out| {
        let mut file = create(out, fields).map_err(&failed)?;
        for (place, path) in paths.iter().enumerate() {
            let shard = open(path)?;
            if shard.schema().root_schema().get_fields() != schema.root_schema().get_fields() {
                let message = "its columns differ from those of the first shard; name a folder for \
                               the output, so that each shard gets a file of its own";
                return Err(Error::in_file(path, message));
            }
            let name = path.file_name().unwrap_or_default().display();
            let task = Task::start(progress, &format!("mapping {name}"), shard.rows() as u64);
            for number in 0..shard.groups() {
                let mut group = file.next_row_group().map_err(&failed)?;
                copy_columns(&shard, number, 0..leaf, &mut group).map_err(&failed)?;
                let mut column = next_column(&mut group).map_err(&failed)?;
                shard.read_group(number, &mut dimension, &mut |piece| {
                    let text = |id: Option<Vec<u8>>| {
                        String::from_utf8_lossy(&id.unwrap_or_default()).into()
                    };
                    let words = shard.has_ids().then(|| piece.ids.into_iter().map(text).collect());
                    let vectors =
                        map(Batch { words, vectors: piece.vectors, total: None })?.vectors;
                    rows += vectors.nrows();
                    write_vectors(&mut column, &vectors).map_err(&failed)?;
                    task.advance(vectors.nrows() as u64).map(|()| true)
                })?;
                column.close().map_err(&failed)?;
                let rest = leaf + 1..schema.num_columns();
                copy_columns(&shard, number, rest, &mut group).map_err(&failed)?;
                let count = shard.metadata().row_group(number).num_rows() as usize;
                for partition in &partitions {
                    let column = next_column(&mut group).map_err(&failed)?;
                    partition.write(place, count, column).map_err(&failed)?;
                }
                group.close().map_err(&failed)?;
            }
        }
        let column = (columns::name(schema, leaf), schema.get_column_root_idx(leaf));
        for note in first.metadata().file_metadata().key_value_metadata().into_iter().flatten() {
            let note =
                mapped.map_or(Some(note.clone()), |length| notes::resized(note, column, length));
            if let Some(note) =
                note.filter(|note| partitions.is_empty() || !notes::lists_columns(note))
            {
                file.append_key_value_metadata(note);
            }
        }
        file.close().map(drop).map_err(&failed)
    })?;
    Ok((rows, mapped.or(dimension).unwrap_or(0)))
}

fn open_shard<'a>(path: &'a Path, options: &ReadOptions) -> Result<ParquetShard<'a>> {
    ParquetShard::open(File::open(path).map_err(Error::reading(path))?, path, options)
}

fn copy_columns(
    shard: &ParquetShard,
    number: usize,
    leaves: std::ops::Range<usize>,
    group: &mut SerializedRowGroupWriter<Out>,
) -> Encoded<()> {
    let stored = shard.metadata().row_group(number);
    stored.columns()[leaves].iter().try_for_each(|column| {
        let chunk = ColumnCloseResult {
            bytes_written: column.compressed_size() as u64,
            rows_written: stored.num_rows() as u64,
            metadata: column.clone(),
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        group.append_column(&shard.file, chunk)
    })
}

/// Floats from a model hardly compress, and their statistics serve no query.
fn create(out: Out<'_>, fields: Vec<TypePtr>) -> Encoded<SerializedFileWriter<Out<'_>>> {
    let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
    let properties = WriterProperties::builder()
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    SerializedFileWriter::new(out, Arc::new(schema), Arc::new(properties.build()))
}

/// A list in the three levels that the format's specification asks for.
fn list_of_floats(name: &str) -> Encoded<TypePtr> {
    let element = Type::primitive_type_builder("element", Physical::FLOAT);
    let element = Arc::new(element.with_repetition(Repetition::REQUIRED).build()?);
    let list = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
    let list = Arc::new(list.with_fields(vec![element]).build()?);
    let column = Type::group_type_builder(name).with_repetition(Repetition::REQUIRED);
    Ok(Arc::new(column.with_logical_type(Some(LogicalType::List)).with_fields(vec![list]).build()?))
}

fn next_column<'a>(
    group: &'a mut SerializedRowGroupWriter<Out>,
) -> Encoded<SerializedColumnWriter<'a>> {
    group.next_column()?.ok_or_else(|| ParquetError::General("a column is missing".into()))
}

fn write_vectors(column: &mut SerializedColumnWriter, vectors: &Array2<f32>) -> Encoded<()> {
    fn write<T: DataType>(
        column: &mut ColumnWriterImpl<T>,
        vectors: &Array2<f32>,
        convert: impl Fn(f32) -> T::T,
    ) -> Encoded<()> {
        let defined = vec![column.get_descriptor().max_def_level(); vectors.len()];
        let mut repeated = vec![1; vectors.len()];
        repeated.iter_mut().step_by(vectors.ncols()).for_each(|level| *level = 0);
        let values: Vec<T::T> = vectors.iter().copied().map(convert).collect();
        column.write_batch(&values, Some(&defined), Some(&repeated)).map(drop)
    }
    let half = |value| f16::from_f32(value).to_le_bytes().to_vec().into();
    match column.untyped() {
        ColumnWriter::FloatColumnWriter(column) => write(column, vectors, |value| value),
        ColumnWriter::DoubleColumnWriter(column) => write(column, vectors, f64::from),
        ColumnWriter::FixedLenByteArrayColumnWriter(column) => write(column, vectors, half),
        _ => Err(ParquetError::General("the vectors are not floats".into())),
    }
}

fn failed(output: &Output) -> impl Fn(ParquetError) -> Error {
    |error| {
        output.failed()(match error {
            ParquetError::External(cause) => {
                cause.downcast().map_or_else(io::Error::other, |own| *own)
            }
            other => io::Error::other(other),
        })
    }
}

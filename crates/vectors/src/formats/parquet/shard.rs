//! One Parquet file, read a page at a time whatever the size of its row groups.

use std::fs::File;
use std::path::Path;

use half::f16;
use lexmap_core::error::{Error, Result};
use lexmap_core::foreign::without_panic;
use lexmap_core::memory::batch_rows;
use lexmap_core::origin::Columns;
use ndarray::Array2;
use parquet::basic::SortOrder;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as Decoded};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use super::columns;
use crate::ReadOptions;
use crate::checks::{all_finite, check_shape, not_finite};
use crate::options::Naming;

pub(super) struct ParquetShard<'a> {
    pub path: &'a Path,
    pub file: File,
    /// The vectors' place among the leaves of the schema.
    pub vectors: usize,
    ids: Option<usize>,
    reader: SerializedFileReader<File>,
}

/// Some consecutive rows, whose numbers are all finite.
pub(super) struct Piece {
    /// Counted from 0 in the file.
    pub first_row: usize,
    /// This is empty if the file has no ids. A null one is `None`.
    pub ids: Vec<Option<Vec<u8>>>,
    pub vectors: Array2<f32>,
}

/// A column's values, with the levels that tell where its nulls are and where its lists begin.
struct Levels<T> {
    values: Vec<T>,
    defined: Vec<i16>,
    repeated: Vec<i16>,
}

impl<'a> ParquetShard<'a> {
    pub fn open(file: File, path: &'a Path, options: &ReadOptions) -> Result<Self> {
        let reader = decode(path, || SerializedFileReader::new(file.try_clone()?))?;
        let schema = reader.metadata().file_metadata().schema_descr();
        let fault = |message| Error::in_file(path, message);
        let vectors = columns::vectors(schema, options.vector_column.as_deref()).map_err(fault)?;
        let ids = columns::ids(schema, options.id_column.as_deref()).map_err(fault)?;
        let ids = ids.filter(|_| options.naming != Naming::Numbers);
        Ok(Self { path, file, vectors, ids, reader })
    }

    pub fn metadata(&self) -> &ParquetMetaData {
        self.reader.metadata()
    }

    pub fn schema(&self) -> &SchemaDescriptor {
        self.metadata().file_metadata().schema_descr()
    }

    pub fn has_ids(&self) -> bool {
        self.ids.is_some()
    }

    pub fn columns(&self) -> Columns {
        let name = |leaf| columns::name(self.schema(), leaf).to_owned();
        Columns { ids: self.ids.map(name), vectors: name(self.vectors) }
    }

    pub fn groups(&self) -> usize {
        self.metadata().num_row_groups()
    }

    pub fn rows(&self) -> usize {
        self.rows_before(self.groups())
    }

    fn rows_before(&self, group: usize) -> usize {
        let counts = self.metadata().row_groups()[..group].iter().map(|own| own.num_rows().max(0));
        counts.fold(0, |sum, count| sum.saturating_add(count as usize))
    }

    pub fn at_row(&self, row: usize, message: &str) -> Error {
        Error::in_file(self.path, format!("row {}: {message}", row + 1))
    }

    /// Gives `take` a row group's pieces until it answers false. The first vector of all sets
    /// `dimension`.
    pub fn read_group(
        &self,
        group: usize,
        dimension: &mut Option<usize>,
        take: &mut dyn FnMut(Piece) -> Result<bool>,
    ) -> Result<()> {
        let open =
            |leaf| decode(self.path, || self.reader.get_row_group(group)?.get_column_reader(leaf));
        let mut ids = self
            .ids
            .map(|leaf| Ok::<_, Error>((open(leaf)?, self.schema().column(leaf))))
            .transpose()?;
        let mut vectors = open(self.vectors)?;
        let (mut first_row, end) = (self.rows_before(group), self.rows_before(group + 1));
        while first_row < end {
            let wanted = dimension.map_or(1, batch_rows).min(end - first_row);
            let levels = decode(self.path, || read_floats(&mut vectors, wanted))?;
            let vectors = self.matrix(levels, first_row, dimension)?;
            let ids = match &mut ids {
                Some((reader, column)) => decode(self.path, || read_ids(reader, column, wanted))?,
                None => Vec::new(),
            };
            if vectors.nrows() != wanted || (self.has_ids() && ids.len() != wanted) {
                return Err(damaged(self.path, "a column has fewer rows than the table"));
            }
            if !take(Piece { first_row, ids, vectors })? {
                break;
            }
            first_row += wanted;
        }
        Ok(())
    }

    fn matrix(
        &self,
        Levels { values, defined, repeated }: Levels<f32>,
        first_row: usize,
        dimension: &mut Option<usize>,
    ) -> Result<Array2<f32>> {
        let present = self.schema().column(self.vectors).max_def_level();
        let (mut start, mut rows) = (0, 0);
        // A repetition level of 0 begins a list.
        for list in repeated.chunk_by(|_, &next| next != 0) {
            let (span, length) = (start..start + list.len(), list.len());
            let fault = |message: &str| Err(self.at_row(first_row + rows, message));
            let levels = defined.get(span.clone()).unwrap_or_default();
            if levels.iter().fold(false, |lacks, &level| lacks | (level != present)) {
                return fault(
                    "its vector is null or empty, or holds a null; remove the row, or fill it with zeros",
                );
            }
            let usual = *dimension.get_or_insert(length);
            if length != usual {
                return fault(&format!(
                    "its vector has {length} numbers, and those before it have {usual}; remove the \
                     row, or make its vector again"
                ));
            }
            if let Err(message) = check_shape(0, length as u64) {
                return fault(&message);
            }
            if !all_finite(values.get(span).unwrap_or_default()) {
                return fault(&not_finite("this row"));
            }
            (start, rows) = (start + length, rows + 1);
        }
        let matrix = Array2::from_shape_vec((rows, dimension.unwrap_or(0)), values);
        matrix.map_err(|_| damaged(self.path, "its lists and their numbers disagree"))
    }
}

fn read_levels<T: DataType, U>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    convert: impl FnMut(T::T) -> U,
) -> Decoded<Levels<U>> {
    let (mut values, mut defined, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
    reader.read_records(rows, Some(&mut defined), Some(&mut repeated), &mut values)?;
    Ok(Levels { values: values.into_iter().map(convert).collect(), defined, repeated })
}

fn read_floats(reader: &mut ColumnReader, rows: usize) -> Decoded<Levels<f32>> {
    match reader {
        ColumnReader::FloatColumnReader(reader) => read_levels(reader, rows, |value| value),
        ColumnReader::DoubleColumnReader(reader) => read_levels(reader, rows, |value| value as f32),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => read_levels(reader, rows, |bytes| {
            bytes.data().try_into().map_or(f32::NAN, |raw| f16::from_le_bytes(raw).to_f32())
        }),
        _ => Err(ParquetError::General("the vectors are not floats".into())),
    }
}

fn read_ids(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
) -> Decoded<Vec<Option<Vec<u8>>>> {
    let is_unsigned = column.sort_order() == SortOrder::UNSIGNED;
    let text = |signed: i64, unsigned: u64| {
        if is_unsigned { unsigned.to_string() } else { signed.to_string() }.into_bytes()
    };
    let Levels { values, defined, .. } = match reader {
        ColumnReader::ByteArrayColumnReader(own) => read_levels(own, rows, |id| id.data().to_vec()),
        ColumnReader::Int32ColumnReader(own) => {
            read_levels(own, rows, |id| text(id.into(), (id as u32).into()))
        }
        ColumnReader::Int64ColumnReader(own) => read_levels(own, rows, |id| text(id, id as u64)),
        ColumnReader::FixedLenByteArrayColumnReader(own) => {
            read_levels(own, rows, |id| uuid(id.data()))
        }
        _ => Err(ParquetError::General("the ids are neither text nor whole numbers".into())),
    }?;
    let mut values = values.into_iter();
    // A column that cannot be null has no levels.
    Ok(match column.max_def_level() {
        0 => values.map(Some).collect(),
        present => {
            defined.iter().map(|&level| (level == present).then(|| values.next())?).collect()
        }
    })
}

fn uuid(bytes: &[u8]) -> Vec<u8> {
    let dash = |place| if [4, 6, 8, 10].contains(&place) { "-" } else { "" };
    let parts = bytes.iter().enumerate().map(|(place, byte)| format!("{}{byte:02x}", dash(place)));
    parts.collect::<String>().into_bytes()
}

/// The crate's decoders panic on some damaged files, which must not end the caller's program.
pub(super) fn decode<T>(path: &Path, work: impl FnOnce() -> Decoded<T>) -> Result<T> {
    let decoded = without_panic(work).ok_or_else(|| damaged(path, "a page is damaged"))?;
    decoded.map_err(|error| damaged(path, &error.to_string()))
}

fn damaged(path: &Path, reason: &str) -> Error {
    let message = format!(
        "it cannot be read as Parquet ({reason}); copy it again if it may be truncated, or else \
         write it again with snappy, zstd, gzip or lz4 compression"
    );
    Error::in_file(path, message)
}

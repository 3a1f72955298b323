//! The columns that a Hive table keeps in its folders' names, as in `lang=de/part-0.parquet`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::Result as Encoded;
use parquet::file::writer::SerializedColumnWriter;
use parquet::schema::types::{Type, TypePtr};
use percent_encoding::percent_decode_str;

/// What Hive writes for a null.
const NULL: &str = "__HIVE_DEFAULT_PARTITION__";
const BATCH_ROWS: usize = 1 << 16;

pub(super) struct Partition {
    pub name: String,
    /// One for each shard.
    values: Vec<Option<String>>,
}

impl Partition {
    pub fn all_of(folder: &Path, shards: &[PathBuf]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        for (number, shard) in shards.iter().enumerate() {
            let folders = shard.strip_prefix(folder).ok().and_then(Path::parent);
            for part in folders.into_iter().flatten() {
                let Some((name, value)) = part.to_str().and_then(|part| part.split_once('='))
                else {
                    continue;
                };
                let name = decoded(name);
                let place = all.iter().position(|known| known.name == name).unwrap_or(all.len());
                if place == all.len() {
                    all.push(Self { name, values: vec![None; shards.len()] });
                }
                all[place].values[number] = (value != NULL).then(|| decoded(value));
            }
        }
        all
    }

    /// Readers of such folders take values for numbers if all of them are.
    fn is_whole(&self) -> bool {
        self.values
            .iter()
            .flatten()
            .all(|value| value.parse::<i64>().is_ok_and(|n| n.to_string() == *value))
    }

    pub fn field(&self) -> Encoded<TypePtr> {
        let field = match self.is_whole() {
            true => Type::primitive_type_builder(&self.name, Physical::INT64),
            false => Type::primitive_type_builder(&self.name, Physical::BYTE_ARRAY)
                .with_logical_type(Some(LogicalType::String)),
        };
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    }

    pub fn write(
        &self,
        shard: usize,
        rows: usize,
        mut column: SerializedColumnWriter,
    ) -> Encoded<()> {
        let value = self.values[shard].as_deref();
        for start in (0..rows).step_by(BATCH_ROWS) {
            let levels = vec![i16::from(value.is_some()); BATCH_ROWS.min(rows - start)];
            let values = value.into_iter().cycle().take(levels.len());
            if self.is_whole() {
                let numbers: Vec<i64> = values.filter_map(|value| value.parse().ok()).collect();
                column.typed::<Int64Type>().write_batch(&numbers, Some(&levels), None)?;
            } else {
                let texts: Vec<ByteArray> = values.map(ByteArray::from).collect();
                column.typed::<ByteArrayType>().write_batch(&texts, Some(&levels), None)?;
            }
        }
        column.close()
    }
}

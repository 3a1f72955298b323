//! Which of a table's columns hold the vectors and the ids.

use lexmap_core::origin::quoted;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor};

use crate::id_names::unlikeliness;

pub(super) fn vectors(schema: &SchemaDescriptor, wanted: Option<&str>) -> Result<usize, String> {
    let is_vector = |column: &ColumnDescriptor| {
        let is_float = matches!(column.physical_type(), Type::FLOAT | Type::DOUBLE)
            || (column.logical_type_ref() == Some(&LogicalType::Float16));
        is_float && column.max_rep_level() == 1
    };
    let found = those(schema, is_vector);
    match (wanted, &found[..]) {
        (_, []) => Err(format!(
            "no column holds lists of floats; put each row's vector in one column. It has {}",
            names(schema, &those(schema, |_| true))
        )),
        (None, &[only]) => Ok(only),
        _ => named(schema, &found, wanted, "vector_column"),
    }
}

pub(super) fn ids(
    schema: &SchemaDescriptor,
    wanted: Option<&str>,
) -> Result<Option<usize>, String> {
    let is_id = |column: &ColumnDescriptor| {
        let is_plain = column.converted_type() != ConvertedType::DECIMAL
            && !matches!(
                column.logical_type_ref(),
                Some(LogicalType::Timestamp(_) | LogicalType::Date)
            );
        let is_usable =
            matches!(column.physical_type(), Type::BYTE_ARRAY | Type::INT32 | Type::INT64)
                || column.logical_type_ref() == Some(&LogicalType::Uuid);
        is_plain && is_usable && column.max_rep_level() == 0
    };
    let found = those(schema, is_id);
    if wanted.is_some() {
        return named(schema, &found, wanted, "id_column").map(Some);
    }
    let rank = |&leaf: &usize| {
        let is_whole = matches!(schema.column(leaf).physical_type(), Type::INT32 | Type::INT64);
        unlikeliness(name(schema, leaf), is_whole)
    };
    Ok(found.into_iter().min_by_key(rank))
}

/// The leaves that pass a test and are the only ones of their column, unlike those of a struct.
fn those(schema: &SchemaDescriptor, test: impl Fn(&ColumnDescriptor) -> bool) -> Vec<usize> {
    let leaves = Vec::from_iter(0..schema.num_columns());
    let root = |leaf: usize| schema.get_column_root_idx(leaf);
    let columns = leaves.chunk_by(|&a, &b| root(a) == root(b)).filter(|leaves| leaves.len() == 1);
    columns.map(|leaves| leaves[0]).filter(|&leaf| test(&schema.column(leaf))).collect()
}

fn named(
    schema: &SchemaDescriptor,
    found: &[usize],
    wanted: Option<&str>,
    key: &str,
) -> Result<usize, String> {
    found.iter().copied().find(|&leaf| Some(name(schema, leaf)) == wanted).ok_or_else(|| {
        let fault = wanted.map_or("several columns hold lists of floats".to_owned(), |name| {
            format!("no suitable column is called {}", quoted(name))
        });
        format!("{fault}; set `{key}` to one of {}", names(schema, found))
    })
}

pub(super) fn name(schema: &SchemaDescriptor, leaf: usize) -> &str {
    schema.get_column_root(leaf).name()
}

fn names(schema: &SchemaDescriptor, leaves: &[usize]) -> String {
    let names: Vec<String> =
        leaves.iter().take(12).map(|&leaf| quoted(name(schema, leaf))).collect();
    names.join(", ")
}

//! JSON Lines: an object for each pair. The first object's keys are the table's header.

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map, Value};

use super::table::{Kind, Row, Table};
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;

/// Any JSON, so that other layouts get an error that names them. `{ }` is a pair of braces.
pub(super) fn recognizes(text: &str) -> bool {
    let text = text.trim_start_matches('\n');
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    let first_line = text.lines().next().unwrap_or_default();
    text.starts_with(['{', '['])
        && ["{\"", "[{\"", "[[\""].iter().any(|start| opening.starts_with(start))
        && (first_line.len() == 1 || first_line.contains([':', ',']))
}

pub(super) fn read(text: &str, path: &Path) -> Result<Table<'static>> {
    let mut keys: Vec<String> = Vec::new();
    let mut rows = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let wrong = || {
            let message = r#"expected one JSON object on each line, such as {"source": "house", "target": "Haus"}"#;
            Error::at_line(path, number, message)
        };
        let object: Map<String, Value> = serde_json::from_str(line).map_err(|_| wrong())?;
        if rows.is_empty() {
            keys = object.keys().take(MAX_COLUMNS).cloned().collect();
            rows.extend(Row::new(0, keys.iter().cloned().map(Cow::from).collect(), Kind::Data));
            // One object that maps every word to its translation is not a row.
            if text.trim() == line.trim() && super::header::source_and_target(&keys).is_none() {
                return Err(wrong());
            }
        }
        let cells = keys.iter().map(|key| match object.get(key) {
            Some(Value::String(word)) => word.clone().into(),
            Some(value @ (Value::Number(_) | Value::Bool(_))) => value.to_string().into(),
            _ => Cow::default(),
        });
        rows.push(Row { line: number, cells: cells.collect(), kind: Kind::Data });
    }
    Ok(Table { format: "jsonl", rows, has_header: true, guarded: false })
}

//! JSON Lines: an object for each pair. The first objects' keys are the table's header.

use std::borrow::Cow;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_COLUMNS;
use serde_json::{Map, Value};

use super::row::{CellKind, Row, Rows, SAMPLE_ROWS, Visit};

/// Parts the items of a list within one cell. It is ASCII's unit separator, which no word holds.
pub(crate) const NEXT_ITEM: &str = "\u{1F}";

/// Any JSON, so that other layouts get an error that names them. `{ }` is a pair of braces.
pub(crate) fn recognizes(text: &str) -> bool {
    let text = text.trim_start_matches('\n');
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(3).collect();
    let first_line = text.lines().next().unwrap_or_default();
    text.starts_with(['{', '['])
        && ["{\"", "[{\"", "[[\""].iter().any(|start| opening.starts_with(start))
        && (first_line.len() == 1 || first_line.contains([':', ',']))
}

pub(crate) struct JsonLines<'a> {
    text: &'a str,
    path: &'a Path,
    keys: Vec<String>,
}

impl<'a> JsonLines<'a> {
    pub fn open(text: &'a str, path: &'a Path) -> Result<Self> {
        let mut this = Self { text, path, keys: Vec::new() };
        // An optional key may be missing from the first object.
        for object in this.objects().take(SAMPLE_ROWS) {
            for (key, _) in object?.1 {
                if this.keys.len() < MAX_COLUMNS && !this.keys.contains(&key) {
                    this.keys.push(key);
                }
            }
        }
        // One object that maps every word to its translation is not a row.
        if !text.trim().contains('\n') && super::header::source_and_target(&this.keys).is_none() {
            return Err(not_an_object(path, 1));
        }
        Ok(this)
    }

    fn objects(&self) -> impl Iterator<Item = Result<(u64, Map<String, Value>)>> + use<'a> {
        let path = self.path;
        let lines = self.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        lines.map(move |(line, number)| {
            Ok((number, serde_json::from_str(line).map_err(|_| not_an_object(path, number))?))
        })
    }
}

impl Rows for JsonLines<'_> {
    fn scan(&mut self, visit: Visit) -> Result<()> {
        visit(Row {
            line: 0,
            cells: self.keys.iter().map(Cow::from).collect(),
            kind: CellKind::Data,
        })?;
        for object in self.objects() {
            let (line, object) = object?;
            let cells = self.keys.iter().map(|key| match object.get(key) {
                Some(Value::String(word)) => word.into(),
                Some(value @ (Value::Number(_) | Value::Bool(_))) => value.to_string().into(),
                Some(Value::Array(items)) => {
                    let words: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
                    words.join(NEXT_ITEM).into()
                }
                _ => Cow::default(),
            });
            if !visit(Row { line, cells: cells.collect(), kind: CellKind::Data })? {
                break;
            }
        }
        Ok(())
    }
}

fn not_an_object(path: &Path, line: u64) -> Error {
    let message =
        r#"expected one JSON object on each line, such as {"source": "house", "target": "Haus"}"#;
    Error::at_line(path, line, message)
}

//! The notes in a table's footer, in which Arrow, Spark and Hugging Face give its columns' types.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use parquet::file::metadata::KeyValue;
use serde_json::Value;

const ARROW: &str = "ARROW:schema";
const HUGGING_FACE: &str = "huggingface";
const SPARK: &str = "org.apache.spark.sql.parquet.row.metadata";
/// The number of `FixedSizeList` in the union `Type` of Arrow's Schema.fbs.
const FIXED_SIZE_LIST: u8 = 16;

/// Whether the note lists every column, so that a further one would contradict it.
pub(super) fn lists_columns(note: &KeyValue) -> bool {
    [ARROW, HUGGING_FACE, SPARK].contains(&note.key.as_str())
}

/// The note, for a table in which the lists of the column `name`, at `place`, have this length.
/// There is none if it cannot be understood.
pub(super) fn resized(
    note: &KeyValue,
    (name, place): (&str, usize),
    length: usize,
) -> Option<KeyValue> {
    let text = note.value.as_deref().unwrap_or_default();
    let value = match note.key.as_str() {
        ARROW => {
            let mut schema = STANDARD.decode(text).ok()?;
            if let Some(at) = Buffer(&schema).list_size(place)? {
                schema.get_mut(at..at + 4)?.copy_from_slice(&(length as i32).to_le_bytes());
            }
            STANDARD.encode(schema)
        }
        HUGGING_FACE => {
            let mut info: Value = serde_json::from_str(text).ok()?;
            let size = info.get_mut("info")?.get_mut("features")?.get_mut(name)?.get_mut("length");
            if let Some(size) = size.filter(|size| size.is_u64()) {
                *size = length.into();
            }
            info.to_string()
        }
        _ => return Some(note.clone()),
    };
    Some(KeyValue::new(note.key.clone(), value))
}

/// An Arrow message, which is a FlatBuffer. One number in it is changed, which is not worth the
/// time that Arrow's crates take to build.
struct Buffer<'a>(&'a [u8]);

impl Buffer<'_> {
    fn bytes<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn follow(&self, at: usize) -> Option<usize> {
        at.checked_add(u32::from_le_bytes(self.bytes(at)?) as usize)
    }

    /// Where a table's field of this number is stored.
    fn field(&self, table: usize, number: usize) -> Option<usize> {
        let back = i32::from_le_bytes(self.bytes(table)?) as isize;
        let places = table.checked_add_signed(-back)?;
        let short = |at: usize| self.bytes(at).map(|bytes| usize::from(u16::from_le_bytes(bytes)));
        let entry = Some(4 + 2 * number).filter(|&entry| Some(entry) < short(places))?;
        short(places + entry).filter(|&offset| offset > 0).map(|offset| table + offset)
    }

    /// Where the length of a column's lists is, if they have a fixed one.
    fn list_size(&self, column: usize) -> Option<Option<usize>> {
        let start = if self.0.starts_with(&[0xFF; 4]) { 8 } else { 4 };
        let schema = self.follow(self.field(self.follow(start)?, 2)?)?;
        let fields = self.follow(self.field(schema, 1)?)?;
        let field = self.follow(fields + 4 + 4 * column)?;
        if self.bytes(self.field(field, 2)?)? != [FIXED_SIZE_LIST] {
            return Some(None);
        }
        self.field(self.follow(self.field(field, 3)?)?, 0).map(Some)
    }
}

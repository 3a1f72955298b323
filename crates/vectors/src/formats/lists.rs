//! Text in which a row's whole vector is one field: `house,"[0.1,0.2]"` from pgvector or pandas,
//! JSON Lines from a vector store, or a word, a tab and `0.1,0.2`.

use std::io::{BufRead, Read};
use std::ops::Range;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_core::origin::{Columns, quoted};
use lexmap_core::progress::Task;
use lexmap_io::input::Input;
use serde_json::{Map, Value};

use super::text::{self, refusal};
use crate::ReadOptions;
use crate::checks::check_shape;
use crate::id_names::unlikeliness;
use crate::rows::RowCollector;
use crate::spelling::Decoder;
use crate::tokens::{BOM, cells, number};

const SEPARATORS: [u8; 5] = *b"\t;|, ";
const SAMPLE_LINES: usize = 20;
/// Stands for the list while the other cells of its row are split.
const LIST: &[u8] = b"[]";

#[derive(Clone, Copy)]
enum Style {
    Json,
    /// The list is in brackets, among cells that this parts.
    Bracketed(u8),
    /// What follows the word, and what stands between the numbers.
    Mixed(u8, u8),
}

/// A row's fields other than its vector. Only JSON names them in each row.
struct Row {
    fields: Vec<Vec<u8>>,
    names: Vec<String>,
    /// The place of the vector among the fields.
    list: usize,
    vector: Vec<f32>,
}

pub(crate) fn recognizes(head: &[u8]) -> bool {
    Style::of(head).is_some()
}

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    let style = Style::of(text::head(input)?).filter(|_| options.words.is_none());
    let style = style.ok_or_else(|| input.error(refusal::OWN_WORDS))?;
    let path = input.path().to_owned();
    let (mut bytes, mut lines, mut names) = (Vec::new(), 0, Vec::new());
    let mut table: Option<(RowCollector, usize, usize)> = None;
    loop {
        let line = lines + 1;
        let fault = |message: String| Error::at_line(&path, line, message);
        let count = style.next_record(input, &mut bytes)?;
        lines += count;
        let record = bytes.strip_prefix(BOM).unwrap_or(&bytes).trim_ascii_end();
        match &mut table {
            Some((rows, ..)) if count == 0 => rows.available = Some(rows.seen()),
            Some((rows, ..)) if rows.is_full() && !record.is_empty() => break,
            _ => {}
        }
        if count == 0 {
            break;
        }
        if bytes.len() > MAX_LINE_BYTES {
            return Err(fault(refusal::long_line()));
        }
        let row = style.parse(record, options.vector_column.as_deref());
        // word2vec's header passes for a word with one number.
        if line == 1
            && style.is_heading(record)
            && !row.as_ref().is_ok_and(|row| row.vector.len() > 1)
        {
            names = style.split(record).iter().map(|name| lossy(name)).collect();
            names.retain(|_| row.is_err());
            continue;
        }
        if record.is_empty() {
            continue;
        }
        let row = row.map_err(fault)?;
        let (rows, id, width) = match &mut table {
            Some(table) => table,
            None => {
                if !row.names.is_empty() {
                    names.clone_from(&row.names);
                }
                let id = id_column(&names, &row, options.id_column.as_deref()).map_err(fault)?;
                let (_, width) = check_shape(0, row.vector.len() as u64).map_err(fault)?;
                let mut rows = RowCollector::new(&path, width, options);
                rows.decoder = Decoder::of(options)?;
                rows.columns = (names.len() == row.fields.len() && !names.is_empty()).then(|| {
                    Columns { ids: Some(names[id].clone()), vectors: names[row.list].clone() }
                });
                table.insert((rows, id, width))
            }
        };
        if row.vector.len() != *width {
            return Err(fault(format!(
                "its vector has {} numbers, and those before it have {width}; correct or remove the line",
                row.vector.len()
            )));
        }
        let place = match row.names.is_empty() {
            true => Some(*id),
            false => row.names.iter().position(|name| *name == names[*id]),
        };
        let word = place.and_then(|place| row.fields.get(place));
        rows.push(
            word.ok_or_else(|| fault("this row has no id; give it one".into()))?,
            &row.vector,
        )?;
        task.advance(input.steps())?;
    }
    table.map(|table| table.0).ok_or_else(|| input.error("the file holds no vectors"))
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn id_column(names: &[String], row: &Row, wanted: Option<&str>) -> Result<usize, String> {
    let name = |place: usize| names.get(place).map_or("", String::as_str);
    let mut places = (0..row.fields.len()).filter(|&place| place != row.list);
    let Some(wanted) = wanted else {
        let rank =
            |&place: &usize| unlikeliness(name(place), cells::whole(&row.fields[place]).is_some());
        return places.min_by_key(rank).ok_or_else(|| "the row has no word or id; add one".into());
    };
    places.find(|&place| name(place) == wanted).ok_or_else(|| {
        let known: Vec<String> = names.iter().take(12).map(|name| quoted(name)).collect();
        format!(
            "no column is called {}; set `id_column` to one of {}",
            quoted(wanted),
            known.join(", ")
        )
    })
}

impl Style {
    /// The first line may be a heading, so it has no say unless it is the only one.
    fn of(head: &[u8]) -> Option<Self> {
        let head = head.strip_prefix(BOM).unwrap_or(head);
        let mut lines: Vec<&[u8]> = head.split(|&byte| byte == b'\n').take(SAMPLE_LINES).collect();
        // The head may end within a line.
        lines.truncate((lines.len() - 1).max(1));
        lines.iter_mut().for_each(|line| *line = line.trim_ascii_end());
        lines.retain(|line| !line.is_empty());
        let body = lines.get(usize::from(lines.len() > 1)..).filter(|body| !body.is_empty())?;
        if lines[0].starts_with(b"{\"") {
            return Some(Self::Json);
        }
        let rest = &head[body[0].as_ptr().addr() - head.as_ptr().addr()..];
        if let Some(list) = bracketed(rest).filter(|list| list.start < body[0].len()) {
            let beside = [&rest[..list.start], &rest[list.end..]];
            let mark = beside[0].trim_ascii_end().last().or(beside[1].first());
            let delimiter = mark.copied().filter(|mark| SEPARATORS.contains(mark));
            let is_tabbed = beside[0].contains(&b'\t');
            return Some(Self::Bracketed(if is_tabbed {
                b'\t'
            } else {
                delimiter.unwrap_or(b' ')
            }));
        }
        let pairs =
            SEPARATORS.into_iter().flat_map(|after| SEPARATORS.map(|between| (after, between)));
        let mut mixed =
            pairs.filter(|(a, b)| a != b && !(a.is_ascii_whitespace() && b.is_ascii_whitespace()));
        let fits = |&(after, between): &(u8, u8)| {
            // With two numbers and no point, the comma is a decimal one.
            let is_vector = |line: &&[u8]| {
                let row = Self::Mixed(after, between).parse(line, None);
                let tail = line.rsplit(|&byte| byte == after).next().unwrap_or_default();
                row.is_ok_and(|row| row.vector.len() > 2 - usize::from(tail.contains(&b'.')))
            };
            body.iter().all(is_vector)
        };
        mixed.find(fits).map(|(after, between)| Self::Mixed(after, between))
    }

    /// Gives the number of lines that were read. NumPy wraps a list over several.
    fn next_record(self, input: &mut Input, bytes: &mut Vec<u8>) -> Result<u64> {
        bytes.clear();
        let mut lines = 0;
        loop {
            let room = (MAX_LINE_BYTES + 1 - bytes.len()) as u64;
            let read = input.by_ref().take(room).read_until(b'\n', bytes);
            if read.map_err(|error| input.fault(error))? == 0 {
                return Ok(lines);
            }
            lines += 1;
            let last = |mark: u8| memchr::memrchr(mark, bytes);
            if !matches!(self, Self::Bracketed(_)) || last(b'[') <= last(b']') {
                return Ok(lines);
            }
        }
    }

    fn is_heading(self, line: &[u8]) -> bool {
        !matches!(self, Self::Json) && !line.contains(&b'[') && !line.contains(&b'.')
    }

    fn split(self, line: &[u8]) -> Vec<Vec<u8>> {
        let (Self::Bracketed(delimiter) | Self::Mixed(delimiter, _)) = self else {
            return Vec::new();
        };
        cells::split(line, delimiter).map(|cell| cells::content(cell).into()).collect()
    }

    fn parse(self, line: &[u8], wanted: Option<&str>) -> Result<Row, String> {
        let no_list =
            || "expected a word or id and a list of numbers; correct or remove the line".to_owned();
        let (fields, list, vector) = match self {
            Self::Json => return json_row(line, wanted),
            Self::Bracketed(_) => {
                let span = bracketed(line).ok_or_else(no_list)?;
                let fields = self.split(&[&line[..span.start], LIST, &line[span.end..]].concat());
                let list = fields.iter().rposition(|field| field == LIST).ok_or_else(no_list)?;
                (fields, list, numbers(&line[span], b",; \t\r\n[]{}\"")?)
            }
            Self::Mixed(after, between) => {
                let end = memchr::memrchr(after, line).ok_or_else(no_list)?;
                let word = cells::content(line[..end].trim_ascii()).into();
                let marks = [between, b' ', b'"'];
                (vec![word, LIST.into()], 1, numbers(&line[end + 1..], &marks[..])?)
            }
        };
        Ok(Row { fields, names: Vec::new(), list, vector })
    }
}

/// The first list of numbers in brackets, with any quotes around it. `[1]` is more likely a word.
fn bracketed(text: &[u8]) -> Option<Range<usize>> {
    memchr::memchr2_iter(b'[', b'{', text).find_map(|start| {
        let is_inside = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE,; \t\r\nnaif".contains(byte);
        let inside = &text[start + 1..][..text[start + 1..].iter().take_while(is_inside).count()];
        let end = start + inside.len() + 2;
        let is_list = inside.contains(&b'.') && inside.iter().any(|byte| b",; ".contains(byte))
            || inside.iter().filter(|&&byte| byte == b',').count() > 3;
        let is_quoted = start > 0 && text[start - 1] == b'"' && text.get(end) == Some(&b'"');
        let margin = usize::from(is_quoted);
        (is_list && b"]}".contains(text.get(end - 1)?)).then(|| start - margin..end + margin)
    })
}

fn numbers(text: &[u8], marks: &[u8]) -> Result<Vec<f32>, String> {
    let read = |field: &[u8]| {
        number::parse(field).ok_or_else(|| match field {
            b"..." => "NumPy has shortened this vector with `...`; save it as a list".to_owned(),
            _ => format!("{} is not a number; correct or remove the line", quoted(&lossy(field))),
        })
    };
    text.split(|byte| marks.contains(byte)).filter(|field| !field.is_empty()).map(read).collect()
}

fn json_row(line: &[u8], wanted: Option<&str>) -> Result<Row, String> {
    let object: Map<String, Value> = serde_json::from_slice(line).map_err(|_| {
        r#"expected one JSON object on each line, such as {"id": "house", "vector": [0.1, 0.2]}"#
    })?;
    let is_vector = |value: &Value| {
        value.as_array().is_some_and(|list| list.first().is_some_and(Value::is_number))
    };
    let lists = object
        .iter()
        .filter(|(key, value)| is_vector(value) && wanted.is_none_or(|name| name == *key));
    let (key, list) = match lists.collect::<Vec<_>>()[..] {
        [only] => only,
        [] => return Err("no key holds the list of numbers; give each object one".into()),
        _ => return Err("several keys hold lists of numbers; name one with `vector_column`".into()),
    };
    let values = list.as_array().into_iter().flatten();
    let vector =
        values.map(|value| value.as_f64().map_or(f32::NAN, |value| value as f32)).collect();
    let ids = object.iter().filter_map(|(name, value)| match value {
        Value::String(text) => Some((name.clone(), text.clone().into_bytes())),
        Value::Number(number) => Some((name.clone(), number.to_string().into_bytes())),
        _ => None,
    });
    let (names, fields) = [(key.clone(), LIST.into())].into_iter().chain(ids).unzip();
    Ok(Row { fields, names, list: 0, vector })
}

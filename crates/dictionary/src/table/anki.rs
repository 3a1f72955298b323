//! Anki's "Notes in Plain Text", whose first lines say how to read the rest.

use std::borrow::Cow;
use std::path::Path;

use lexmap_core::error::Result;
use quick_xml::escape::unescape;

use super::fields::quoted_csv;
use super::row::{CellKind, Row, Rows, Visit};

const SEPARATORS: [(&str, char); 6] = [
    ("tab", '\t'),
    ("comma", ','),
    ("semicolon", ';'),
    ("space", ' '),
    ("pipe", '|'),
    ("colon", ':'),
];

pub(crate) struct AnkiNotes<'a> {
    text: &'a str,
    path: &'a Path,
    delimiter: char,
    has_html: bool,
    /// The columns, from 0, that hold a note's id, type, deck or tags, and so are no fields.
    others: Vec<usize>,
    directives: u64,
}

impl<'a> AnkiNotes<'a> {
    pub fn open(text: &'a str, path: &'a Path) -> Option<Self> {
        let directives = || text.lines().map_while(|line| line.strip_prefix('#')?.split_once(':'));
        let value =
            |key: &str| directives().find(|pair| pair.0 == key).map(|pair| pair.1.to_lowercase());
        let named = value("separator")?;
        let is_named =
            |(name, mark): &&(&str, char)| named.trim() == *name || named.chars().eq([*mark]);
        let columns = directives().filter(|(key, _)| key.ends_with(" column"));
        Some(Self {
            text,
            path,
            delimiter: SEPARATORS.iter().find(is_named)?.1,
            has_html: value("html").is_some_and(|html| html.trim() == "true"),
            others: columns
                .filter_map(|(_, number)| number.trim().parse::<usize>().ok()?.checked_sub(1))
                .collect(),
            directives: directives().count() as u64,
        })
    }

    /// What a card shows of a field. A break between lines parts two translations.
    fn shown(&self, field: &str) -> String {
        let mut text = without(field, "[sound:", ']');
        if self.has_html {
            let lines = ["<br", "<div", "<li"]
                .iter()
                .fold(text, |text, tag| text.replace(tag, &format!("\n{tag}")));
            text = without(&lines, "<", '>').replace("&nbsp;", " ");
            text = unescape(&text).map_or_else(|_| text.clone(), Cow::into_owned);
        }
        text.trim().to_owned()
    }
}

fn without(text: &str, opening: &str, end: char) -> String {
    let mut parts = text.split(opening);
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |kept, part| {
        kept + part.split_once(end).map_or(part, |rest| rest.1)
    })
}

impl Rows for AnkiNotes<'_> {
    fn scan(&mut self, visit: Visit) -> Result<()> {
        quoted_csv(
            self.text,
            self.delimiter,
            false,
            self.path,
            &mut |Row { line, cells, .. }| {
                if line <= self.directives {
                    return Ok(true);
                }
                let fields =
                    cells.iter().enumerate().filter(|(column, _)| !self.others.contains(column));
                let cells = fields.map(|(_, field)| self.shown(field).into()).collect();
                Row { line, cells, kind: CellKind::Data }.offer(visit)
            },
        )
    }
}

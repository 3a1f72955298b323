//! The sheets that a speaker fills in. None shows the model's confidence, which would bias them.

use std::io::{self, Write};

use lexmap_core::details::SentencePair;
use lexmap_core::error::Result;
use lexmap_io::output::Output;
use serde::Serialize;
use serde_json::json;

use super::row::SHEET_COLUMNS;
use crate::lookup::resolve::parts_of;
use crate::table::sheet::{SheetFormat, SheetTable};

/// These follow the [`SHEET_COLUMNS`], and are only there to help the reviewer.
const HINTS: [&str; 4] = ["example", "example_translation", "other candidates", "similar words"];

const SCRIPT: &str = concat!(
    include_str!("sheet-store.js"),
    include_str!("sheet-draw.js"),
    include_str!("sheet-input.js"),
    include_str!("sheet.js")
);

/// Whether a word comes back from a sheet as it was.
pub fn survives_a_sheet(word: &str) -> bool {
    !word.contains(|c: char| c.is_control() || c == '\u{FEFF}')
        && word.trim() == word
        && !word.is_empty()
}

#[derive(Serialize)]
pub struct SheetEntry {
    pub source: String,
    pub target: String,
    /// Why it is asked about. Every row has this, so that it survives sorting and copying.
    pub aim: &'static str,
    pub examples: Vec<SentencePair>,
    /// Further candidates.
    pub others: Vec<String>,
    /// Words near the source word, as a hint of its sense.
    pub neighbors: Vec<String>,
}

pub struct BlankSheet<'a> {
    pub languages: [String; 2],
    pub entries: &'a [SheetEntry],
}

impl BlankSheet<'_> {
    pub fn write(&self, output: &Output, format: SheetFormat) -> Result<()> {
        let name = output.path().file_stem().unwrap_or_default().to_string_lossy();
        output.write(|out| {
            let written = match format {
                SheetFormat::Html => out.write_all(self.page(&name).as_bytes()),
                _ => self.table(out, format),
            };
            written.map_err(output.failed())
        })
    }

    fn table(&self, out: &mut dyn Write, format: SheetFormat) -> io::Result<()> {
        let has_examples = self.entries.iter().any(|entry| !entry.examples.is_empty());
        let hints = HINTS.into_iter().skip(if has_examples { 0 } else { 2 });
        let widths =
            [22.0, 26.0, 10.0, 26.0, 10.0, 26.0].into_iter().chain(std::iter::repeat(60.0));
        let columns: Vec<_> = SHEET_COLUMNS.into_iter().chain(hints).zip(widths).collect();
        let row = |SheetEntry { source, target, aim, others, neighbors, examples }: &SheetEntry| {
            let sentences = [0, 1].map(|side| {
                examples.first().map(|example| example.marked(side)).unwrap_or_default()
            });
            let hints = sentences
                .into_iter()
                .filter(|_| has_examples)
                .chain([others, neighbors].map(|words| words.join(", ")));
            [source, target, "", "", aim, ""].map(str::to_owned).into_iter().chain(hints).collect()
        };
        SheetTable {
            name: "Review",
            columns: &columns,
            rows: &Vec::from_iter(self.entries.iter().map(row)),
        }
        .write(out, format)
    }

    fn page(&self, name: &str) -> String {
        let entry = |entry @ SheetEntry { others, examples, .. }: &SheetEntry| {
            let mut entry = json!(entry);
            // A pick becomes a correction, in which a comma would part it in two.
            entry["others"] =
                json!(Vec::from_iter(others.iter().filter(|word| parts_of(word).len() == 1)));
            let parts = |example: &SentencePair| json!({ "source": example.parts(0), "target": example.parts(1) });
            entry["examples"] = examples.iter().map(parts).collect();
            entry
        };
        let entries: Vec<_> = self.entries.iter().map(entry).collect();
        let mut data = json!({ "name": name, "languages": self.languages, "columns": SHEET_COLUMNS, "entries": entries });
        // The browser keeps the answers under this, so no other sheet may have it.
        data["id"] = json!(blake3::hash(data.to_string().as_bytes()).to_hex()[..32]);
        // The words come last, so that no marker among them is ever replaced.
        include_str!("sheet.html")
            .replacen("/*STYLE*/", include_str!("sheet.css"), 1)
            .replacen("/*SCRIPT*/", SCRIPT, 1)
            .replacen("/*DATA*/", &data.to_string().replace('<', "\\u003c"), 1)
    }
}

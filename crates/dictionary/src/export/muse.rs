//! Writing two words and a space on each line, as MUSE and VecMap read them.

use std::io::{self, Write};

use super::writer::{ExportRow, Exporter};
use crate::table::{delimited, header, jsonl, separator};
use crate::xml;

pub(super) struct Muse<'a> {
    out: &'a mut dyn Write,
    first_row: bool,
}

impl<'a> Muse<'a> {
    pub fn start(out: &'a mut dyn Write) -> Self {
        Self { out, first_row: true }
    }
}

impl Exporter for Muse<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let first_row = std::mem::take(&mut self.first_row);
        writeln!(self.out, "{}", line([row.source, row.target], first_row))
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.out.flush()
    }
}

/// Indented if it could be taken for anything but a pair. MUSE and VecMap ignore an indent.
fn line(words: [&str; 2], first_row: bool) -> String {
    let [source, target] = words.map(|word| word.replace([' ', '\t', '\n', '\r'], "_"));
    let line = format!("{source} {target}");
    let quoted = |word: &str| word.len() > 1 && word.starts_with('"');
    let opens_another_format = || {
        header::names_columns(&source, &target)
            || header::are_defaults(&[&source, &target])
            || jsonl::recognizes(&line)
            || xml::recognizes(&line)
            || line.starts_with('\u{FEFF}')
    };
    let misleading = line.starts_with('#')
        || quoted(&source)
        || quoted(&target)
        || [';', ',', '|'].iter().any(|&delimiter| delimited::parts(&line, delimiter))
        || separator::mark_in(&line, None).is_some()
        || (first_row && opens_another_format());
    if misleading { format!(" {line}") } else { line }
}

//! TermBase eXchange, the XML that translation tools share glossaries in.

use std::io::{self, Write};
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::Event;

use super::{Column, ExportRow, Pair, TableOptions};
use crate::error::{Error, Result};
use crate::input::{Repairs, quoted};

/// Synonyms multiply into pairs, so their number is bounded.
const MAX_SYNONYMS: usize = 100;

/// One concept's terms in one language.
struct Terms {
    language: String,
    terms: Vec<String>,
}

pub(super) fn recognizes(text: &str) -> bool {
    ["<?xml ", "<martif", "<tbx ", "<tbx>"]
        .iter()
        .any(|start| text.trim_start_matches('\n').starts_with(start))
}

/// Pairs the first entry's first two languages, unless `columns` chooses others.
pub(super) fn read(
    text: &str,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<Vec<Pair>> {
    let entries = entries(text, path)?;
    let Some(model) = entries.iter().find(|entry| entry.len() >= 2) else {
        let message = "this XML has no TBX entry with two languages; export it as TBX or CSV";
        return Err(Error::in_file(path, message));
    };
    let columns = options.columns.clone().unwrap_or([Column::Number(1), Column::Number(2)]);
    let languages = columns.each_ref().map(|column| match column {
        Column::Name(name) => name.to_lowercase(),
        Column::Number(number) => {
            model.get(number.wrapping_sub(1)).map_or_else(String::new, |set| set.language.clone())
        }
    });

    let mut pairs = Vec::new();
    for entry in &entries {
        let [sources, targets] = [0, 1].map(|side| {
            let set = match columns[side] {
                // Two spaces of one language differ only by their place.
                Column::Number(number) if languages[0] == languages[1] => {
                    entry.get(number.wrapping_sub(1))
                }
                _ => entry.iter().find(|set| set.language == languages[side]),
            };
            set.map_or(&[][..], |set| &set.terms)
        });
        if sources.is_empty() || targets.is_empty() {
            let term = entry.iter().flat_map(|set| &set.terms).next();
            repairs.note("entries without both words, skipped", || quoted(term.map_or("", |t| t)));
        }
        for source in sources {
            pairs.extend(targets.iter().map(|target| (source.clone(), target.clone())));
        }
    }
    Ok(pairs)
}

/// Takes the element names of both TBX 2008 and TBX 2019.
fn entries(text: &str, path: &Path) -> Result<Vec<Vec<Terms>>> {
    let mut reader = Reader::from_str(text);
    let broken = |at: u64, why: &dyn std::fmt::Display| {
        let line = text.bytes().take(at as usize).filter(|&byte| byte == b'\n').count() as u64;
        Error::at_line(path, line + 1, format!("the XML is broken ({why}); export it again"))
    };
    let mut entries: Vec<Vec<Terms>> = Vec::new();
    let (mut term, mut depth) = (None::<String>, 0_usize);
    loop {
        let at = reader.buffer_position();
        match (reader.read_event().map_err(|error| broken(at, &error))?, &mut term) {
            (Event::Start(tag), _) => {
                depth += 1;
                match (tag.local_name().as_ref(), entries.last_mut()) {
                    ("termEntry" | "conceptEntry", _) => entries.push(Vec::new()),
                    ("langSet" | "langSec", Some(entry)) => {
                        let language = tag.try_get_attribute("xml:lang").ok().flatten();
                        let language = language.map(|name| name.value.to_lowercase());
                        entry.push(Terms { language: language.unwrap_or_default(), terms: vec![] });
                    }
                    ("term", _) => term = Some(String::new()),
                    _ => {}
                }
            }
            (Event::Text(text), Some(term)) => term.push_str(&text),
            (Event::CData(text), Some(term)) => term.push_str(&text),
            (Event::GeneralRef(name), Some(term)) => {
                let reference = format!("&{};", &*name);
                term.push_str(&unescape(&reference).map_err(|error| broken(at, &error))?);
            }
            (Event::End(tag), _) => {
                depth = depth.saturating_sub(1);
                let ended = term.take_if(|_| tag.local_name().as_ref() == "term");
                let word = ended.as_deref().map_or("", |word| word.trim_matches([' ', '\t', '\n']));
                let set = entries.last_mut().and_then(|entry| entry.last_mut());
                if let Some(set) = set.filter(|_| !word.is_empty()) {
                    if set.terms.len() == MAX_SYNONYMS {
                        return Err(broken(at, &format!("over {MAX_SYNONYMS} synonyms")));
                    }
                    set.terms.push(word.to_owned());
                }
            }
            (Event::Eof, _) if depth > 0 => return Err(broken(at, &"the file is truncated")),
            (Event::Eof, _) => return Ok(entries),
            _ => {}
        }
    }
}

/// Escaped text. XML has no way at all to write most control characters.
fn xml(text: &str) -> String {
    let forbidden = |c: char| (c < ' ' && !"\t\n\r".contains(c)) || "\u{FFFE}\u{FFFF}".contains(c);
    escape(text.replace(forbidden, "\u{FFFD}")).into_owned()
}

/// TBX 2008, which more tools import than its successor.
pub(super) fn write_start(out: &mut dyn Write, source_language: &str) -> io::Result<()> {
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX" xml:lang="{}">
<martifHeader><fileDesc><sourceDesc><p>Induced by lexmap</p></sourceDesc></fileDesc></martifHeader>
<text><body>"#,
        xml(source_language)
    )
}

pub(super) fn write_entry(
    out: &mut dyn Write,
    row: &ExportRow,
    languages: &[String; 2],
) -> io::Result<()> {
    write!(out, "<termEntry><note>rank {}, cosine {:.4}", row.rank, row.cosine)?;
    if let Some(confidence) = row.confidence {
        write!(out, ", confidence {confidence:.4}")?;
    }
    write!(out, "</note>")?;
    for (language, word) in languages.iter().zip([row.source, row.target]) {
        let (language, word) = (xml(language), xml(word));
        write!(out, r#"<langSet xml:lang="{language}"><tig><term>{word}</term></tig></langSet>"#)?;
    }
    writeln!(out, "</termEntry>")
}

pub(super) fn write_end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</body></text>\n</martif>")
}

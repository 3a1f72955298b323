//! Writing LIFT 0.13, the version that FieldWorks and WeSay import.

use std::io::{self, Write};

use super::export_row::ExportRow;
use super::xml_export::{Markup, Place, escaped};

/// LIFT has no elements for these, so the header declares them as fields.
const FIELDS: [(&str, &str); 2] = [
    ("confidence", "The estimated chance, from 0 to 1, that the gloss is right."),
    ("origin", "Where the gloss comes from: seed, review or induced."),
];

pub(super) struct Lift;

/// The text must be escaped already.
fn form(language: &str, text: &str) -> String {
    format!(r#"<form lang="{language}"><text>{text}</text></form>"#)
}

impl Markup for Lift {
    fn name(&self) -> &'static str {
        "LIFT"
    }

    fn head(&self, out: &mut dyn Write, _: &Place) -> io::Result<()> {
        writeln!(out, "<lift version=\"0.13\" producer=\"lexmap\">\n<header><fields>")?;
        for (name, meaning) in FIELDS {
            writeln!(out, r#"<field tag="{name}">{}</field>"#, form("en", meaning))?;
        }
        writeln!(out, "</fields></header>")
    }

    fn open_entry(&self, out: &mut dyn Write, place: &Place, headword: &str) -> io::Result<()> {
        let form = form(&place.languages[0], &escaped(headword));
        write!(out, r#"<entry id="e{}"><lexical-unit>{form}</lexical-unit>"#, place.entry)
    }

    /// Each translation is a sense, since tools keep only one gloss in a language for a sense.
    fn translation(&self, out: &mut dyn Write, place: &Place, row: &ExportRow) -> io::Result<()> {
        let Place { languages: [_, language], entry, translation } = place;
        write!(out, r#"<sense id="e{entry}s{translation}">"#)?;
        write!(out, r#"<gloss lang="{language}"><text>{}</text></gloss>"#, escaped(row.target))?;
        let values = [row.confidence.map(|share| format!("{share:.4}")), Some(escaped(row.origin))];
        for ((name, _), value) in FIELDS.iter().zip(values) {
            if let Some(value) = value {
                write!(out, r#"<field type="{name}">{}</field>"#, form("en", &value))?;
            }
        }
        write!(out, "</sense>")
    }

    fn entry_end(&self) -> &'static str {
        "</entry>"
    }

    fn end(&self) -> &'static str {
        "</lift>"
    }
}

//! Writing LIFT 0.13, the version that FieldWorks and WeSay import.

use std::io;

use super::writer::ExportRow;
use super::xml::{Markup, Position, Tag, XmlWriter};

/// LIFT has no elements for these, so the header declares them as fields.
const FIELDS: [(&str, &str); 2] = [
    ("confidence", "The estimated chance, from 0 to 1, that the gloss is right."),
    ("origin", "Where the gloss comes from: seed, review or induced."),
];

pub(super) struct Lift;

/// A text in a language, within one more element.
fn form(xml: &mut XmlWriter, within: Tag, language: &str, text: &str) -> io::Result<()> {
    xml.text(&[within, ("form", &[("lang", language)]), ("text", &[])], text)
}

impl Markup for Lift {
    fn name(&self) -> &'static str {
        "LIFT"
    }

    fn head(&self, xml: &mut XmlWriter, _: &Position) -> io::Result<()> {
        xml.open(&[("lift", &[("version", "0.13"), ("producer", "lexmap")])])?;
        xml.end_line();
        xml.open(&[("header", &[]), ("fields", &[])])?;
        xml.end_line();
        for (name, meaning) in FIELDS {
            form(xml, ("field", &[("tag", name)]), "en", meaning)?;
            xml.end_line();
        }
        xml.close(2)
    }

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, headword: &str) -> io::Result<()> {
        xml.open(&[("entry", &[("id", &format!("e{}", place.entry))])])?;
        form(xml, ("lexical-unit", &[]), &place.languages[0], headword)
    }

    /// Each translation is a sense, since tools keep only one gloss in a language for a sense.
    fn translation(
        &self,
        xml: &mut XmlWriter,
        place: &Position,
        row: &ExportRow,
    ) -> io::Result<()> {
        let Position { languages: [_, language], entry, translation } = place;
        xml.open(&[("sense", &[("id", &format!("e{entry}s{translation}"))])])?;
        xml.text(&[("gloss", &[("lang", language)]), ("text", &[])], row.target)?;
        if let Some(confidence) = row.confidence {
            form(xml, ("field", &[("type", "confidence")]), "en", &format!("{confidence:.4}"))?;
        }
        form(xml, ("field", &[("type", "origin")]), "en", row.origin)?;
        xml.close(1)
    }
}

//! Writing LIFT 0.13, the version that FieldWorks and WeSay import.

use std::io;

use lexmap_core::details::Details;

use super::writer::ExportRow;
use super::xml::{Markup, Position, Tag, XmlWriter};

/// LIFT has no elements for these, so the header declares them as fields.
const FIELDS: [(&str, &str); 4] = [
    ("sense", "Which meaning of the headword the gloss translates."),
    ("gloss-gender", "The gender of the gloss."),
    ("confidence", "The estimated chance, from 0 to 1, that the gloss is right."),
    ("origin", "Where the gloss comes from: seed, review or induced."),
];

pub(super) struct Lift;

/// A text in a language, within one more element.
fn form(xml: &mut XmlWriter, within: Tag, language: &str, text: &str) -> io::Result<()> {
    xml.optional(&[within, ("form", &[("lang", language)]), ("text", &[])], text)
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

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, row: &ExportRow) -> io::Result<()> {
        let guid = place.guids[0].to_string();
        xml.open(&[("entry", &[("id", &guid), ("guid", &guid)])])?;
        form(xml, ("lexical-unit", &[]), &place.languages[0], row.source)
    }

    /// Each translation is a sense, since tools keep only one gloss in a language for a sense.
    fn translation(
        &self,
        xml: &mut XmlWriter,
        place: &Position,
        row: &ExportRow,
    ) -> io::Result<()> {
        let Position { languages: [source, language], guids: [_, guid], .. } = place;
        let Details { pos, gender, sense, target_gender, comment, examples, .. } = row.details;
        if row.target.is_empty() && row.details.is_empty() {
            return Ok(());
        }
        xml.open(&[("sense", &[("id", &guid.to_string())])])?;
        if !pos.is_empty() {
            xml.text(&[("grammatical-info", &[("value", pos)])], "")?;
        }
        if !gender.is_empty() {
            xml.text(&[("trait", &[("name", "gender"), ("value", gender)])], "")?;
        }
        xml.optional(&[("gloss", &[("lang", language)]), ("text", &[])], row.target)?;
        // FieldWorks shows a note only in a language that it glosses in.
        form(xml, ("note", &[]), language, comment)?;
        form(xml, ("field", &[("type", "sense")]), language, sense)?;
        form(xml, ("field", &[("type", "gloss-gender")]), language, target_gender)?;
        for example in examples {
            let mark: Tag = ("span", &[("class", "Strong")]);
            xml.open(&[("example", &[])])?;
            xml.marked(&[("form", &[("lang", source)]), ("text", &[])], mark, example.parts(0))?;
            xml.marked(
                &[("translation", &[]), ("form", &[("lang", language)]), ("text", &[])],
                mark,
                example.parts(1),
            )?;
            xml.close(1)?;
        }
        if let Some(confidence) = row.confidence {
            form(xml, ("field", &[("type", "confidence")]), "en", &format!("{confidence:.4}"))?;
        }
        form(
            xml,
            ("field", &[("type", "origin")]),
            "en",
            if row.target.is_empty() { "" } else { row.origin },
        )?;
        xml.close(1)
    }
}

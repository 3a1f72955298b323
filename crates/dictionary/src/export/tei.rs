//! Writing TEI P5, with the header and the entries that FreeDict's tools expect.

use std::io;

use super::writer::ExportRow;
use super::xml::{Markup, Position, XmlWriter};

const NOTES: &str = "Each translation has a note on its origin: seed, review or induced. A note on \
                     its confidence gives the estimated chance that it is right.";

pub(super) struct Tei;

/// The licence is left open, because it is for the dictionary's maker to choose.
fn describe_file(xml: &mut XmlWriter, place: &Position) -> io::Result<()> {
    let Position { languages: [source, target], entry: entries, .. } = place;
    xml.open(&[("fileDesc", &[]), ("titleStmt", &[])])?;
    xml.text(&[("title", &[])], &format!("{source} - {target} dictionary"))?;
    xml.open(&[("respStmt", &[])])?;
    xml.text(&[("resp", &[])], "Induced with")?;
    xml.text(&[("name", &[])], "lexmap")?;
    xml.close(2)?;
    xml.end_line();
    xml.text(&[("editionStmt", &[]), ("edition", &[])], "0.1")?;
    xml.text(&[("extent", &[])], &format!("{entries} headwords"))?;
    xml.end_line();
    xml.open(&[("publicationStmt", &[])])?;
    xml.text(&[("publisher", &[])], "Unpublished")?;
    xml.text(
        &[("availability", &[("status", "unknown")]), ("p", &[])],
        "No licence has been stated.",
    )?;
    xml.close(1)?;
    xml.end_line();
    xml.text(&[("sourceDesc", &[]), ("p", &[])], "Induced by lexmap from word embeddings.")?;
    xml.close(1)
}

impl Markup for Tei {
    fn name(&self) -> &'static str {
        "TEI"
    }

    fn counts_entries(&self) -> bool {
        true
    }

    fn head(&self, xml: &mut XmlWriter, place: &Position) -> io::Result<()> {
        xml.open(&[("TEI", &[("xmlns", "http://www.tei-c.org/ns/1.0")])])?;
        xml.end_line();
        xml.open(&[("teiHeader", &[("xml:lang", "en")])])?;
        describe_file(xml, place)?;
        xml.end_line();
        xml.text(&[("encodingDesc", &[]), ("projectDesc", &[]), ("p", &[])], NOTES)?;
        xml.end_line();
        xml.open(&[("profileDesc", &[]), ("langUsage", &[])])?;
        for language in &place.languages {
            xml.text(&[("language", &[("ident", language)])], "")?;
        }
        xml.close(3)?;
        xml.end_line();
        xml.open(&[("text", &[]), ("body", &[("xml:lang", &place.languages[0])])])?;
        // TEI does not allow an empty body.
        if place.entry == 0 { xml.text(&[("p", &[])], "") } else { Ok(()) }
    }

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, headword: &str) -> io::Result<()> {
        xml.open(&[("entry", &[("xml:id", &format!("e{}", place.entry))])])?;
        xml.text(&[("form", &[]), ("orth", &[])], headword)
    }

    /// Each translation is a sense, since nothing says that two of them are synonyms.
    fn translation(
        &self,
        xml: &mut XmlWriter,
        place: &Position,
        row: &ExportRow,
    ) -> io::Result<()> {
        let Position { languages: [_, language], translation, .. } = place;
        xml.open(&[("sense", &[("n", &translation.to_string())])])?;
        xml.open(&[("cit", &[("type", "trans"), ("xml:lang", language)])])?;
        xml.text(&[("quote", &[])], row.target)?;
        if let Some(confidence) = row.confidence {
            xml.text(&[("note", &[("type", "confidence")])], &format!("{confidence:.4}"))?;
        }
        xml.text(&[("note", &[("type", "origin"), ("xml:lang", "en")])], row.origin)?;
        xml.close(2)
    }
}

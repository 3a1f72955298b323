//! Writing TEI P5, with the header and the entries that FreeDict's tools expect.

use std::io;

use lexmap_core::details::Details;

use super::writer::ExportRow;
use super::xml::{Markup, Position, Tag, XmlWriter};

const NOTES: &str = "Each translation has a note on its origin: seed, review or induced. A note on \
                     its confidence gives the estimated chance that it is right.";

pub(super) struct Tei;

/// It has no `availability`, which must name a licence: that is for the dictionary's maker to choose.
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
    xml.close(1)?;
    xml.end_line();
    xml.text(&[("sourceDesc", &[]), ("p", &[])], "Induced by lexmap.")?;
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

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, row: &ExportRow) -> io::Result<()> {
        xml.open(&[("entry", &[("xml:id", &format!("e-{}", place.guids[0]))])])?;
        xml.text(&[("form", &[]), ("orth", &[])], row.source)
    }

    /// Each translation is a sense, since nothing says that two of them are synonyms.
    fn translation(
        &self,
        xml: &mut XmlWriter,
        place: &Position,
        row: &ExportRow,
    ) -> io::Result<()> {
        let Position { languages: [_, language], translation, guids: [_, guid], .. } = place;
        let Details { pos, gender, sense, target_gender, comment, examples, .. } = row.details;
        xml.open(&[(
            "sense",
            &[("n", &translation.to_string()), ("xml:id", &format!("s-{guid}"))],
        )])?;
        if !pos.is_empty() || !gender.is_empty() {
            xml.open(&[("gramGrp", &[])])?;
            xml.optional(&[("pos", &[])], pos)?;
            xml.optional(&[("gen", &[])], gender)?;
            xml.close(1)?;
        }
        xml.optional(&[("usg", &[("type", "hint")])], sense)?;
        let translated: Tag = ("cit", &[("type", "trans"), ("xml:lang", language)]);
        if !row.target.is_empty() {
            xml.open(&[translated])?;
            xml.text(&[("quote", &[])], row.target)?;
            xml.optional(&[("gramGrp", &[]), ("gen", &[])], target_gender)?;
            if let Some(confidence) = row.confidence {
                xml.text(&[("note", &[("type", "confidence")])], &format!("{confidence:.4}"))?;
            }
            xml.text(&[("note", &[("type", "origin"), ("xml:lang", "en")])], row.origin)?;
            xml.close(1)?;
        }
        for example in examples {
            xml.open(&[("cit", &[("type", "example")])])?;
            xml.marked(&[("quote", &[])], ("hi", &[]), example.parts(0))?;
            xml.marked(&[translated, ("quote", &[])], ("hi", &[]), example.parts(1))?;
            xml.close(1)?;
        }
        xml.optional(&[("note", &[])], comment)?;
        xml.close(1)
    }
}

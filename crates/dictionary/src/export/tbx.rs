//! Writing TBX 2008, which more tools import than its successor.

use std::io;

use lexmap_core::details::Details;

use super::writer::ExportRow;
use super::xml::{Markup, Position, XmlWriter};

pub(super) struct Tbx;

/// The standard allows only these values.
fn gender(xml: &mut XmlWriter, typed: &str) -> io::Result<()> {
    let name = match lexmap_core::grammar::gender(typed.trim_end_matches('.')) {
        _ if typed.is_empty() => "",
        Some('m') => "masculine",
        Some('f') => "feminine",
        _ if typed.starts_with('n') => "neuter",
        _ => "otherGender",
    };
    xml.optional(&[("termNote", &[("type", "grammaticalGender")])], name)
}

fn describe(
    xml: &mut XmlWriter,
    Details { pos, sense, comment, examples, .. }: &Details,
) -> io::Result<()> {
    xml.optional(&[("termNote", &[("type", "partOfSpeech")])], pos)?;
    xml.optional(&[("descrip", &[("type", "explanation")])], sense)?;
    for example in examples {
        xml.marked(
            &[("descrip", &[("type", "context")])],
            ("hi", &[("type", "entailedTerm")]),
            example.parts(1),
        )?;
    }
    xml.optional(&[("note", &[])], comment)
}

impl Markup for Tbx {
    fn name(&self) -> &'static str {
        "TBX"
    }

    fn needs_entries(&self) -> bool {
        true
    }

    fn head(&self, xml: &mut XmlWriter, place: &Position) -> io::Result<()> {
        xml.doctype(r#"martif PUBLIC "ISO 30042:2008A//DTD TBX core//EN" "TBXcoreStructV02.dtd""#)?;
        xml.open(&[("martif", &[("type", "TBX"), ("xml:lang", &place.languages[0])])])?;
        xml.end_line();
        xml.open(&[("martifHeader", &[]), ("fileDesc", &[])])?;
        xml.text(&[("sourceDesc", &[]), ("p", &[])], "Induced by lexmap")?;
        xml.close(1)?;
        xml.text(&[("encodingDesc", &[]), ("p", &[("type", "XCSURI")])], "TBXXCSV02.xcs")?;
        xml.close(1)?;
        xml.end_line();
        xml.open(&[("text", &[]), ("body", &[])])
    }

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, row: &ExportRow) -> io::Result<()> {
        let [source, target] = &place.languages;
        xml.open(&[("termEntry", &[("id", &format!("c-{}", place.guids[0]))])])?;
        xml.open(&[("langSet", &[("xml:lang", source)]), ("tig", &[])])?;
        xml.text(&[("term", &[])], row.source)?;
        gender(xml, &row.details.gender)?;
        // A language's set may not be empty, so a headword without a translation keeps its own details.
        if row.target.is_empty() {
            return describe(xml, row.details);
        }
        xml.close(2)?;
        xml.open(&[("langSet", &[("xml:lang", target)])])
    }

    fn translation(&self, xml: &mut XmlWriter, _: &Position, row: &ExportRow) -> io::Result<()> {
        if row.target.is_empty() {
            return Ok(());
        }
        let mut note = format!("rank {}", row.rank);
        for (name, figure) in [("cosine", row.cosine), ("confidence", row.confidence)] {
            if let Some(figure) = figure {
                note += &format!(", {name} {figure:.4}");
            }
        }
        xml.open(&[("tig", &[])])?;
        xml.text(&[("term", &[])], row.target)?;
        gender(xml, &row.details.target_gender)?;
        describe(xml, row.details)?;
        xml.text(&[("note", &[])], &format!("{note}, origin {}", row.origin))?;
        xml.close(1)
    }
}

//! Writing TBX 2008, which more tools import than its successor.

use std::io;

use super::writer::ExportRow;
use super::xml::{Markup, Position, XmlWriter};

pub(super) struct Tbx;

impl Markup for Tbx {
    fn name(&self) -> &'static str {
        "TBX"
    }

    fn head(&self, xml: &mut XmlWriter, place: &Position) -> io::Result<()> {
        xml.open(&[("martif", &[("type", "TBX"), ("xml:lang", &place.languages[0])])])?;
        xml.end_line();
        xml.open(&[("martifHeader", &[]), ("fileDesc", &[])])?;
        xml.text(&[("sourceDesc", &[]), ("p", &[])], "Induced by lexmap")?;
        xml.close(2)?;
        xml.end_line();
        xml.open(&[("text", &[]), ("body", &[])])
    }

    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, headword: &str) -> io::Result<()> {
        let [source, target] = &place.languages;
        xml.open(&[("termEntry", &[("id", &format!("c{}", place.entry))])])?;
        xml.text(&[("langSet", &[("xml:lang", source)]), ("tig", &[]), ("term", &[])], headword)?;
        xml.open(&[("langSet", &[("xml:lang", target)])])
    }

    fn translation(&self, xml: &mut XmlWriter, _: &Position, row: &ExportRow) -> io::Result<()> {
        let mut note = format!("rank {}", row.rank);
        for (name, figure) in [("cosine", row.cosine), ("confidence", row.confidence)] {
            if let Some(figure) = figure {
                note += &format!(", {name} {figure:.4}");
            }
        }
        xml.open(&[("tig", &[])])?;
        xml.text(&[("term", &[])], row.target)?;
        xml.text(&[("note", &[])], &format!("{note}, origin {}", row.origin))?;
        xml.close(1)
    }
}

//! Writing TBX 2008, which more tools import than its successor.

use std::io::{self, Write};

use super::export_row::ExportRow;
use super::xml_export::{Markup, Place, escaped};

pub(super) struct Tbx;

impl Markup for Tbx {
    fn name(&self) -> &'static str {
        "TBX"
    }

    fn head(&self, out: &mut dyn Write, place: &Place) -> io::Result<()> {
        writeln!(
            out,
            r#"<martif type="TBX" xml:lang="{}">
<martifHeader><fileDesc><sourceDesc><p>Induced by lexmap</p></sourceDesc></fileDesc></martifHeader>
<text><body>"#,
            place.languages[0]
        )
    }

    fn open_entry(&self, out: &mut dyn Write, place: &Place, headword: &str) -> io::Result<()> {
        let ([source, target], word) = (&place.languages, escaped(headword));
        write!(out, r#"<termEntry id="c{}"><langSet xml:lang="{source}">"#, place.entry)?;
        write!(out, r#"<tig><term>{word}</term></tig></langSet><langSet xml:lang="{target}">"#)
    }

    fn translation(&self, out: &mut dyn Write, _: &Place, row: &ExportRow) -> io::Result<()> {
        write!(out, "<tig><term>{}</term><note>rank {}", escaped(row.target), row.rank)?;
        for (name, figure) in [("cosine", row.cosine), ("confidence", row.confidence)] {
            if let Some(figure) = figure {
                write!(out, ", {name} {figure:.4}")?;
            }
        }
        write!(out, ", origin {}</note></tig>", escaped(row.origin))
    }

    fn entry_end(&self) -> &'static str {
        "</langSet></termEntry>"
    }

    fn end(&self) -> &'static str {
        "</body></text>\n</martif>"
    }
}

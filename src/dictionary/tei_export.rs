//! Writing TEI P5, with the header and the entries that FreeDict's tools expect.

use std::io::{self, Write};

use super::export_row::ExportRow;
use super::xml_export::{Markup, Place, escaped};

pub(super) struct Tei;

impl Markup for Tei {
    fn name(&self) -> &'static str {
        "TEI"
    }

    fn counts_entries(&self) -> bool {
        true
    }

    /// The licence is left open, because it is for the dictionary's maker to choose.
    fn head(&self, out: &mut dyn Write, place: &Place) -> io::Result<()> {
        let Place { languages: [source, target], entry: entries, .. } = place;
        writeln!(
            out,
            r#"<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader xml:lang="en">
<fileDesc>
<titleStmt><title>{source} - {target} dictionary</title>
<respStmt><resp>Induced with</resp><name>lexmap</name></respStmt></titleStmt>
<editionStmt><edition>0.1</edition></editionStmt>
<extent>{entries} headwords</extent>
<publicationStmt><publisher>Unpublished</publisher>
<availability status="unknown"><p>No licence has been stated.</p></availability></publicationStmt>
<sourceDesc><p>Induced by lexmap from word embeddings.</p></sourceDesc>
</fileDesc>
<encodingDesc><projectDesc><p>Each translation has a note on its origin: seed, review or induced.
A note on its confidence gives the estimated chance that it is right.</p></projectDesc></encodingDesc>
<profileDesc><langUsage><language ident="{source}"/><language ident="{target}"/></langUsage></profileDesc>
</teiHeader>
<text><body xml:lang="{source}">"#
        )?;
        // TEI does not allow an empty body.
        if *entries == 0 { writeln!(out, "<p/>") } else { Ok(()) }
    }

    fn open_entry(&self, out: &mut dyn Write, place: &Place, headword: &str) -> io::Result<()> {
        let word = escaped(headword);
        write!(out, r#"<entry xml:id="e{}"><form><orth>{word}</orth></form>"#, place.entry)
    }

    /// Each translation is a sense, since nothing says that two of them are synonyms.
    fn translation(&self, out: &mut dyn Write, place: &Place, row: &ExportRow) -> io::Result<()> {
        let Place { languages: [_, language], translation, .. } = place;
        write!(out, r#"<sense n="{translation}"><cit type="trans" xml:lang="{language}">"#)?;
        write!(out, "<quote>{}</quote>", escaped(row.target))?;
        if let Some(confidence) = row.confidence {
            write!(out, r#"<note type="confidence">{confidence:.4}</note>"#)?;
        }
        let origin = escaped(row.origin);
        write!(out, r#"<note type="origin" xml:lang="en">{origin}</note></cit></sense>"#)
    }

    fn entry_end(&self) -> &'static str {
        "</entry>"
    }

    fn end(&self) -> &'static str {
        "</body></text>\n</TEI>"
    }
}

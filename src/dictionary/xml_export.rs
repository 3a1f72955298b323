//! What the XML exports share: one entry for each source word, language tags and escaping.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::export_row::ExportRow;
use super::languages::language_tag;

/// Where the writing stands.
pub(super) struct Place {
    /// The BCP 47 tags of the two languages, which differ.
    pub languages: [String; 2],
    /// The number of the latest entry, and of the latest translation in it. Both count from 1.
    pub entry: usize,
    pub translation: usize,
}

/// The elements of one format.
pub(super) trait Markup {
    /// The format's name in messages.
    fn name(&self) -> &'static str;
    /// Whether the head gives the number of entries, which must then wait in memory for it.
    fn counts_entries(&self) -> bool {
        false
    }
    fn head(&self, out: &mut dyn Write, place: &Place) -> io::Result<()>;
    fn open_entry(&self, out: &mut dyn Write, place: &Place, headword: &str) -> io::Result<()>;
    fn translation(&self, out: &mut dyn Write, place: &Place, row: &ExportRow) -> io::Result<()>;
    fn entry_end(&self) -> &'static str;
    fn end(&self) -> &'static str;
}

pub(super) struct XmlExport {
    markup: &'static dyn Markup,
    place: Place,
    /// The word whose entry is open.
    headword: Option<String>,
    /// The entries so far, if the head is written last.
    held: Option<Vec<u8>>,
}

impl XmlExport {
    pub fn start(
        out: &mut dyn Write,
        markup: &'static dyn Markup,
        names: [&str; 2],
    ) -> io::Result<Self> {
        let mut languages = names.map(|name| language_tag(name).unwrap_or_else(|| "und".into()));
        // Tools tell the sides apart by their languages, so private-use subtags make them differ.
        let alike = languages[0] == languages[1];
        for (language, side) in languages.iter_mut().zip(["-x-source", "-x-target"]) {
            if alike || language == "und" {
                language.push_str(side);
            }
        }
        let place = Place { languages, entry: 0, translation: 0 };
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        if !markup.counts_entries() {
            markup.head(out, &place)?;
        }
        Ok(Self { markup, place, headword: None, held: markup.counts_entries().then(Vec::new) })
    }

    pub fn write(&mut self, out: &mut dyn Write, row: &ExportRow) -> io::Result<()> {
        let out: &mut dyn Write = match &mut self.held {
            Some(held) => held,
            None => out,
        };
        if self.headword.as_deref() != Some(row.source) {
            if self.headword.replace(row.source.to_owned()).is_some() {
                writeln!(out, "{}", self.markup.entry_end())?;
            }
            (self.place.entry, self.place.translation) = (self.place.entry + 1, 0);
            self.markup.open_entry(out, &self.place, row.source)?;
        }
        self.place.translation += 1;
        self.markup.translation(out, &self.place, row)
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(held) = &self.held {
            self.markup.head(out, &self.place)?;
            out.write_all(held)?;
        }
        if self.headword.is_some() {
            writeln!(out, "{}", self.markup.entry_end())?;
        }
        writeln!(out, "{}", self.markup.end())
    }
}

/// XML has no way at all to write most control characters, so they become U+FFFD.
pub(super) fn escaped(text: &str) -> String {
    let forbidden = |c: char| (c < ' ' && !"\t\n\r".contains(c)) || "\u{FFFE}\u{FFFF}".contains(c);
    escape(text.replace(forbidden, "\u{FFFD}")).into_owned()
}

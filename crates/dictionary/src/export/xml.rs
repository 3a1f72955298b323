//! What the XML exports share: one entry for each source word, language tags and elements.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use uuid::Uuid;

use super::writer::{ExportRow, Exporter};
use crate::guid::Guids;
use crate::languages::language_tag;

/// Where the writing stands.
pub(super) struct Position {
    /// The BCP 47 tags of the two languages, which differ.
    pub languages: [String; 2],
    /// The number of the latest entry, and of the latest translation in it. Both count from 1.
    pub entry: usize,
    pub translation: usize,
    /// The ids of those two.
    pub guids: [Uuid; 2],
}

/// The elements of one format.
pub(super) trait Markup {
    /// The format's name in messages.
    fn name(&self) -> &'static str;
    /// Whether the head gives the number of entries, which must then wait in memory for it.
    fn counts_entries(&self) -> bool {
        false
    }
    fn needs_entries(&self) -> bool {
        false
    }
    /// All that comes before the first entry. It leaves open the elements that hold the entries.
    fn head(&self, xml: &mut XmlWriter, place: &Position) -> io::Result<()>;
    /// Leaves open the elements that hold the translations.
    fn open_entry(&self, xml: &mut XmlWriter, place: &Position, row: &ExportRow) -> io::Result<()>;
    /// The row's translation is empty where there is none yet.
    fn translation(&self, xml: &mut XmlWriter, place: &Position, row: &ExportRow)
    -> io::Result<()>;
}

/// An element's name and attributes.
pub(super) type Tag<'a> = (&'static str, &'a [(&'a str, &'a str)]);

/// XML has no way at all to write most control characters.
fn allowed(text: &str) -> String {
    text.replace(
        |c: char| (c < ' ' && !"\t\n\r".contains(c)) || "\u{FFFE}\u{FFFF}".contains(c),
        "\u{FFFD}",
    )
}

/// A part of a document in memory, which knows its open elements.
pub(super) struct XmlWriter {
    writer: Writer<Vec<u8>>,
    open: Vec<&'static str>,
}

impl XmlWriter {
    fn new() -> Self {
        Self { writer: Writer::new(Vec::new()), open: Vec::new() }
    }

    /// Opens each element within the one before it.
    pub fn open(&mut self, tags: &[Tag]) -> io::Result<()> {
        for &(name, attributes) in tags {
            let mut start = BytesStart::new(name);
            attributes
                .iter()
                .for_each(|&(key, value)| start.push_attribute((key, &*allowed(value))));
            self.writer.write_event(Event::Start(start))?;
            self.open.push(name);
        }
        Ok(())
    }

    /// Closes the innermost `count` elements.
    pub fn close(&mut self, count: usize) -> io::Result<()> {
        for name in self.open.drain(self.open.len().saturating_sub(count)..).rev() {
            self.writer.write_event(Event::End(BytesEnd::new(name)))?;
        }
        Ok(())
    }

    /// A text within nested elements.
    pub fn text(&mut self, tags: &[Tag], text: &str) -> io::Result<()> {
        self.open(tags)?;
        self.writer.write_event(Event::Text(BytesText::new(&allowed(text))))?;
        self.close(tags.len())
    }

    /// As [`Self::text`], but nothing for an empty text.
    pub fn optional(&mut self, tags: &[Tag], text: &str) -> io::Result<()> {
        if text.is_empty() { Ok(()) } else { self.text(tags, text) }
    }

    /// A sentence within the `tags`, whose word is in the element `mark`.
    pub fn marked(
        &mut self,
        tags: &[Tag],
        mark: Tag,
        [before, word, after]: [&str; 3],
    ) -> io::Result<()> {
        self.open(tags)?;
        self.text(&[], before)?;
        self.optional(&[mark], word)?;
        self.text(&[], after)?;
        self.close(tags.len())
    }

    pub fn doctype(&mut self, content: &str) -> io::Result<()> {
        self.writer.write_event(Event::DocType(BytesText::from_escaped(content)))?;
        self.end_line();
        Ok(())
    }

    pub fn end_line(&mut self) {
        self.writer.get_mut().push(b'\n');
    }

    fn close_line(&mut self) -> io::Result<()> {
        if !self.open.is_empty() {
            self.close(self.open.len())?;
            self.end_line();
        }
        Ok(())
    }

    fn move_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.writer.get_ref())?;
        self.writer.get_mut().clear();
        Ok(())
    }
}

pub(super) struct XmlExport<'a> {
    out: &'a mut dyn Write,
    markup: &'static dyn Markup,
    place: Position,
    /// The word whose entry is open.
    headword: Option<String>,
    guids: Guids,
    /// The head, and the elements that it leaves open.
    frame: XmlWriter,
    entries: XmlWriter,
}

impl<'a> XmlExport<'a> {
    pub fn start(
        out: &'a mut dyn Write,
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
        let place = Position { languages, entry: 0, translation: 0, guids: Default::default() };
        let (frame, entries) = (XmlWriter::new(), XmlWriter::new());
        let mut export =
            Self { out, markup, place, headword: None, guids: Guids::default(), frame, entries };
        if !markup.counts_entries() {
            export.write_head()?;
        }
        Ok(export)
    }

    fn write_head(&mut self) -> io::Result<()> {
        self.frame.writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.frame.end_line();
        self.markup.head(&mut self.frame, &self.place)?;
        self.frame.end_line();
        self.frame.move_to(self.out)
    }
}

impl Exporter for XmlExport<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        if self.headword.as_deref() != Some(row.source) {
            self.entries.close_line()?;
            self.headword = Some(row.source.to_owned());
            self.place.entry += 1;
            self.place.translation = 0;
            self.place.guids[0] = self.guids.entry(row.source, &row.details.guid);
            self.markup.open_entry(&mut self.entries, &self.place, row)?;
        }
        self.place.guids[1] = self.guids.sense(self.place.guids[0], row.target);
        self.place.translation += 1;
        self.markup.translation(&mut self.entries, &self.place, row)?;
        if self.markup.counts_entries() { Ok(()) } else { self.entries.move_to(self.out) }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        if self.place.entry == 0 && self.markup.needs_entries() {
            let message = format!(
                "no pair was kept, and {} cannot be empty; keep more pairs, or write a .tsv file",
                self.markup.name()
            );
            return Err(io::Error::other(message));
        }
        if self.markup.counts_entries() {
            self.write_head()?;
        }
        for part in [&mut self.entries, &mut self.frame] {
            part.close_line()?;
            part.move_to(self.out)?;
        }
        self.out.flush()
    }
}

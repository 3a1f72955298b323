//! Walking through a dictionary in XML, with one entry at a time in memory as a tree.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::{MAX_WORD_BYTES, MAX_XML_DEPTH, MAX_XML_ENTRY_BYTES};
use lexmap_core::origin::quoted;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::languages::normalized;

const ROOTS: [&str; 7] = ["martif", "tbx", "TEI", "TEI.2", "teiCorpus", "lift", "dictionary"];
const SPACES: [char; 3] = [' ', '\t', '\n'];

pub(crate) fn recognizes(text: &str) -> bool {
    let openings = ["<?xml ", "<martif", "<tbx ", "<tbx>", "<!DOCTYPE "];
    if openings.iter().any(|opening| text.trim_start_matches('\n').starts_with(opening)) {
        return true;
    }
    // A tag could be a word too, as in `<s> <s>`, so more must speak for XML.
    let Some((tag, rest)) = opening_tag(text) else { return false };
    let (end, has_attributes) = (format!("</{}>", tag.name().as_ref()), tag.contains('='));
    if ROOTS.contains(&tag.local_name().as_ref()) {
        has_attributes || rest.contains(&end)
    } else {
        rest.trim_end().ends_with(&end) && (has_attributes || rest.starts_with(['\n', '<']))
    }
}

/// The name of the root element, without its namespace prefix.
pub(crate) fn root(text: &str) -> Option<String> {
    opening_tag(text).map(|(tag, _)| tag.local_name().as_ref().to_owned())
}

/// The root's tag and what follows it, unless something that XML does not allow comes first.
fn opening_tag(text: &str) -> Option<(BytesStart<'_>, &str)> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some((tag, text.get(reader.buffer_position() as usize..)?));
            }
            Event::Decl(_) | Event::PI(_) | Event::Comment(_) | Event::DocType(_) => {}
            Event::Text(text) if text.trim().is_empty() => {}
            _ => return None,
        }
    }
}

/// An element with all that it holds. Names are compared without their namespace prefix.
pub(crate) struct Element<'a> {
    tag: BytesStart<'a>,
    pub nodes: Vec<Node<'a>>,
    /// The `xml:lang` of the nearest element that has one. The root's is left out, because in TEI
    /// it often gives the language of the header.
    pub inherited_language: Option<String>,
    path: &'a Path,
    line: u64,
}

pub(crate) enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
    /// An entity that a DOCTYPE may define. It is never expanded, and is a fault only in a word.
    Entity(String),
}

impl<'a> Element<'a> {
    pub fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.tag.local_name().as_ref())
    }

    pub fn children(&self) -> impl Iterator<Item = &Element<'a>> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            _ => None,
        })
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        Some(self.tag.try_get_attribute(name).ok()??.value)
    }

    /// An attribute that holds a person's words.
    pub fn unescaped(&self, name: &str) -> String {
        let raw = self.attribute(name).unwrap_or_default();
        unescape(&raw).map_or_else(|_| raw.to_string(), Cow::into_owned)
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.children().find(|child| child.is(&[name]))
    }

    /// The text of a note, which may be of any length and is never a fault.
    pub fn prose(&self) -> String {
        self.marked("")
    }

    /// As [`Self::prose`], with double square brackets around the first child called `mark`.
    pub fn marked(&self, mark: &str) -> String {
        let marked = self.child(mark);
        let text = |node: &Node| match node {
            Node::Element(child) if marked.is_some_and(|own| std::ptr::eq(own, child)) => {
                format!("[[{}]]", child.prose())
            }
            Node::Element(child) => child.prose(),
            Node::Text(text) => text.to_string(),
            Node::Entity(reference) => reference.clone(),
        };
        String::from_iter(self.nodes.iter().map(text))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Whether an attribute has one of these values.
    pub fn has(&self, name: &str, values: &[&str]) -> bool {
        self.attribute(name).is_some_and(|value| values.contains(&&*value))
    }

    /// The element's own `xml:lang`, normalized.
    pub fn language(&self) -> Option<String> {
        language_of(&self.tag)
    }

    /// The trimmed text at any depth, other than that of the elements called `without`.
    pub fn text(&self, without: &[&str]) -> Result<String> {
        let mut text = String::new();
        self.append_text(&mut text, without)?;
        self.within_limit(text.trim_matches(SPACES)).map(str::to_owned)
    }

    /// As [`Self::text`], with one space where an editor has wrapped a phrase.
    pub fn word(&self, without: &[&str]) -> Result<String> {
        let text = self.text(without)?;
        let lines = text.lines().map(|line| line.trim_matches(SPACES));
        Ok(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "))
    }

    pub fn within_limit<'w>(&self, word: &'w str) -> Result<&'w str> {
        if word.len() > MAX_WORD_BYTES {
            let message = format!(
                "a word is longer than the limit of {MAX_WORD_BYTES} bytes; correct the entry"
            );
            return Err(Error::at_line(self.path, self.line, message));
        }
        Ok(word)
    }

    pub fn unknown_entity(&self, reference: &str) -> Error {
        let message = format!(
            "a word holds {}, but only XML's own entities are expanded; write the characters \
             themselves, as `xmllint --noent` does",
            quoted(reference)
        );
        Error::at_line(self.path, self.line, message)
    }

    fn append_text(&self, text: &mut String, without: &[&str]) -> Result<()> {
        for node in &self.nodes {
            match node {
                Node::Text(piece) => text.push_str(piece),
                Node::Entity(reference) => return Err(self.unknown_entity(reference)),
                Node::Element(child) if child.is(without) => {}
                Node::Element(child) => child.append_text(text, without)?,
            }
        }
        Ok(())
    }
}

fn language_of(tag: &BytesStart) -> Option<String> {
    Some(normalized(&tag.try_get_attribute("xml:lang").ok()??.value))
}

/// Gives `visit` each element that has one of these names and is not inside another such.
pub(crate) fn each(
    text: &str,
    path: &Path,
    names: &[&str],
    visit: &mut dyn FnMut(&Element) -> Result<()>,
) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // Every open element has a language here, and those of an entry are in `open` too.
    let (mut languages, mut open) = (Vec::<Option<String>>::new(), Vec::<Element>::new());
    let (mut line, mut counted, mut entry_start) = (1, 0, 0);
    loop {
        let at = reader.buffer_position();
        let passed = text.as_bytes().get(counted as usize..at as usize).unwrap_or_default();
        (line, counted) = (line + memchr::memchr_iter(b'\n', passed).count() as u64, at);
        let broken = |why: &dyn Display| {
            Error::at_line(path, line, format!("the XML is broken ({why}); export it again"))
        };
        if let Some(entry) = open.first().filter(|_| at - entry_start > MAX_XML_ENTRY_BYTES) {
            let message = format!(
                "an entry is longer than the limit of {MAX_XML_ENTRY_BYTES} bytes; correct it"
            );
            return Err(Error::at_line(path, entry.line, message));
        }
        let node = match reader.read_event().map_err(|error| broken(&error))? {
            Event::Start(_) if languages.len() == MAX_XML_DEPTH => {
                return Err(broken(&format!("it is nested more than {MAX_XML_DEPTH} levels deep")));
            }
            Event::Start(tag) => {
                let inherited_language =
                    languages.last().and_then(|outer| language_of(&tag).or_else(|| outer.clone()));
                languages.push(inherited_language.clone());
                if open.is_empty() {
                    entry_start = at;
                }
                if !open.is_empty() || names.contains(&tag.local_name().as_ref()) {
                    open.push(Element { tag, nodes: Vec::new(), inherited_language, path, line });
                }
                continue;
            }
            Event::End(_) => {
                languages.pop();
                let Some(element) = open.pop() else { continue };
                if open.is_empty() {
                    visit(&element)?;
                }
                Node::Element(element)
            }
            Event::Text(piece) => Node::Text(piece.into_inner()),
            Event::CData(piece) => Node::Text(piece.into_inner()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                let known = unescape(&reference).map(Cow::into_owned);
                known.map_or(Node::Entity(reference), |piece| Node::Text(piece.into()))
            }
            Event::Eof if languages.is_empty() => return Ok(()),
            Event::Eof => return Err(broken(&"the file is truncated")),
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.nodes.push(node);
        }
    }
}

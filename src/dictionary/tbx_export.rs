//! Writing TBX 2008, which more tools import than its successor.

use std::io::{self, Write};

use isolang::Language;
use quick_xml::escape::escape;

use super::ExportRow;

/// Writes one entry for each source word, whose rows must come one after another.
pub(super) struct Termbase {
    languages: [String; 2],
    /// The word whose entry is open.
    headword: Option<String>,
    entries: usize,
}

impl Termbase {
    pub fn start(out: &mut dyn Write, names: [&str; 2]) -> io::Result<Self> {
        let mut languages = names.map(|name| language_tag(name).unwrap_or_else(|| "und".into()));
        // An entry has one section for each language, so private-use subtags keep the sides apart.
        let alike = languages[0] == languages[1];
        for (language, side) in languages.iter_mut().zip(["-x-source", "-x-target"]) {
            if alike || language == "und" {
                language.push_str(side);
            }
        }
        writeln!(
            out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX" xml:lang="{}">
<martifHeader><fileDesc><sourceDesc><p>Induced by lexmap</p></sourceDesc></fileDesc></martifHeader>
<text><body>"#,
            languages[0]
        )?;
        Ok(Self { languages, headword: None, entries: 0 })
    }

    pub fn write(&mut self, out: &mut dyn Write, row: &ExportRow) -> io::Result<()> {
        if self.headword.as_deref() != Some(row.source) {
            self.close_entry(out)?;
            (self.headword, self.entries) = (Some(row.source.to_owned()), self.entries + 1);
            let ([source, target], word) = (&self.languages, xml(row.source));
            write!(out, r#"<termEntry id="c{}"><langSet xml:lang="{source}">"#, self.entries)?;
            write!(
                out,
                r#"<tig><term>{word}</term></tig></langSet><langSet xml:lang="{target}">"#
            )?;
        }
        let ExportRow { rank, cosine, .. } = row;
        write!(out, "<tig><term>{}</term><note>rank {rank}, cosine {cosine:.4}", xml(row.target))?;
        if let Some(confidence) = row.confidence {
            write!(out, ", confidence {confidence:.4}")?;
        }
        write!(out, "</note></tig>")
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        self.close_entry(out)?;
        writeln!(out, "</body></text>\n</martif>")
    }

    fn close_entry(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.headword.take().map_or(Ok(()), |_| writeln!(out, "</langSet></termEntry>"))
    }
}

/// The BCP 47 tag for a name that is a language code, with or without a script and a region.
pub(super) fn language_tag(name: &str) -> Option<String> {
    let mut parts = name.split(['-', '_']).peekable();
    let code = parts.next()?.to_ascii_lowercase();
    // ISO 639-3 has these too, but a file that is called so is hardly ever in those languages.
    if ["src", "trg", "tgt", "old", "new", "emb", "und"].contains(&code.as_str()) {
        return None;
    }
    let language = Language::from_639_1(&code).or_else(|| Language::from_639_3(&code))?;
    let mut tag = language.to_639_1().unwrap_or(language.to_639_3()).to_owned();
    let letters =
        |part: &str, count| part.len() == count && part.bytes().all(|b| b.is_ascii_alphabetic());
    // The capital tells the script of `sr-Latn` from the corpus of `sr-wiki`.
    let is_script = |part: &&str| letters(part, 4) && part.starts_with(char::is_uppercase);
    let is_region = |part: &&str| letters(part, 2) || ["001", "150", "419"].contains(part);
    let subtags = [
        parts.next_if(is_script).map(str::to_owned),
        parts.next_if(is_region).map(str::to_uppercase),
    ];
    tag.extend(subtags.into_iter().flatten().map(|subtag| format!("-{subtag}")));
    parts.next().is_none().then_some(tag)
}

/// Escaped text. XML has no way at all to write most control characters.
fn xml(text: &str) -> String {
    let forbidden = |c: char| (c < ' ' && !"\t\n\r".contains(c)) || "\u{FFFE}\u{FFFF}".contains(c);
    escape(text.replace(forbidden, "\u{FFFD}")).into_owned()
}

//! Writing a book as one page, to search on a phone or to print.

use std::io::{self, Write};

use lexmap_core::details::Details;
use quick_xml::escape::escape;

use super::writer::{ExportRow, Exporter};
use crate::alphabet::Alphabet;
use crate::languages::language_tag;

pub(super) struct BookPage<'a> {
    out: &'a mut dyn Write,
    alphabet: Alphabet,
    tags: [String; 2],
    letter: String,
    /// The open entry's headword, and the grammar and the sense that it showed last.
    entry: Option<[String; 3]>,
}

impl<'a> BookPage<'a> {
    pub fn start(out: &'a mut dyn Write, names: [&str; 2]) -> io::Result<Self> {
        let title = escape(format!("{}–{} dictionary", names[0], names[1]));
        // The title comes last, so that no marker in it is ever replaced.
        let head = include_str!("book.html")
            .replace("/*STYLE*/", include_str!("book.css"))
            .replace("/*TITLE*/", &title);
        out.write_all(head.as_bytes())?;
        let (alphabet, tags) = (
            Alphabet::of(names[0]).map_err(io::Error::other)?,
            names.map(|name| language_tag(name).unwrap_or_default()),
        );
        Ok(Self { out, alphabet, tags, letter: String::new(), entry: None })
    }

    fn span(&mut self, tag: &str, class: &str, side: Option<usize>, text: &str) -> io::Result<()> {
        let language =
            side.map(|side| format!(" lang=\"{}\"", self.tags[side])).unwrap_or_default();
        match text {
            "" => Ok(()),
            _ => write!(
                self.out,
                " <{tag} class=\"{class}\" dir=\"auto\"{language}>{}</{tag}>",
                escape(text)
            ),
        }
    }
}

impl Exporter for BookPage<'_> {
    fn write(&mut self, row: &ExportRow) -> io::Result<()> {
        let Details { pos, gender, sense, target_gender, comment, examples, .. } = row.details;
        let grammar = format!("{pos} {gender}").trim().to_owned();
        let before = self.entry.replace([row.source.to_owned(), grammar.clone(), sense.clone()]);
        let [_, last_grammar, last_sense] = match before {
            Some(before) if before[0] == row.source => {
                write!(self.out, ";")?;
                before
            }
            before => {
                writeln!(self.out, "{}", if before.is_some() { "</p>" } else { "" })?;
                if let Some(letter) = self.alphabet.new_letter(&self.letter, row.source) {
                    writeln!(self.out, "<h2>{}</h2>", escape(&letter))?;
                    self.letter = letter;
                }
                write!(self.out, "<p>")?;
                self.span("b", "headword", Some(0), row.source)?;
                Default::default()
            }
        };
        self.span("i", "grammar", None, if grammar == last_grammar { "" } else { &grammar })?;
        self.span("span", "sense", None, if *sense == last_sense { "" } else { sense })?;
        let class = if row.origin == "induced" { "target unchecked" } else { "target" };
        self.span("span", class, Some(1), row.target)?;
        if row.target.is_empty() {
            write!(
                self.out,
                " <span class=\"blank\" role=\"img\" aria-label=\"no translation yet\"></span>"
            )?;
        }
        self.span("i", "grammar", None, target_gender)?;
        self.span("span", "comment", None, comment)?;
        for (example, side) in examples.iter().flat_map(|example| [(example, 0), (example, 1)]) {
            let [before, word, after] = example.parts(side).map(escape);
            let (tag, class) = (&self.tags[side], ["example", "example translated"][side]);
            write!(
                self.out,
                " <span class=\"{class}\" dir=\"auto\" lang=\"{tag}\">{before}<mark>{word}</mark>{after}</span>"
            )?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        let end = if self.entry.is_some() { "</p>" } else { "" };
        write!(
            self.out,
            "{end}\n</main>\n<script type=\"module\">{}</script>\n</body>\n</html>\n",
            include_str!("book.js")
        )?;
        self.out.flush()
    }
}

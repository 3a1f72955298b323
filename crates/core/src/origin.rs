//! Where data came from, and what had to be mended on the way.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::progress::Progress;

const EXAMPLES: usize = 3;

/// What was read. It holds no path, so that results do not depend on where files are kept.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The format, then any compression.
    pub format: String,
    /// `blake3:HEX` of the whole file as it is on disk.
    pub hash: Option<String>,
    /// The same for the word list that goes with it, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub words_hash: Option<String>,
    pub repairs: Vec<Repair>,
    /// Of a table with named columns, those that were taken.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    /// Whether `max_words` left rows unread.
    #[serde(skip)]
    pub is_cut: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Columns {
    pub ids: Option<String>,
    pub vectors: String,
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ids.iter().try_for_each(|ids| write!(out, "ids from {}, ", quoted(ids)))?;
        write!(out, "vectors from {}", quoted(&self.vectors))
    }
}

/// One kind of thing that was skipped or mended.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Repair {
    pub kind: String,
    pub count: usize,
    /// The first few.
    pub examples: Vec<String>,
}

impl Origin {
    /// Gives the file's one warning, if anything was repaired.
    pub fn warn(&self, path: &Path, progress: &dyn Progress) {
        self.warn_and_advise(path, &[], progress);
    }

    /// As [`Self::warn`], with more to say than is recorded.
    pub fn warn_and_advise(&self, path: &Path, advice: &[String], progress: &dyn Progress) {
        let repairs = self.repairs.iter().map(Repair::to_string);
        let parts: Vec<String> = repairs.chain(advice.iter().cloned()).collect();
        if !parts.is_empty() {
            progress.warn(&format!("{}: {}", path.display(), parts.join("; ")));
        }
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.count > self.examples.len() && self.examples.len() == EXAMPLES {
            ", …"
        } else {
            ""
        };
        write!(out, "{}: {} ({}{more})", self.kind, self.count, self.examples.join(", "))
    }
}

/// Counts repairs while a file is read.
#[derive(Debug, Default)]
pub struct Repairs(Vec<Repair>);

impl Repairs {
    pub fn note(&mut self, kind: &str, example: impl FnOnce() -> String) {
        self.note_many(kind, 1, example);
    }

    pub fn note_many(&mut self, kind: &str, count: usize, example: impl FnOnce() -> String) {
        let index = self.0.iter().position(|repair| repair.kind == kind).unwrap_or_else(|| {
            self.0.push(Repair { kind: kind.to_owned(), ..Repair::default() });
            self.0.len() - 1
        });
        let repair = &mut self.0[index];
        repair.count += count;
        if repair.examples.len() < EXAMPLES {
            repair.examples.push(example());
        }
    }

    pub fn into_list(self) -> Vec<Repair> {
        self.0
    }
}

/// Text from a file, made fit for a message: short, and with nothing a terminal would act on.
pub fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut shown = String::from('"');
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == MAX_CHARS => return shown + "…\"",
            ' ' => shown.push(' '),
            _ if character.is_control() || character.is_whitespace() => {
                shown.extend(character.escape_default());
            }
            _ => shown.push(character),
        }
    }
    shown + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_has_no_control_characters() {
        assert_eq!(quoted("a\u{1B}[2J\u{A0}ü b"), "\"a\\u{1b}[2J\\u{a0}ü b\"");
        assert_eq!(quoted(&"ü".repeat(41)), format!("\"{}…\"", "ü".repeat(40)));
    }
}

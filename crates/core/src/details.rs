//! What an entry says beside its two words.

use serde::{Deserialize, Serialize};

/// The grammar, notes and examples of a pair. What nobody has given is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// The headword's part of speech.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub pos: String,
    /// The headword's gender.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub gender: String,
    /// Which meaning of the headword is translated.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sense: String,
    /// The translation's gender.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target_gender: String,
    /// Whatever else a person has written.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// Sentences that show the translation in use.
    pub examples: Vec<SentencePair>,
    /// The entry's GUID, where that does not follow from its headword.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub guid: String,
    /// The [columns](Self::COLUMNS) that a book's editor has emptied, and that stay empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub emptied: Vec<String>,
}

/// Parts the sentences in one cell of a table.
const NEXT_SENTENCE: &str = " || ";

impl Details {
    /// The names of [`Self::cells`].
    pub const COLUMNS: [&str; 7] =
        ["pos", "gender", "sense", "target_gender", "comment", "example", "example_translation"];

    /// As the cells of a table. The examples' words stand in double square brackets.
    pub fn cells(&self) -> [String; 7] {
        let sentences = |side: usize| {
            Vec::from_iter(self.examples.iter().map(|example| example.marked(side)))
                .join(NEXT_SENTENCE)
        };
        let Self { pos, gender, sense, target_gender, comment, .. } = self.clone();
        [pos, gender, sense, target_gender, comment, sentences(0), sentences(1)]
    }

    /// The inverse of [`Self::cells`].
    pub fn of_cells(cells: [String; 7]) -> Self {
        let [pos, gender, sense, target_gender, comment, sources, targets] = cells;
        let [sources, targets] =
            [&sources, &targets].map(|cell| Vec::from_iter(cell.split_terminator(NEXT_SENTENCE)));
        let example = |place: usize| {
            SentencePair::of_marked([&sources, &targets].map(|all| *all.get(place).unwrap_or(&"")))
        };
        let examples = (0..sources.len().max(targets.len())).map(example).collect();
        Self { pos, gender, sense, target_gender, comment, examples, ..Self::default() }
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds to the comment, unless it says this already.
    pub fn remark(&mut self, text: &str) {
        if !self.comment.contains(text) {
            self.comment += if self.comment.is_empty() { "" } else { "; " };
            self.comment += text;
        }
    }

    /// Whether an editor has emptied this column.
    pub fn is_emptied(&self, column: &str) -> bool {
        self.emptied.iter().any(|own| own == column)
    }

    /// Takes from `other` what is empty here and was not emptied, and its comment as well.
    pub fn fill_from(&mut self, other: &Self) {
        let fields = [
            ("pos", &mut self.pos, &other.pos),
            ("gender", &mut self.gender, &other.gender),
            ("sense", &mut self.sense, &other.sense),
            ("target_gender", &mut self.target_gender, &other.target_gender),
            ("guid", &mut self.guid, &other.guid),
        ];
        for (column, own, other) in fields {
            if own.is_empty() && !self.emptied.iter().any(|emptied| emptied == column) {
                own.clone_from(other);
            }
        }
        self.remark(&other.comment);
        if self.examples.is_empty() && !self.is_emptied("example") {
            self.examples.clone_from(&other.examples);
        }
    }

    /// For the pair the other way round, which is another entry.
    pub fn reverse(&mut self) {
        std::mem::swap(&mut self.gender, &mut self.target_gender);
        self.guid.clear();
        for column in &mut self.emptied {
            match column.as_str() {
                "gender" => *column = "target_gender".into(),
                "target_gender" => *column = "gender".into(),
                _ => {}
            }
        }
        for SentencePair { source, target, marks } in &mut self.examples {
            std::mem::swap(source, target);
            marks.reverse();
        }
    }
}

/// A sentence with its translation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SentencePair {
    /// The sentence that has the source word, as it was written.
    pub source: String,
    /// Its translation.
    pub target: String,
    /// Where the word begins and ends in each of the two, counted in characters from 0.
    pub marks: [[usize; 2]; 2],
}

impl SentencePair {
    /// For the source sentence (0) or its translation (1): what stands before the word, the word,
    /// and what follows it.
    pub fn parts(&self, side: usize) -> [&str; 3] {
        let text = if side == 0 { &self.source } else { &self.target };
        let [start, end] = self.marks[side.min(1)]
            .map(|mark| text.char_indices().nth(mark).map_or(text.len(), |at| at.0));
        [&text[..start], &text[start..end.max(start)], &text[end.max(start)..]]
    }

    /// That sentence, with double square brackets around its word.
    pub fn marked(&self, side: usize) -> String {
        match self.parts(side) {
            [before, "", after] => [before, after].concat(),
            [before, word, after] => format!("{before}[[{word}]]{after}"),
        }
    }

    /// The inverse of [`Self::marked`]. A sentence need have no brackets.
    pub fn of_marked(sentences: [&str; 2]) -> Self {
        let [(source, first), (target, second)] = sentences.map(|text| {
            let parts = text
                .split_once("[[")
                .and_then(|(before, rest)| Some((before, rest.split_once("]]")?)));
            let (before, (word, after)) = parts.unwrap_or(("", ("", text)));
            let start = before.chars().count();
            ([before, word, after].concat(), [start, start + word.chars().count()])
        });
        Self { source, target, marks: [first, second] }
    }
}

/// What a person has written about a pair, or with an empty translation about a headword.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub words: [String; 2],
    pub details: Details,
    pub effect: Effect,
}

/// What a note does to the earlier ones on its pair.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It stands beside them, as another sense does.
    Adds,
    /// Its writer saw them, and has left out what should go.
    Replaces,
    /// Its writer did not see them.
    Extends,
    /// Its row has been taken out of the book.
    Removes,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn details_come_back_from_their_cells() {
        let examples = [["Él [[come]] pan.", "He [[eats]] [sic] bread."], ["Sin marca", ""]]
            .map(SentencePair::of_marked);
        assert_eq!((examples[0].marks, examples[0].parts(1)[1]), ([[3, 7], [3, 7]], "eats"));
        let details =
            Details { pos: "verb".into(), examples: examples.into(), ..Details::default() };
        assert_eq!(Details::of_cells(details.cells()), details);
        assert!(Details::of_cells(Default::default()).is_empty());
    }
}

//! Parts of speech and genders, as UniMorph, Universal Dependencies, Wiktionary and people write them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartOfSpeech {
    Noun,
    Verb,
    Adjective,
    Adverb,
    Name,
    Pronoun,
    Determiner,
    Numeral,
    Preposition,
    Conjunction,
    Interjection,
    Particle,
}

use PartOfSpeech::*;

/// Each with the name that entries show, and its other names.
const NAMES: [(PartOfSpeech, &str, &str); 12] = [
    (Noun, "noun", "n nm nf subst"),
    (Verb, "verb", "v vb vt vi aux"),
    (Adjective, "adjective", "adj"),
    (Adverb, "adverb", "adv"),
    (Name, "proper noun", "propn name"),
    (Pronoun, "pronoun", "pron pro"),
    (Determiner, "determiner", "det art article"),
    (Numeral, "numeral", "num number"),
    (Preposition, "adposition", "adp prep preposition postp postposition"),
    (Conjunction, "conjunction", "conj cconj sconj"),
    (Interjection, "interjection", "intj interj"),
    (Particle, "particle", "part"),
];

impl PartOfSpeech {
    pub fn of(tag: &str) -> Option<Self> {
        let tag = tag.trim_end_matches('.').to_lowercase();
        let names =
            |own: &&(_, &str, &str)| own.1 == tag || own.2.split(' ').any(|name| name == tag);
        NAMES.iter().find(names).map(|own| own.0)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// From 0, if a translation may well lead from one to the other, to 1. Languages part their
    /// small words too differently for those to count.
    pub fn distance(self, other: Self) -> f32 {
        match (self.min(other), self.max(other)) {
            (first, second) if first == second || second > Name => 0.0,
            (Noun, Name) => 0.0,
            (Adjective, Adverb) => 0.4,
            _ => 1.0,
        }
    }
}

/// `m`, `f`, `n` or `c`, for a tag that names a gender.
pub fn gender(tag: &str) -> Option<char> {
    match tag.to_lowercase().as_str() {
        "m" | "masc" | "masculine" => Some('m'),
        "f" | "fem" | "feminine" => Some('f'),
        "neut" | "neuter" => Some('n'),
        "com" | "common-gender" => Some('c'),
        _ => None,
    }
}

/// One way to read a lemma, as `Essen` and `essen` are two.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lexeme {
    /// With its capitals.
    pub lemma: String,
    pub pos: Option<PartOfSpeech>,
    pub gender: Option<char>,
}

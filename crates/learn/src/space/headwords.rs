//! Telling when two spellings are one word, and which lemma a word is a form of.

use std::hash::Hash;
use std::sync::Arc;

use hashbrown::HashMap;
use lexmap_core::vocabulary::{Match, Vocabulary, fold};

/// The most forms of a lemma whose translations are combined. Rarer ones add time and noise.
const MOST_FORMS: usize = 4;

/// A word is known by its row or, lacking one, by its spelling.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum WordId {
    Row(u32),
    Text(String),
}

impl WordId {
    pub fn row(&self) -> Option<u32> {
        if let Self::Row(row) = *self { Some(row) } else { None }
    }
}

/// One language's words. Without a table of lemmas, each is its own.
pub struct Headwords {
    pub vocabulary: Arc<Vocabulary>,
    matching: Match,
    /// For each inflected row, its lemma and how that is spelled.
    lemmas: HashMap<u32, (WordId, String)>,
    /// Each lemma's inflected rows, in order.
    inflected: HashMap<WordId, Vec<u32>>,
}

impl Headwords {
    pub fn new(vocabulary: Arc<Vocabulary>, matching: Match, lemmas: &[(u32, String)]) -> Self {
        let mut words =
            Self { vocabulary, matching, lemmas: HashMap::new(), inflected: HashMap::new() };
        for (row, lemma) in lemmas {
            let id = words.id(lemma);
            words.inflected.entry(id.clone()).or_default().push(*row);
            let spelled =
                id.row().map_or(lemma.as_str(), |row| words.vocabulary.word(row)).to_owned();
            words.lemmas.insert(*row, (id, spelled));
        }
        words
    }

    pub fn has_lemmas(&self) -> bool {
        !self.lemmas.is_empty()
    }

    pub fn id(&self, word: &str) -> WordId {
        match (self.vocabulary.find(word, self.matching), self.matching) {
            (Some(row), _) => WordId::Row(row),
            (None, Match::Lenient) => WordId::Text(fold(word)),
            (None, Match::Exact) => WordId::Text(word.to_owned()),
        }
    }

    pub fn lemma(&self, word: &WordId) -> WordId {
        word.row().and_then(|row| self.lemmas.get(&row)).map_or(word, |lemma| &lemma.0).clone()
    }

    /// How the lemma of this row is spelled.
    pub fn headword(&self, row: u32) -> &str {
        self.lemmas.get(&row).map_or_else(|| self.vocabulary.word(row), |lemma| &lemma.1)
    }

    /// The rows that stand for a lemma: its own, and then its most frequent forms.
    pub fn forms(&self, lemma: &WordId) -> Vec<u32> {
        let inflected = self.inflected.get(lemma).into_iter().flatten().copied();
        lemma.row().into_iter().chain(inflected).take(MOST_FORMS).collect()
    }
}

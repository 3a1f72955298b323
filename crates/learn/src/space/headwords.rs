//! Telling when two spellings are one word, and which lemma a word is a form of.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use lexmap_core::grammar::{Lexeme, PartOfSpeech};
use lexmap_core::vocabulary::{Match, Vocabulary, bare, fold};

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

/// Fewer lemmas with capitals show no rule of a language.
const FEWEST_CAPITALS: usize = 10;

/// One language's words. Without a table of lemmas, each is its own.
pub struct Headwords {
    pub vocabulary: Arc<Vocabulary>,
    pub matching: Match,
    /// The words whose row a dictionary has settled.
    settled: BTreeMap<String, u32>,
    /// For each inflected row, its lemma and how that is spelled.
    lemmas: HashMap<u32, (WordId, String)>,
    /// Each lemma's inflected rows, in order.
    inflected: HashMap<WordId, Vec<u32>>,
    /// The ways to read each lemma, the commonest first.
    lexemes: HashMap<WordId, Vec<Lexeme>>,
    /// The parts of speech whose lemmas nearly all begin with a capital, as German nouns do.
    capitalized: Vec<PartOfSpeech>,
}

impl Headwords {
    pub fn new(vocabulary: Arc<Vocabulary>, matching: Match, lemmas: &[(u32, String)]) -> Self {
        let mut words = Self {
            vocabulary,
            matching,
            settled: BTreeMap::new(),
            lemmas: HashMap::new(),
            inflected: HashMap::new(),
            lexemes: HashMap::new(),
            capitalized: Vec::new(),
        };
        for (row, lemma) in lemmas {
            let id = words.id(lemma);
            words.inflected.entry(id.clone()).or_default().push(*row);
            let spelled =
                id.row().map_or(lemma.as_str(), |row| words.vocabulary.word(row)).to_owned();
            words.lemmas.insert(*row, (id, spelled));
        }
        words
    }

    pub fn with_grammar(mut self, lexemes: &[Lexeme]) -> Self {
        for lexeme in lexemes {
            self.lexemes.entry(self.id(&lexeme.lemma)).or_default().push(lexeme.clone());
        }
        let has_capitals = |pos: &PartOfSpeech| {
            let lemmas = || lexemes.iter().filter(|lexeme| lexeme.pos == Some(*pos));
            let capitals =
                lemmas().filter(|lexeme| lexeme.lemma.starts_with(char::is_uppercase)).count();
            capitals >= FEWEST_CAPITALS && 10 * capitals >= 9 * lemmas().count()
        };
        self.capitalized =
            [PartOfSpeech::Noun, PartOfSpeech::Name].into_iter().filter(has_capitals).collect();
        self
    }

    pub fn capitalizes(&self, pos: PartOfSpeech) -> bool {
        self.capitalized.contains(&pos)
    }

    pub fn has_grammar(&self) -> bool {
        !self.lexemes.is_empty()
    }

    pub fn lexemes(&self, lemma: &WordId) -> &[Lexeme] {
        self.lexemes.get(lemma).map_or(&[], Vec::as_slice)
    }

    pub fn with_rows(self, settled: BTreeMap<String, u32>) -> Self {
        Self { settled, ..self }
    }

    /// The words, and under lenient matching every row that differs from one only in case.
    pub fn in_any_case(&self, words: &[String]) -> HashSet<WordId> {
        let mut ids: HashSet<WordId> = words.iter().map(|word| self.id(word)).collect();
        if self.matching == Match::Lenient && !words.is_empty() {
            let folded: HashSet<String> = words.iter().map(|word| fold(word)).collect();
            let rows =
                (0..).zip(self.vocabulary.iter()).filter(|(_, word)| folded.contains(&fold(word)));
            ids.extend(rows.map(|(row, _)| WordId::Row(row)));
        }
        ids
    }

    pub fn has_lemmas(&self) -> bool {
        !self.lemmas.is_empty()
    }

    pub fn id(&self, word: &str) -> WordId {
        let row = self.settled.get(word).copied();
        match (
            row.or_else(|| self.vocabulary.find_headword(word, self.matching, &[])),
            self.matching,
        ) {
            (Some(row), _) => WordId::Row(row),
            (None, Match::Lenient) => WordId::Text(fold(&bare(word))),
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

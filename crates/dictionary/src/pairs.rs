//! A dictionary's pairs of words, and their division into parts.

use hashbrown::{HashMap, HashSet};
use lexmap_core::details::Note;
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{Match, fold};

use crate::memory::EarlierVerdict;

pub(crate) type WordPair = (String, String);

/// Distinct pairs of a source word and a translation, in the file's order.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Dictionary {
    pub pairs: Vec<(String, String)>,
    pub origin: Origin,
    /// What the file says about its pairs, and with an empty translation about its headwords.
    pub notes: Vec<Note>,
    /// The names of the two languages, if the file has them.
    pub languages: Option<[String; 2]>,
    /// What a book remembers of earlier rounds.
    pub(crate) earlier: Vec<EarlierVerdict>,
    /// The pairs of a book whose details a person has written.
    pub(crate) noted: HashSet<WordPair>,
    /// The origin and the confidence of those pairs that state any.
    pub(crate) figures: HashMap<WordPair, (&'static str, Option<f32>)>,
    /// The pairs that a program proposed and nobody has accepted.
    pub(crate) guesses: HashSet<WordPair>,
    /// Each pair's score, if the table has any.
    pub(crate) scores: Vec<f32>,
    /// Whether the header says that those are ranks or scores.
    pub(crate) is_ranked: bool,
    /// Lines like `#tag Marke`, which only the vectors can tell from comments.
    pub(crate) tagged: Vec<WordPair>,
    /// A first row that was taken for a header, but could be a pair.
    pub(crate) doubtful_header: Option<WordPair>,
    /// Where the two words stood, counted from 0, if that is known.
    pub(crate) columns: Option<[usize; 2]>,
}

impl Dictionary {
    /// Train, dev and test parts with these shares of the source words. All spellings and
    /// translations of a word stay together, and the test part is the same whatever `dev` is.
    pub fn split(&self, dev: f64, test: f64, seed: u64) -> [Self; 3] {
        // Ordered by a hash, so that neither the file's order nor a library's version matters.
        let draw = |word: &str| {
            let mut hasher = blake3::Hasher::new();
            *hasher.update(&seed.to_le_bytes()).update(fold(word).as_bytes()).finalize().as_bytes()
        };
        let draws: Vec<[u8; 32]> = self.pairs.iter().map(|(word, _)| draw(word)).collect();
        let mut order = draws.clone();
        order.arrange();
        order.dedup();
        let count = |share: f64| {
            ((share * order.len() as f64).round() as usize).max(usize::from(share > 0.0))
        };
        let (test_end, dev_end) = (count(test), count(test).saturating_add(count(dev)));
        let part = |draw: &[u8; 32]| {
            let place = order.partition_point(|other| other < draw);
            usize::from(place < dev_end) + usize::from(place < test_end)
        };

        let mut parts = [(); 3].map(|()| self.with_pairs(Vec::new(), Vec::new()));
        for (pair, draw) in self.pairs.iter().zip(&draws) {
            parts[part(draw)].pairs.push(pair.clone());
        }
        // These may turn out to be comments, so they have no say in where the parts end.
        for pair in &self.tagged {
            parts[part(&draw(&pair.0))].tagged.push(pair.clone());
        }
        for note in &self.notes {
            parts[part(&draw(&note.words[0]))].notes.push(note.clone());
        }
        parts[0].doubtful_header.clone_from(&self.doubtful_header);
        parts
    }

    /// Makes the translations the source words.
    pub fn reverse(&mut self) {
        let pairs = self.pairs.iter_mut().chain(&mut self.tagged).chain(&mut self.doubtful_header);
        pairs.for_each(|(source, target)| std::mem::swap(source, target));
        self.guesses = self.guesses.drain().map(|(source, target)| (target, source)).collect();
        self.figures =
            self.figures.drain().map(|((source, target), own)| ((target, source), own)).collect();
        self.languages.iter_mut().for_each(|languages| languages.reverse());
        self.earlier.clear();
        self.notes.retain(|note| !note.words[1].is_empty());
        for note in &mut self.notes {
            note.words.reverse();
            note.details.reverse();
        }
    }

    /// Whether a column of numbers, which the header does not explain, orders each word's
    /// translations otherwise than the file does.
    pub fn has_another_order(&self) -> bool {
        let (mut last, mut steps) = (HashMap::new(), [0; 2]);
        for (pair, &score) in self.pairs.iter().zip(&self.scores) {
            if let Some(before) = last.insert(&pair.0, score).filter(|&before| before != score) {
                steps[usize::from(score > before)] += 1;
            }
        }
        !self.is_ranked && 10 * steps[0].min(steps[1]) > steps[0] + steps[1]
    }

    /// The pairs, best first if the table ranks them, and then those that may be comments.
    pub fn into_ranked_pairs(self) -> Vec<WordPair> {
        let score = |place: usize| if self.is_ranked { self.scores[place] } else { 0.0 };
        let mut pairs: Vec<_> = self.pairs.into_iter().enumerate().collect();
        pairs.arrange_by(|a, b| score(b.0).total_cmp(&score(a.0)));
        pairs.into_iter().map(|pair| pair.1).chain(self.tagged).collect()
    }

    pub fn of_pairs(pairs: Vec<WordPair>) -> Self {
        Self { pairs, ..Self::default() }
    }

    /// Adds another file's pairs.
    pub fn extend(&mut self, other: &Self) {
        let had: HashSet<WordPair> = self.pairs.iter().cloned().collect();
        self.pairs.extend(other.pairs.iter().filter(|pair| !had.contains(*pair)).cloned());
        self.tagged.extend_from_slice(&other.tagged);
        self.notes.extend_from_slice(&other.notes);
    }

    fn with_pairs(&self, pairs: Vec<WordPair>, tagged: Vec<WordPair>) -> Self {
        Self {
            pairs,
            tagged,
            origin: self.origin.clone(),
            columns: self.columns,
            ..Self::default()
        }
    }
}

/// What two spellings share when they count as one word.
pub(crate) fn key(word: &str, matching: Match) -> String {
    match matching {
        Match::Lenient => fold(word),
        Match::Exact => word.to_owned(),
    }
}

pub(crate) fn note_comment((source, target): &WordPair, repairs: &mut Repairs) {
    let shown = || quoted(&format!("{source} {target}"));
    repairs.note("pairs that begin with #, skipped as comments", shown);
}

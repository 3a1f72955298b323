//! A dictionary's pairs of words, and their division into parts.

use hashbrown::{HashMap, HashSet};
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::vocabulary::{Match, fold};

pub(crate) type WordPair = (String, String);

/// Distinct pairs of a source word and a translation, in the file's order.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Dictionary {
    pub pairs: Vec<(String, String)>,
    pub origin: Origin,
    /// The pairs that lexmap proposed and nobody has reviewed, with the confidence that it gave them.
    pub unreviewed: HashMap<WordPair, Option<f32>>,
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
        order.sort_unstable();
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
        parts[0].doubtful_header.clone_from(&self.doubtful_header);
        parts
    }

    /// This dictionary without the source words of `other`, and how many words that drops.
    pub fn without_sources_of(&self, other: &Self, matching: Match) -> (Self, usize) {
        let taken: HashSet<String> =
            other.pairs.iter().chain(&other.tagged).map(|pair| key(&pair.0, matching)).collect();
        let is_taken = |pair: &WordPair| taken.contains(&key(&pair.0, matching));
        let (dropped, kept): (Vec<WordPair>, Vec<WordPair>) =
            self.pairs.iter().cloned().partition(is_taken);
        let words: HashSet<String> = dropped.iter().map(|pair| key(&pair.0, matching)).collect();
        let tagged = self.tagged.iter().filter(|pair| !is_taken(pair)).cloned().collect();
        let doubtful_header = self.doubtful_header.clone();
        (Self { doubtful_header, ..self.with_pairs(kept, tagged) }, words.len())
    }

    /// Makes the translations the source words.
    pub fn reverse(&mut self) {
        let pairs = self.pairs.iter_mut().chain(&mut self.tagged).chain(&mut self.doubtful_header);
        pairs.for_each(|(source, target)| std::mem::swap(source, target));
        let unreviewed = self.unreviewed.drain();
        self.unreviewed = unreviewed.map(|((x, y), confidence)| ((y, x), confidence)).collect();
    }

    /// The pairs, followed by those that begin with `#` and may be comments.
    pub fn into_all_pairs(self) -> Vec<WordPair> {
        self.pairs.into_iter().chain(self.tagged).collect()
    }

    pub fn of_pairs(pairs: Vec<WordPair>) -> Self {
        Self { pairs, ..Self::default() }
    }

    /// Adds another file's pairs. A pair that either file vouches for counts as reviewed.
    pub fn extend(&mut self, other: &Self) {
        let had: HashSet<WordPair> = self.pairs.iter().cloned().collect();
        for pair in &other.pairs {
            match (other.unreviewed.get(pair), had.contains(pair)) {
                (None, _) => self.unreviewed.remove(pair),
                (Some(&confidence), false) => self.unreviewed.insert(pair.clone(), confidence),
                (Some(_), true) => None,
            };
        }
        self.pairs.extend(other.pairs.iter().filter(|pair| !had.contains(*pair)).cloned());
        self.tagged.extend_from_slice(&other.tagged);
    }

    /// The pairs that a person has given or checked.
    pub fn reviewed(&self) -> Self {
        let pairs = self.pairs.iter().filter(|pair| !self.unreviewed.contains_key(*pair));
        Self { tagged: self.tagged.clone(), ..Self::of_pairs(pairs.cloned().collect()) }
    }

    fn with_pairs(&self, pairs: Vec<WordPair>, tagged: Vec<WordPair>) -> Self {
        Self {
            pairs,
            tagged,
            origin: self.origin.clone(),
            columns: self.columns,
            doubtful_header: None,
            unreviewed: self.unreviewed.clone(),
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

//! Where every reader delivers its rows, so that all formats are checked and repaired alike.

use std::path::{Path, PathBuf};

use ndarray::Array2;

use super::checks::{all_finite, long_word, not_finite};
use super::spelling::Decoder;
use super::word_list::WordList;
use super::{ReadOptions, Vocabulary};
use crate::error::{Error, Result};
use crate::io::input::{Repairs, quoted};
use crate::limits::{MAX_WORD_BYTES, MAX_WORDS};
use crate::memory::{has_room, prefer_huge_pages};

pub(super) struct Rows {
    pub repairs: Repairs,
    /// The hash of the word list, if the words come from one.
    pub list_hash: Option<String>,
    pub decoder: Decoder,
    /// How many rows the file has, if it says.
    pub available: Option<usize>,
    /// What the file's warning should say besides its repairs.
    pub advice: Vec<String>,
    path: PathBuf,
    dimension: usize,
    max_words: usize,
    lowercase: bool,
    /// Rows offered so far, kept or not.
    seen: usize,
    vocabulary: Vocabulary,
    values: Vec<f32>,
}

impl Rows {
    pub fn new(path: &Path, dimension: usize, options: &ReadOptions) -> Self {
        Self {
            repairs: Repairs::default(),
            list_hash: None,
            decoder: Decoder::default(),
            available: None,
            advice: Vec::new(),
            path: path.to_owned(),
            dimension,
            max_words: options.max_words.unwrap_or(usize::MAX),
            lowercase: options.lowercase,
            seen: 0,
            vocabulary: Vocabulary::default(),
            values: Vec::new(),
        }
    }

    /// Makes room ahead. `rows` must come from the file's size, never from a header's claim alone.
    pub fn expect(&mut self, rows: usize) {
        let rows = rows.min(self.max_words);
        self.vocabulary = Vocabulary::with_capacity(rows.min(1 << 22));
        // Room that is never written costs nothing. Without it, a push fails when it has to.
        reserve(&mut self.values, rows.saturating_mul(self.dimension));
    }

    pub fn is_full(&self) -> bool {
        self.vocabulary.len() >= self.max_words
    }

    /// Whether `max_words` has left rows unread, as far as can be told.
    pub fn is_cut(&self) -> bool {
        self.is_full() && self.available != Some(self.seen)
    }

    pub fn seen(&self) -> usize {
        self.seen
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.vocabulary.iter()
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Changes every word. `spell` must keep different words apart.
    pub fn respell(&mut self, spell: impl Fn(&str) -> String) {
        let words: Vec<String> = self.words().map(spell).collect();
        self.vocabulary = Vocabulary::from_words(words.iter().map(String::as_str));
    }

    /// Says that the words to come are those of this list.
    pub fn take_words_from(&mut self, list: &WordList) {
        (self.list_hash, self.decoder) = (list.hash.clone(), list.decoder.clone());
        self.available = Some(list.words.len());
    }

    /// Adds a row of a binary file.
    pub fn push(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        if !all_finite(vector) {
            let (word, row) = (quoted(&self.decoder.decode(word).0), self.seen + 1);
            return Err(Error::in_file(&self.path, format!("row {row}: {}", not_finite(&word))));
        }
        self.push_finite(word, vector)
    }

    /// Adds a row whose numbers are known to be finite.
    pub fn push_finite(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        self.seen += 1;
        if word.len() > MAX_WORD_BYTES {
            return Err(Error::in_file(&self.path, format!("row {}: {}", self.seen, long_word())));
        }
        if word.trim_ascii().is_empty() {
            self.repairs.note("rows without a word, skipped", || format!("row {}", self.seen));
            return Ok(());
        }
        let mut word = self.decoder.take(word, &mut self.repairs);
        if self.lowercase {
            word = word.to_lowercase().into();
        }
        if !self.vocabulary.insert(&word) {
            let kind = if self.lowercase {
                "words repeated once in lower case, the first kept"
            } else {
                "repeated words, the first kept"
            };
            self.repairs.note(kind, || quoted(&word));
            return Ok(());
        }
        if vector.iter().all(|&value| value == 0.0) {
            self.repairs.note("all-zero vectors, never offered as translations", || quoted(&word));
        }
        self.make_room()?;
        self.values.extend_from_slice(vector);
        Ok(())
    }

    /// Large buffers grow by remapping, so growing does not make a second copy.
    fn make_room(&mut self) -> Result<()> {
        let (rows, needed) = (self.vocabulary.len(), self.values.len() + self.dimension);
        let fits = needed <= self.values.capacity()
            || reserve(&mut self.values, self.dimension + needed / 4);
        if fits && rows <= MAX_WORDS {
            return Ok(());
        }
        let message = format!("out of memory after {rows} words; read fewer with `max_words`");
        Err(Error::in_file(&self.path, message))
    }

    /// Whether the file has given fewer rows than its header says.
    pub fn is_short_of(&self, claimed: usize) -> bool {
        self.seen < claimed
    }

    /// Notes a header that disagrees with the rows of a file that was read to its end.
    pub fn compare_with_header(&mut self, claimed: usize) {
        let kind = match self.seen {
            seen if seen < claimed && !self.is_full() => "rows missing",
            seen if seen > claimed => "rows beyond the header's count, read",
            _ => return,
        };
        let counts = || format!("the header says {claimed}, the file has {}", self.seen);
        self.repairs.note_many(kind, claimed.abs_diff(self.seen), counts);
    }

    pub fn finish(mut self) -> (Vocabulary, Array2<f32>, Repairs) {
        self.values.shrink_to_fit();
        let shape = (self.vocabulary.len(), self.dimension);
        let vectors = Array2::from_shape_vec(shape, self.values).expect("a vector for each word");
        (self.vocabulary, vectors, self.repairs)
    }
}

/// Makes room for `more` values, if some memory is left over for what follows.
pub(super) fn reserve(values: &mut Vec<f32>, more: usize) -> bool {
    const SPARE_BYTES: usize = 40 << 20;

    let small = values.len().saturating_add(more) < 1 << 20;
    let fits = (small || has_room(SPARE_BYTES)) && values.try_reserve_exact(more).is_ok();
    prefer_huge_pages(values);
    fits
}

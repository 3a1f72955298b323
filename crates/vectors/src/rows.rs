//! Where every reader delivers its rows, so that all formats are checked and repaired alike.

use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::{MAX_WORD_BYTES, MAX_WORDS};
use lexmap_core::memory::{batch_rows, has_room, prefer_huge_pages};
use lexmap_core::origin::{Columns, Repairs, quoted};
use lexmap_core::vocabulary::Vocabulary;
use ndarray::Array2;

use crate::ReadOptions;
use crate::batch::{Batch, Outlet};
use crate::checks::{all_finite, long_word, not_finite};
use crate::options::Naming;
use crate::spelling::Decoder;
use crate::tokens::cells;
use crate::word_list::WordList;

pub(crate) struct RowCollector {
    pub repairs: Repairs,
    /// The hash of the word list, if the words come from one.
    pub list_hash: Option<String>,
    pub columns: Option<Columns>,
    pub decoder: Decoder,
    /// How many rows the file has, if it says.
    pub available: Option<usize>,
    /// What the file's warning should say besides its repairs.
    pub advice: Vec<String>,
    /// Whether the file is sure to have all the `available` rows.
    pub is_counted: bool,
    /// Whether the rows go by their numbers.
    pub is_numbered: bool,
    /// The delimiter of what may be a table whose words have quotes where they need them.
    pub quoting: Option<u8>,
    path: PathBuf,
    dimension: usize,
    max_words: usize,
    lowercase: bool,
    /// Rows offered so far, kept or not.
    seen: usize,
    kept: usize,
    every_row: bool,
    outlet: Option<Outlet>,
    /// How many numbers go to the outlet at a time.
    batch_values: usize,
    /// With an outlet, this serves only to notice repeated words.
    vocabulary: Vocabulary,
    /// The words that have not yet gone to the outlet.
    waiting: Vec<String>,
    values: Vec<f32>,
}

impl RowCollector {
    pub fn new(path: &Path, dimension: usize, options: &ReadOptions) -> Self {
        Self {
            repairs: Repairs::default(),
            list_hash: None,
            columns: None,
            decoder: Decoder::default(),
            available: None,
            advice: Vec::new(),
            is_counted: false,
            is_numbered: options.naming == Naming::Numbers,
            quoting: None,
            path: path.to_owned(),
            dimension,
            max_words: options.max_words.unwrap_or(usize::MAX),
            lowercase: options.lowercase,
            seen: 0,
            kept: 0,
            every_row: options.every_row && options.outlet.is_some(),
            outlet: options.outlet.clone(),
            batch_values: batch_rows(dimension) * dimension,
            vocabulary: Vocabulary::default(),
            waiting: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Makes room ahead. `rows` must come from the file's size, never from a header's claim alone.
    pub fn expect(&mut self, rows: usize) {
        let rows = if self.outlet.is_some() { 0 } else { rows.min(self.max_words) };
        self.vocabulary = Vocabulary::with_capacity(rows.min(1 << 22));
        // Room that is never written costs nothing. Without it, a push fails when it has to.
        reserve(&mut self.values, rows.saturating_mul(self.dimension));
    }

    pub fn is_full(&self) -> bool {
        self.kept >= self.max_words
    }

    /// Whether `max_words` has left rows unread, as far as can be told.
    pub fn is_cut(&self) -> bool {
        self.is_full() && self.available != Some(self.seen)
    }

    pub fn seen(&self) -> usize {
        self.seen
    }

    pub fn kept(&self) -> usize {
        self.kept
    }

    /// The words so far or, with an outlet, the latest of them.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        let held = self.vocabulary.iter().take(if self.outlet.is_some() { 0 } else { usize::MAX });
        held.chain(self.waiting.iter().map(String::as_str))
    }

    /// The numbers of those words.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// pandas quotes only the words that need it, so a table with spaces or tabs looks like any text
    /// file until one comes. It is known by having no other quote in any word.
    fn unquote(&mut self) {
        let Some(delimiter) = self.quoting else { return };
        let quoted = || self.words().filter(|word| word.contains('"'));
        if !quoted().all(|word| cells::needed_quotes(word.as_bytes(), delimiter)) {
            self.quoting = None;
        } else if quoted().next().is_some() {
            let bare =
                |word: &str| String::from_utf8_lossy(&cells::content(word.as_bytes())).into();
            let words: Vec<String> = self.words().map(bare).collect();
            match self.outlet {
                Some(_) => self.waiting = words,
                None => self.vocabulary = Vocabulary::from_words(words.iter().map(String::as_str)),
            }
        }
    }

    /// Says that the words to come are those of this list.
    pub fn take_words_from(&mut self, list: &WordList) {
        (self.list_hash, self.decoder) = (list.hash.clone(), list.decoder.clone());
        self.available = Some(list.count);
    }

    /// Names another file in the errors about the rows to come.
    pub fn go_on_in(&mut self, path: &Path) {
        path.clone_into(&mut self.path);
    }

    /// Adds a row of a binary file.
    pub fn push(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        if !all_finite(vector) {
            let row = self.seen + 1;
            let word = self.shown(word, row);
            return Err(Error::in_file(&self.path, format!("row {row}: {}", not_finite(&word))));
        }
        self.push_finite(word, vector)
    }

    /// Adds a row whose numbers are known to be finite.
    pub fn push_finite(&mut self, word: &[u8], vector: &[f32]) -> Result<()> {
        self.seen += 1;
        if self.outlet.is_some() && self.values.len() == self.batch_values {
            self.send()?;
        }
        if !self.is_numbered && !self.take_word(word)? {
            return Ok(());
        }
        if self.is_numbered && self.outlet.is_none() {
            self.vocabulary.insert(&self.kept.to_string());
        }
        if vector.iter().all(|&value| value == 0.0) {
            let example = self.shown(word, self.seen);
            self.repairs.note("all-zero vectors, never offered as translations", || example);
        }
        self.kept += 1;
        self.make_room()?;
        self.values.extend_from_slice(vector);
        Ok(())
    }

    fn shown(&self, word: &[u8], row: usize) -> String {
        if self.is_numbered { format!("row {row}") } else { quoted(&self.decoder.decode(word).0) }
    }

    /// Gives whether the word's row is to be kept.
    fn take_word(&mut self, word: &[u8]) -> Result<bool> {
        if word.len() > MAX_WORD_BYTES {
            return Err(Error::in_file(&self.path, format!("row {}: {}", self.seen, long_word())));
        }
        if word.trim_ascii().is_empty() && !self.every_row {
            self.repairs.note("rows without a word, skipped", || format!("row {}", self.seen));
            return Ok(false);
        }
        let mut word = self.decoder.take(word, &mut self.repairs);
        if self.lowercase {
            word = word.to_lowercase().into();
        }
        if !self.every_row && !self.vocabulary.insert(&word) {
            let kind = if self.lowercase {
                "words repeated once in lower case, the first kept"
            } else {
                "repeated words, the first kept"
            };
            self.repairs.note(kind, || quoted(&word));
            return Ok(false);
        }
        self.waiting.extend(self.outlet.is_some().then(|| word.into_owned()));
        Ok(true)
    }

    /// Hands the waiting rows to the outlet, if there is one.
    fn send(&mut self) -> Result<()> {
        self.unquote();
        let Some(outlet) = self.outlet.as_ref().filter(|_| !self.values.is_empty()) else {
            return Ok(());
        };
        let is_certain = self.is_counted && (self.every_row || self.is_numbered);
        let values = std::mem::replace(&mut self.values, Vec::with_capacity(self.batch_values));
        outlet.send(Batch {
            words: (!self.is_numbered).then(|| std::mem::take(&mut self.waiting)),
            vectors: matrix(values, self.dimension),
            total: self.available.filter(|_| is_certain).map(|rows| rows.min(self.max_words)),
        })
    }

    /// Large buffers grow by remapping, so growing does not make a second copy.
    fn make_room(&mut self) -> Result<()> {
        let (rows, needed) = (self.kept, self.values.len() + self.dimension);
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

    /// With an outlet, the matrix is empty.
    pub fn finish(mut self) -> Result<(Vocabulary, Array2<f32>, Repairs)> {
        self.send()?;
        self.values.shrink_to_fit();
        Ok((self.vocabulary, matrix(self.values, self.dimension), self.repairs))
    }
}

fn matrix(values: Vec<f32>, dimension: usize) -> Array2<f32> {
    Array2::from_shape_vec((values.len() / dimension, dimension), values).expect("whole rows")
}

/// Makes room for `more` values, if some memory is left over for what follows.
pub(crate) fn reserve(values: &mut Vec<f32>, more: usize) -> bool {
    const SPARE_BYTES: usize = 40 << 20;

    let small = values.len().saturating_add(more) < 1 << 20;
    let fits = (small || has_room(SPARE_BYTES)) && values.try_reserve_exact(more).is_ok();
    prefer_huge_pages(values);
    fits
}

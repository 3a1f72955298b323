//! Vectors for unknown words, from their character n-grams.

use std::fmt;

use finalfusion::prelude::{Embeddings as Model, StorageWrap, VocabWrap};
use finalfusion::storage::Storage;
use finalfusion::vocab::{NGramIndices, SubwordIndices, Vocab};
use lexmap_core::error::Result;
use lexmap_core::limits::{MAX_NGRAM_CHARS, MAX_WORD_BYTES};
use lexmap_core::progress::Task;
use lexmap_io::input::Input;

use crate::ReadOptions;
use crate::checks::all_finite;
use crate::rows::RowCollector;
use crate::word_list;

/// The n-gram vectors of a fastText, floret or finalfusion model.
pub struct Subwords {
    /// finalfusion's vocabularies know how each model hashes an n-gram to a row.
    ngrams: VocabWrap,
    table: NgramTable,
    dimension: usize,
}

enum NgramTable {
    Memory(Vec<f32>),
    Mapped(StorageWrap),
}

impl Subwords {
    /// `ngrams` has no words, so its indices are rows of `values`.
    pub(crate) fn new(ngrams: impl Into<VocabWrap>, values: Vec<f32>, dimension: usize) -> Self {
        Self { ngrams: ngrams.into(), table: NgramTable::Memory(values), dimension }
    }

    pub(crate) fn of_model(model: Model<VocabWrap, StorageWrap>) -> Option<Self> {
        let (_, ngrams, storage, _) = model.into_parts();
        let dimension = storage.shape().1;
        let has_ngrams = ngrams.vocab_len() > ngrams.words_len();
        has_ngrams.then_some(Self { ngrams, table: NgramTable::Mapped(storage), dimension })
    }

    /// The mean of the word's n-gram vectors, as fastText computes it, if it has any.
    pub fn vector(&self, word: &str) -> Option<Vec<f32>> {
        let mut sum = vec![0.0; self.dimension];
        let count = self.add_ngrams(word, &mut sum) as f32;
        sum.iter_mut().for_each(|value| *value /= count);
        (all_finite(&sum) && sum.iter().any(|&value| value != 0.0)).then_some(sum)
    }

    /// Adds the vector of each n-gram to `sum`, and gives their number.
    pub(crate) fn add_ngrams(&self, word: &str, sum: &mut [f32]) -> usize {
        let rows = self.rows_of(word).unwrap_or_default();
        for &row in &rows {
            let add = |(total, value): (&mut f32, &f32)| *total += value;
            match &self.table {
                NgramTable::Memory(values) => {
                    sum.iter_mut().zip(&values[row * self.dimension..]).for_each(add);
                }
                NgramTable::Mapped(storage) => {
                    sum.iter_mut().zip(&storage.embedding(row)).for_each(add)
                }
            }
        }
        rows.len()
    }

    fn rows_of(&self, word: &str) -> Option<Vec<usize>> {
        if word.is_empty() || word.len() > MAX_WORD_BYTES {
            return None;
        }
        match &self.ngrams {
            VocabWrap::SimpleVocab(_) => None,
            VocabWrap::FastTextSubwordVocab(ngrams) if ngrams.min_n() == 1 => {
                without_lone_marks(ngrams, word)
            }
            VocabWrap::FloretSubwordVocab(ngrams) if ngrams.min_n() == 1 => {
                without_lone_marks(ngrams, word)
            }
            VocabWrap::FastTextSubwordVocab(ngrams) => ngrams.subword_indices(word),
            VocabWrap::BucketSubwordVocab(ngrams) => ngrams.subword_indices(word),
            VocabWrap::ExplicitSubwordVocab(ngrams) => ngrams.subword_indices(word),
            VocabWrap::FloretSubwordVocab(ngrams) => ngrams.subword_indices(word),
        }
    }

    /// For a model with no words of its own: rows for the words of a list, if there is one.
    pub(crate) fn listed_rows(
        &self,
        input: &Input,
        options: &ReadOptions,
        task: &Task,
    ) -> Result<RowCollector> {
        let mut rows = RowCollector::new(input.path(), self.dimension, options);
        let list = options.words.clone().or_else(|| word_list::find(input.path(), false));
        let Some(list) = list else { return Ok(rows) };
        let mut list = word_list::read(&list, options, None)?;
        rows.take_words_from(&list);
        while let Some(word) = list.next_word()?.filter(|_| !rows.is_full()) {
            let vector = self.vector(&list.decoder.decode(&word).0);
            rows.push(&word, &vector.unwrap_or_else(|| vec![0.0; self.dimension]))?;
            task.advance(0)?;
        }
        Ok(rows)
    }

    /// The number of n-gram vectors.
    pub(crate) fn count(&self) -> usize {
        self.ngrams.vocab_len() - self.ngrams.words_len()
    }
}

/// fastText and floret leave out each boundary mark on its own, which finalfusion would count.
fn without_lone_marks(ngrams: &impl NGramIndices, word: &str) -> Option<Vec<usize>> {
    let mut all = ngrams.ngram_indices(word)?;
    all.pop();
    all.remove(all.iter().position(|(ngram, _)| ngram.chars().count() == 1)?);
    Some(all.into_iter().flat_map(|(_, rows)| rows).collect())
}

/// Whether n-grams of these lengths can be enumerated, and in reasonable time.
pub(crate) fn lengths_are_sound(shortest: u32, longest: u32) -> bool {
    (1..=longest).contains(&shortest) && longest as usize <= MAX_NGRAM_CHARS
}

impl fmt::Debug for Subwords {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Subwords({} n-gram vectors)", self.count())
    }
}

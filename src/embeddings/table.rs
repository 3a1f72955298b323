//! Words with a vector each, as they are in their file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ndarray::{ArcArray2, Array2, ArrayView2};

use super::checks::{all_finite, check_shape, not_finite};
use super::options::ReadOptions;
use super::rows::Rows;
use super::subwords::Subwords;
use super::vocabulary::Vocabulary;
use crate::error::{Error, Result, ensure};
use crate::io::input::{Origin, quoted};
use crate::linalg;

/// Words with a vector each. Clones share their data.
#[derive(Clone)]
pub struct Embeddings {
    pub(crate) vocabulary: Arc<Vocabulary>,
    /// A row for each word, in standard layout, with the values of the file.
    pub(crate) vectors: ArcArray2<f32>,
    pub(crate) origin: Origin,
    pub(crate) subwords: Option<Arc<Subwords>>,
}

impl Embeddings {
    /// Pairs each word with a row. Of repeated words the first stays.
    ///
    /// Fails if the counts differ, or a number is not finite.
    pub fn new(words: Vec<String>, vectors: Array2<f32>) -> Result<Self> {
        let (count, dimension) = vectors.dim();
        ensure!(words.len() == count, "there are {} words for {count} vectors", words.len());
        ensure!(count > 0, "a space needs at least one word");
        check_shape(count as u64, dimension as u64).map_err(Error::invalid)?;

        let mut rows = Rows::new(Path::new("the vectors"), dimension, &ReadOptions::default());
        rows.expect(count);
        for (word, vector) in words.iter().zip(vectors.rows()) {
            let vector = vector.to_vec();
            ensure!(all_finite(&vector), "{}", not_finite(&quoted(word)));
            rows.push_finite(word.as_bytes(), &vector)?;
        }
        let space = Self::in_memory(rows)?;
        ensure!(!space.vocabulary.is_empty(), "a space needs at least one word that is not blank");
        Ok(space)
    }

    fn in_memory(rows: Rows) -> Result<Self> {
        let (vocabulary, vectors, repairs) = rows.finish()?;
        let mut hasher = blake3::Hasher::new();
        for word in vocabulary.iter() {
            hasher.update(&(word.len() as u64).to_le_bytes()).update(word.as_bytes());
        }
        hasher.update(bytemuck::cast_slice(vectors.as_slice().unwrap_or_default()));
        let origin = Origin {
            format: "memory".to_owned(),
            hash: Some(format!("blake3:{}", hasher.finalize())),
            words_hash: None,
            repairs: repairs.into_list(),
        };
        Ok(Self {
            vocabulary: Arc::new(vocabulary),
            vectors: vectors.into(),
            origin,
            subwords: None,
        })
    }

    /// The words, in row order.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.vocabulary.iter()
    }

    /// The vectors, a row for each word.
    pub fn vectors(&self) -> ArrayView2<'_, f32> {
        self.vectors.view()
    }

    /// These rows, in this order.
    pub(crate) fn rows(&self, rows: &[u32]) -> Self {
        let words = Vocabulary::from_words(rows.iter().map(|&row| self.vocabulary.word(row)));
        let vectors = linalg::gather(self.vectors.view(), rows).into();
        Self { vocabulary: Arc::new(words), vectors, ..self.clone() }
    }

    /// What reading these vectors from a file with the same options would give.
    pub(crate) fn select(&self, max_words: Option<usize>, lowercase: bool) -> Result<Self> {
        let count = self.vocabulary.len();
        if !lowercase && max_words.is_none_or(|max_words| max_words >= count) {
            return Ok(self.clone());
        }
        let options = ReadOptions { max_words, lowercase, ..ReadOptions::default() };
        let mut rows = Rows::new(Path::new("the vectors"), self.vectors.ncols(), &options);
        rows.expect(count);
        for (word, vector) in self.words().zip(self.vectors.rows()) {
            if rows.is_full() {
                break;
            }
            rows.push_finite(word.as_bytes(), &vector.to_vec())?;
        }
        let (vocabulary, vectors, _) = rows.finish()?;
        Ok(Self { vocabulary: Arc::new(vocabulary), vectors: vectors.into(), ..self.clone() })
    }
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, dimension) = self.vectors.dim();
        write!(out, "Embeddings({words} words, {dimension} dimensions)")
    }
}

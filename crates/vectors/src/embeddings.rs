//! Words with a vector each, as they are in their file.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::{Origin, quoted};
use lexmap_core::vocabulary::Vocabulary;
use ndarray::{ArcArray2, Array2, ArrayView2, Axis};

use crate::checks::{all_finite, check_shape, not_finite};
use crate::options::ReadOptions;
use crate::rows::RowCollector;
use crate::subwords::Subwords;

/// Words with a vector each. Clones share their data.
#[derive(Clone)]
pub struct Embeddings {
    #[doc(hidden)]
    pub vocabulary: Arc<Vocabulary>,
    /// A row for each word, in standard layout, with the values of the file.
    #[doc(hidden)]
    pub vectors: ArcArray2<f32>,
    #[doc(hidden)]
    pub origin: Origin,
    #[doc(hidden)]
    pub subwords: Option<Arc<Subwords>>,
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

        let mut rows =
            RowCollector::new(Path::new("the vectors"), dimension, &ReadOptions::default());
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

    fn in_memory(rows: RowCollector) -> Result<Self> {
        let (vocabulary, vectors, repairs) = rows.finish()?;
        let mut hasher = blake3::Hasher::new();
        for word in vocabulary.iter() {
            hasher.update(&(word.len() as u64).to_le_bytes()).update(word.as_bytes());
        }
        hasher.update(bytemuck::cast_slice(vectors.as_slice().unwrap_or_default()));
        let origin = Origin {
            format: "memory".to_owned(),
            hash: Some(format!("blake3:{}", hasher.finalize())),
            repairs: repairs.into_list(),
            ..Origin::default()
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

    /// An all-zero vector says nothing about its word, so the word counts as having none.
    #[doc(hidden)]
    pub fn without_zero_rows(self) -> (Arc<Vocabulary>, Array2<f32>) {
        let Self { vocabulary, vectors, .. } = self;
        let filled =
            (0..).zip(vectors.rows()).filter(|(_, row)| row.iter().any(|&value| value != 0.0));
        let rows: Vec<u32> = filled.map(|(row, _)| row).collect();
        if rows.len() == vocabulary.len() {
            return (vocabulary, vectors.into_owned());
        }
        let words = Vocabulary::from_words(rows.iter().map(|&row| vocabulary.word(row)));
        let mut vectors = vectors.into_owned();
        let width = vectors.ncols();
        let elements = vectors.as_slice_mut().unwrap_or_default();
        for (to, &from) in rows.iter().enumerate() {
            elements.copy_within(from as usize * width..(from as usize + 1) * width, to * width);
        }
        (Arc::new(words), vectors.slice_move(ndarray::s![..rows.len(), ..]))
    }

    /// These rows, in this order.
    #[doc(hidden)]
    pub fn rows(&self, rows: &[u32]) -> Self {
        let words = Vocabulary::from_words(rows.iter().map(|&row| self.vocabulary.word(row)));
        let vectors = self
            .vectors
            .select(Axis(0), &rows.iter().map(|&row| row as usize).collect::<Vec<_>>())
            .into();
        Self { vocabulary: Arc::new(words), vectors, ..self.clone() }
    }

    /// What reading these vectors from a file with the same options would give.
    #[doc(hidden)]
    pub fn select(&self, max_words: Option<usize>, lowercase: bool) -> Result<Self> {
        let count = self.vocabulary.len();
        if !lowercase && max_words.is_none_or(|max_words| max_words >= count) {
            return Ok(self.clone());
        }
        let options = ReadOptions { max_words, lowercase, ..ReadOptions::default() };
        let mut rows = RowCollector::new(Path::new("the vectors"), self.vectors.ncols(), &options);
        rows.expect(count);
        for (word, vector) in self.words().zip(self.vectors.rows()) {
            if rows.is_full() {
                break;
            }
            rows.push_finite(word.as_bytes(), &vector.to_vec())?;
        }
        let origin = Origin { is_cut: rows.seen() < count, ..self.origin.clone() };
        let (vocabulary, vectors, _) = rows.finish()?;
        Ok(Self {
            vocabulary: Arc::new(vocabulary),
            vectors: vectors.into(),
            origin,
            ..self.clone()
        })
    }
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, dimension) = self.vectors.dim();
        write!(out, "Embeddings({words} words, {dimension} dimensions)")
    }
}

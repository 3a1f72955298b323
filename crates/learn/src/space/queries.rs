//! The words that are asked about, with their vectors in the shared space.

use lexmap_core::error::Result;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_linalg as linalg;
use lexmap_mapping::Projection;
use ndarray::{Array1, Array2, s};

use super::vectors::{Mapped, Space};

/// A word to translate. It has no row if its vector was built from n-grams.
#[derive(Debug, Clone)]
pub struct Query {
    /// The vocabulary's spelling if the word has a row, and otherwise the word as it was typed.
    pub word: String,
    pub row: Option<u32>,
    /// Its place among the words that were asked for.
    pub place: usize,
}

/// Those of the words asked for that have a vector, in order.
pub struct Queries {
    pub words: Vec<Query>,
    pub vectors: Array2<f32>,
}

impl Queries {
    /// Rows of a space that is mapped already.
    pub fn of_mapped(space: &Mapped, rows: &[u32]) -> Self {
        Self::of_rows(&space.vocabulary, rows, space.vectors.gather(rows))
    }

    /// Maps only these rows of a normalised space.
    pub fn mapping(space: &Space, projection: &Projection, rows: &[u32]) -> Result<Self> {
        let vectors = projection.apply_owned(linalg::gather(space.vectors.view(), rows))?;
        Ok(Self::of_rows(&space.vocabulary, rows, vectors))
    }

    fn of_rows(vocabulary: &Vocabulary, rows: &[u32], vectors: Array2<f32>) -> Self {
        let query =
            |(place, &row)| Query { word: vocabulary.word(row).to_owned(), row: Some(row), place };
        Self { words: rows.iter().enumerate().map(query).collect(), vectors }
    }

    /// Looks typed words up. `of_rows` gives the queries for rows of the vocabulary, and
    /// `from_ngrams` may give the mapped vector of a word that has no row.
    pub fn find(
        words: &[&str],
        vocabulary: &Vocabulary,
        matching: Match,
        of_rows: impl FnOnce(&[u32]) -> Result<Self>,
        mut from_ngrams: impl FnMut(&str) -> Result<Option<Array1<f32>>>,
    ) -> Result<Self> {
        let rows: Vec<_> = words.iter().map(|word| vocabulary.find(word, matching)).collect();
        let known = of_rows(&rows.iter().flatten().copied().collect::<Vec<_>>())?;
        let mut vectors = Array2::zeros((words.len(), known.vectors.ncols()));
        let mut known = known.words.into_iter().zip(known.vectors.rows());
        let mut found = Vec::new();
        for (place, (&word, row)) in words.iter().zip(rows).enumerate() {
            let mut slot = vectors.row_mut(found.len());
            if let Some((query, vector)) = row.and_then(|_| known.next()) {
                slot.assign(&vector);
                found.push(Query { place, ..query });
            } else if let Some(vector) = from_ngrams(word)? {
                slot.assign(&vector);
                found.push(Query { word: word.to_owned(), row: None, place });
            }
        }
        vectors.slice_collapse(s![..found.len(), ..]);
        Ok(Self { words: found, vectors })
    }

    /// The queries that `keep` chooses.
    pub fn filtered(&self, keep: impl Fn(&Query) -> bool) -> Self {
        let kept = (0u32..).zip(&self.words).filter(|(_, query)| keep(query));
        let (numbers, words): (Vec<u32>, _) = kept.map(|(n, query)| (n, query.clone())).unzip();
        Self { words, vectors: linalg::gather(self.vectors.view(), &numbers) }
    }
}

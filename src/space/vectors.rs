//! One language's words and vectors, before and after the map.

use std::sync::Arc;

use ndarray::{ArcArray2, Array2, ArrayView2, Axis, s};

use crate::embeddings::{Embeddings, Vocabulary};
use crate::error::Result;
use crate::linalg;
use crate::mapping::Projection;
use crate::search::Matrix;

/// Normalised vectors, none of them zero as read. Cloning shares the memory.
#[derive(Clone)]
pub(crate) struct Space {
    pub vocabulary: Arc<Vocabulary>,
    pub vectors: ArcArray2<f32>,
}

/// One side in the shared space.
#[derive(Clone)]
pub(crate) struct Mapped {
    pub vocabulary: Arc<Vocabulary>,
    pub vectors: Matrix<'static>,
}

struct Elements(ArcArray2<f32>);

impl AsRef<[f32]> for Elements {
    fn as_ref(&self) -> &[f32] {
        self.0.as_slice().unwrap_or_default()
    }
}

impl Space {
    /// The first `rows` vectors at unit length, centred on the mean of the `frequent` first. Rare
    /// words dominate the mean of a large vocabulary, which leaves the frequent ones all alike.
    pub fn centered_on(&self, frequent: usize, rows: usize) -> Self {
        let mut vectors = head(self.vectors.view(), rows).to_owned();
        linalg::unit_rows(&mut vectors);
        if let Some(mean) = head(vectors.view(), frequent).mean_axis(Axis(0)) {
            vectors -= &mean;
        }
        linalg::unit_rows(&mut vectors);
        Self { vocabulary: self.vocabulary.clone(), vectors: vectors.into() }
    }

    /// A smaller space of these rows, in this order.
    pub fn select(&self, rows: &[u32]) -> Self {
        let words = Vocabulary::from_words(rows.iter().map(|&row| self.vocabulary.word(row)));
        Self { vocabulary: words.into(), vectors: linalg::gather(self.vectors.view(), rows).into() }
    }
}

impl Mapped {
    /// Maps in place if `space` is the only handle on its vectors.
    pub fn of(space: Space, projection: &Projection) -> Result<Self> {
        let Space { vocabulary, vectors } = space;
        let dimension = vectors.ncols();
        let vectors = if projection.is_identity() && vectors.is_standard_layout() {
            Matrix::new(Elements(vectors), dimension)
        } else {
            match vectors.try_into_owned_nocopy() {
                Ok(owned) => projection.apply_owned(owned)?.into(),
                Err(shared) => projection.apply(shared.view())?.into(),
            }
        };
        Ok(Self { vocabulary, vectors })
    }

    /// Maps only the first `rows` words.
    pub fn head_of(space: &Space, projection: &Projection, rows: usize) -> Result<Self> {
        let vectors = projection.apply(head(space.vectors.view(), rows))?.into();
        Ok(Self { vocabulary: space.vocabulary.clone(), vectors })
    }
}

/// The first `rows` rows, or all if there are fewer.
pub(crate) fn head(vectors: ArrayView2<'_, f32>, rows: usize) -> ArrayView2<'_, f32> {
    vectors.slice_move(s![..rows.min(vectors.nrows()), ..])
}

/// An all-zero vector says nothing about its word, so the word counts as having none.
pub(crate) fn without_zero_rows(embeddings: Embeddings) -> (Arc<Vocabulary>, Array2<f32>) {
    let Embeddings { vocabulary, vectors, .. } = embeddings;
    let filled = (0..).zip(vectors.rows()).filter(|(_, row)| row.iter().any(|&value| value != 0.0));
    let rows: Vec<u32> = filled.map(|(row, _)| row).collect();
    if rows.len() == vocabulary.len() {
        return (vocabulary, vectors.into_owned());
    }
    let words = Vocabulary::from_words(rows.iter().map(|&row| vocabulary.word(row)));
    let mut vectors = vectors.into_owned();
    let width = vectors.ncols();
    let elements = linalg::elements_mut(&mut vectors);
    for (to, &from) in rows.iter().enumerate() {
        elements.copy_within(from as usize * width..(from as usize + 1) * width, to * width);
    }
    (Arc::new(words), vectors.slice_move(ndarray::s![..rows.len(), ..]))
}

//! One language's words and vectors, before and after the map.

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_linalg as linalg;
use lexmap_mapping::Projection;
use lexmap_search::Matrix;
use ndarray::{ArcArray2, ArrayView2, Axis, s};

/// Normalised vectors, none of them zero as read. Cloning shares the memory.
#[derive(Clone)]
pub struct Space {
    pub vocabulary: Arc<Vocabulary>,
    pub vectors: ArcArray2<f32>,
}

/// One side in the shared space.
#[derive(Clone)]
pub struct Mapped {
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

    /// What [`Self::centered_on`] gives, along its first principal axes.
    pub fn principal(&self, frequent: usize, rows: usize, dimension: usize) -> Result<Self> {
        let vectors = self.centered_on(frequent, rows).vectors;
        linalg::check_room(vectors.ncols())?;
        let axes =
            linalg::eigen(linalg::wide_cross(vectors.view(), vectors.view()).view())?.vectors;
        let axes = linalg::narrow(axes.slice(s![.., ..dimension.min(axes.ncols())]));
        let mut vectors = linalg::product(vectors.view(), axes.view());
        linalg::unit_rows(&mut vectors);
        Ok(Self { vocabulary: self.vocabulary.clone(), vectors: vectors.into() })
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
pub fn head(vectors: ArrayView2<'_, f32>, rows: usize) -> ArrayView2<'_, f32> {
    vectors.slice_move(s![..rows.min(vectors.nrows()), ..])
}

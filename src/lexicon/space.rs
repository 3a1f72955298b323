//! One language's words and vectors, before and after the map.

use std::sync::Arc;

use ndarray::{ArcArray2, ArrayView2, s};

use crate::embeddings::Vocabulary;
use crate::error::Result;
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
pub(crate) struct Shared {
    pub vocabulary: Arc<Vocabulary>,
    pub vectors: Matrix<'static>,
}

struct Elements(ArcArray2<f32>);

impl AsRef<[f32]> for Elements {
    fn as_ref(&self) -> &[f32] {
        self.0.as_slice().unwrap_or_default()
    }
}

impl Shared {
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
pub(super) fn head(vectors: ArrayView2<'_, f32>, rows: usize) -> ArrayView2<'_, f32> {
    vectors.slice_move(s![..rows.min(vectors.nrows()), ..])
}

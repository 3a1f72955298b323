//! The way from a side's raw vectors to the shared space.

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::memory::batch_rows;
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use lexmap_mapping::Projection;
use lexmap_mapping::normalize::Normalizer;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};

/// A fitted normalisation, followed by a fitted map.
#[derive(Clone, Default)]
pub struct Transform {
    /// The dimension of the raw vectors.
    pub dimension: usize,
    pub normalizer: Normalizer,
    pub projection: Projection,
}

impl Transform {
    /// A copy of a caller's vectors, which must all be finite.
    pub fn checked_copy(vectors: ArrayView2<f32>) -> Result<Array2<f32>> {
        let finite = vectors.iter().all(|value| value.is_finite());
        ensure!(finite, "the vectors hold a NaN or an infinity; remove those rows");
        Ok(vectors.as_standard_layout().into_owned())
    }

    /// Normalises and maps finite vectors. A row of zeros stands for no vector, so it stays zero.
    pub fn apply(&self, raw: Array2<f32>) -> Result<Array2<f32>> {
        self.apply_into(raw, &Normalizer::default())
    }

    /// Maps a caller's vectors in the batches that a file would come in, so that only the result
    /// needs memory.
    pub fn apply_in_batches(
        &self,
        raw: ArrayView2<f32>,
        other: &Normalizer,
    ) -> Result<Array2<f32>> {
        let map = |rows| self.apply_into(Self::checked_copy(rows)?, other);
        let width = map(raw.slice(s![..0, ..]))?.ncols();
        let (mut mapped, size) = (linalg::zeros(raw.nrows(), width), batch_rows(self.dimension));
        let places = mapped.axis_chunks_iter_mut(Axis(0), size.max(1));
        for (mut place, rows) in places.zip(raw.axis_chunks_iter(Axis(0), size.max(1))) {
            place.assign(&map(rows)?);
        }
        Ok(mapped)
    }

    /// As [`Self::apply`], and then undoes the other side's normalisation.
    pub fn apply_into(&self, mut raw: Array2<f32>, other: &Normalizer) -> Result<Array2<f32>> {
        let (found, fitted) = (raw.ncols(), self.dimension);
        ensure!(found == fitted, "the vectors have {found} dimensions, and the fit had {fitted}");
        let zeros: Vec<bool> = raw.outer_iter().map(|row| row.iter().all(|&x| x == 0.0)).collect();
        self.normalizer.apply(&mut raw);
        let mut mapped = self.projection.apply_owned(raw)?;
        other.undo(&mut mapped);
        for (mut row, _) in mapped.outer_iter_mut().zip(zeros).filter(|&(_, zero)| zero) {
            row.fill(0.0);
        }
        if mapped.fold(true, |finite, value| finite & value.is_finite()) {
            return Ok(mapped);
        }
        let message = "mapping these vectors overflows; scale them like those it was fitted on";
        Err(Error::Numerical(message.into()))
    }

    /// As [`Self::apply`], for a single vector.
    pub fn apply_to_one(&self, raw: Vec<f32>) -> Result<Array1<f32>> {
        Ok(self.apply(Array1::from(raw).insert_axis(Axis(0)))?.remove_axis(Axis(0)))
    }

    pub fn save(&self, store: &mut Store, side: &str) {
        self.normalizer.save(store, &format!("{side}.normalize"));
        self.projection.save(store, &format!("{side}.map"));
    }

    pub fn load(store: &Store, side: &str, dimension: usize) -> Result<Self> {
        Ok(Self {
            dimension,
            normalizer: Normalizer::load(store, &format!("{side}.normalize"))?,
            projection: Projection::load(store, &format!("{side}.map"))?,
        })
    }
}

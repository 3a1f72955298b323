//! Read-only rows that are cheap to share, wherever they live.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, s};

/// A row-major matrix over owned, borrowed or memory-mapped elements.
#[derive(Clone)]
pub struct Matrix<'a> {
    elements: Arc<dyn AsRef<[f32]> + Send + Sync + 'a>,
    rows: usize,
    dimension: usize,
}

impl<'a> Matrix<'a> {
    /// A last, incomplete row is ignored.
    pub fn new(elements: impl AsRef<[f32]> + Send + Sync + 'a, dimension: usize) -> Self {
        let rows = elements.as_ref().len().checked_div(dimension).unwrap_or(0);
        Self { elements: Arc::new(elements), rows, dimension }
    }

    /// Copies only if the view is not row-major.
    pub fn borrowed(view: ArrayView2<'a, f32>) -> Self {
        match view.to_slice() {
            Some(elements) => Self::new(elements, view.ncols()),
            None => Self::new(view.iter().copied().collect::<Vec<_>>(), view.ncols()),
        }
    }

    /// The first `rows` rows, or all if there are fewer.
    pub fn head(&self, rows: usize) -> Self {
        Self { rows: rows.min(self.rows), ..self.clone() }
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn dimension(&self) -> usize {
        self.dimension
    }

    pub fn elements(&self) -> &[f32] {
        &(*self.elements).as_ref()[..self.rows * self.dimension]
    }

    pub fn row(&self, row: u32) -> &[f32] {
        &self.elements()[row as usize * self.dimension..][..self.dimension]
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.rows, self.dimension), self.elements())
            .expect("`elements` has rows × dimension values")
    }

    pub fn rows_between(&self, start: usize, end: usize) -> ArrayView2<'_, f32> {
        self.view().slice_move(s![start..end.min(self.rows), ..])
    }

    pub fn gather(&self, rows: &[u32]) -> Array2<f32> {
        let mut elements = Vec::with_capacity(rows.len() * self.dimension);
        for (place, &row) in rows.iter().enumerate() {
            if let Some(&ahead) = rows.get(place + 2) {
                crate::simd::prefetch(self.row(ahead));
            }
            elements.extend_from_slice(self.row(row));
        }
        Array2::from_shape_vec((rows.len(), self.dimension), elements)
            .expect("every row has `dimension` values")
    }
}

impl From<Array2<f32>> for Matrix<'_> {
    fn from(array: Array2<f32>) -> Self {
        let (count, dimension) = (array.len(), array.ncols());
        if !array.is_standard_layout() {
            return Self::new(array.iter().copied().collect::<Vec<_>>(), dimension);
        }
        let (mut elements, offset) = array.into_raw_vec_and_offset();
        elements.drain(..offset.unwrap_or(0));
        elements.truncate(count);
        Self::new(elements, dimension)
    }
}

//! Matrix products. `faer` picks its SIMD kernels at run time under either back end.

use faer::traits::RealField;
use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, CowArray, Ix2, LinalgScalar, s};
use rayon::prelude::*;

use crate::widen;

/// `f32` or `f64`.
pub trait Real: RealField + LinalgScalar + Send + Sync {
    /// [`product_into`]. It is not generic, so `faer` is compiled here and not in every caller.
    fn multiply(out: &mut [Self], a: ArrayView2<Self>, b: ArrayView2<Self>);
}

impl Real for f32 {
    #[inline(never)]
    fn multiply(out: &mut [f32], a: ArrayView2<f32>, b: ArrayView2<f32>) {
        multiply(out, a, b);
    }
}

impl Real for f64 {
    #[inline(never)]
    fn multiply(out: &mut [f64], a: ArrayView2<f64>, b: ArrayView2<f64>) {
        multiply(out, a, b);
    }
}

/// `a · b`, on all threads.
pub fn product<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>) -> Array2<T> {
    let mut out = Array2::zeros((a.nrows(), b.ncols()));
    if out.is_empty() {
        return out;
    }
    let b = contiguous(b);
    let block = a.nrows().div_ceil(4).clamp(64, 1024);
    out.as_slice_mut()
        .unwrap_or_default()
        .par_chunks_mut(block * b.ncols())
        .zip(a.axis_chunks_iter(Axis(0), block))
        .for_each(|(out, rows)| product_into(out, rows, b.view()));
    out
}

/// `aᵀ · b` for tall matrices, on all threads.
pub fn cross<T: Real>(a: ArrayView2<T>, b: ArrayView2<T>) -> Array2<T> {
    sum_blocks(a, b, |a, b| product(a.t(), b))
}

/// [`cross`] in double precision. Widening a block at a time keeps it in the cache.
pub fn wide_cross(a: ArrayView2<f32>, b: ArrayView2<f32>) -> Array2<f64> {
    sum_blocks(a, b, |a, b| product(widen(a).t(), widen(b).view()))
}

fn sum_blocks<T: Real, U: Real>(
    a: ArrayView2<T>,
    b: ArrayView2<T>,
    term: fn(ArrayView2<T>, ArrayView2<T>) -> Array2<U>,
) -> Array2<U> {
    let rows = a.nrows();
    if rows <= 1024.max(2 * a.ncols().max(b.ncols())) {
        return term(a, b);
    }
    let (top, bottom) = (s![..rows / 2, ..], s![rows / 2.., ..]);
    let (top, bottom) = rayon::join(
        || sum_blocks(a.slice(top), b.slice(top), term),
        || sum_blocks(a.slice(bottom), b.slice(bottom), term),
    );
    top + bottom
}

/// `a · b` into the start of a row-major buffer, on this thread.
pub fn product_into<T: Real>(out: &mut [T], a: ArrayView2<T>, b: ArrayView2<T>) {
    T::multiply(out, a, b);
}

fn multiply<T: Real>(out: &mut [T], a: ArrayView2<T>, b: ArrayView2<T>) {
    let (rows, columns) = (a.nrows(), b.ncols());
    let out = MatMut::from_row_major_slice_mut(&mut out[..rows * columns], rows, columns);
    let (a, b) = (contiguous(a), contiguous(b));
    faer::linalg::matmul::matmul(out, Accum::Replace, view(&a), view(&b), T::one(), Par::Seq);
    clear_registers();
}

/// Follows every call to `faer`. Its kernels leave the upper halves of the vector registers in use,
/// and until those are cleared, Intel's CPUs stall at each switch between SSE and AVX instructions.
pub(crate) fn clear_registers() {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = pulp::x86::V3::try_new() {
        cpu.avx._mm256_zeroupper();
    }
}

/// `aᵀ · a` on this thread, at about half the cost of a general product.
pub fn gram(a: ArrayView2<f64>) -> Array2<f64> {
    use faer::linalg::matmul::triangular::BlockStructure::*;
    use faer::linalg::matmul::triangular::matmul;

    let (a, mut lower) = (contiguous(a), faer::Mat::zeros(a.ncols(), a.ncols()));
    let (left, right) = (view(&a).transpose(), view(&a));
    let out = lower.as_mut();
    matmul(
        out,
        TriangularLower,
        Accum::Replace,
        left,
        Rectangular,
        right,
        Rectangular,
        1.0,
        Par::Seq,
    );
    clear_registers();
    Array2::from_shape_fn(lower.shape(), |(i, j)| lower[(i.max(j), i.min(j))])
}

/// `sum += aᵀ · b`, on all threads and with no memory of its own. With `lower`, the part above the
/// diagonal is mostly left out.
pub fn add_cross(sum: &mut Array2<f64>, a: ArrayView2<f64>, b: ArrayView2<f64>, lower: bool) {
    const PANEL: usize = 192;
    let (width, a, b) = (sum.ncols(), contiguous(a), contiguous(b));
    let (a, b) = (view(&a), view(&b));
    let panels = sum.as_slice_mut().unwrap_or_default().par_chunks_mut(PANEL * width);
    panels.enumerate().with_max_len(1).for_each(|(number, panel)| {
        let (first, rows) = (number * PANEL, panel.len() / width);
        let columns = if lower { first + rows } else { width };
        let out = MatMut::from_row_major_slice_mut(panel, rows, width).subcols_mut(0, columns);
        let (left, right) = (a.subcols(first, rows).transpose(), b.subcols(0, columns));
        faer::linalg::matmul::matmul(out, Accum::Add, left, right, 1.0, Par::Seq);
        clear_registers();
    });
}

/// `matrix · vector`, on this thread.
pub fn times(matrix: ArrayView2<f64>, vector: ArrayView1<f64>) -> Array1<f64> {
    let mut out = vec![0.0; matrix.nrows()];
    product_into(&mut out, matrix, vector.insert_axis(Axis(1)));
    out.into()
}

/// `matrix += factor · a bᵀ`
pub fn add_outer(matrix: &mut Array2<f64>, factor: f64, a: &Array1<f64>, b: &Array1<f64>) {
    for (mut row, a) in matrix.rows_mut().into_iter().zip(a) {
        row.scaled_add(factor * a, b);
    }
}

pub(crate) fn contiguous<T: Real>(matrix: ArrayView2<'_, T>) -> CowArray<'_, T, Ix2> {
    if matrix.is_standard_layout() || matrix.t().is_standard_layout() {
        matrix.into()
    } else {
        matrix.as_standard_layout().into_owned().into()
    }
}

/// Lends a matrix from [`contiguous`] to `faer`.
pub(crate) fn view<'a, T: Real>(matrix: &'a CowArray<T, Ix2>) -> MatRef<'a, T> {
    let (rows, columns) = matrix.dim();
    let elements = matrix.as_slice_memory_order().unwrap_or_default();
    if matrix.is_standard_layout() {
        MatRef::from_row_major_slice(elements, rows, columns)
    } else {
        MatRef::from_column_major_slice(elements, rows, columns)
    }
}

#[cfg(test)]
mod tests {
    use lexmap_testing::{assert_close, random};

    use super::*;

    #[test]
    fn products_agree_with_ndarray_in_every_layout() {
        let (a, b) = (random::<f64>(2500, 37, 1), random::<f64>(37, 21, 2));
        assert_close(&product(a.view(), b.view()), &a.dot(&b), 1e-12);
        assert_close(&product(b.t(), a.t()), &b.t().dot(&a.t()), 1e-12);
        assert_close(&cross(a.view(), a.view()), &a.t().dot(&a), 1e-10);
        assert_close(&gram(a.view()), &a.t().dot(&a), 1e-10);
        let narrow = a.mapv(|value| value as f32);
        let wide = widen(narrow.view());
        assert_eq!(wide_cross(narrow.view(), narrow.view()), cross(wide.view(), wide.view()));
        let (a, b) = (a.slice(s![..;3, ..9]), b.slice(s![..9, ..;2]));
        assert_close(&product(a, b), &a.dot(&b), 1e-12);
    }

    #[test]
    fn an_empty_inner_dimension_gives_zeros() {
        let out = product(Array2::<f32>::zeros((3, 0)).view(), Array2::zeros((0, 2)).view());
        assert_eq!(out, Array2::<f32>::zeros((3, 2)));
    }
}

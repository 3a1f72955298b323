//! Small operations on the rows of a matrix.

use lexmap_core::error::{Result, ensure};
use lexmap_core::memory::has_room;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

/// Fails if the square matrices that a decomposition works on would not fit in memory.
pub fn check_room(dimension: usize) -> Result<()> {
    const MATRICES: usize = 6;
    let bytes = (MATRICES * size_of::<f64>()).saturating_mul(dimension.saturating_pow(2));
    ensure!(
        has_room(bytes),
        "out of memory: vectors of {dimension} dimensions need about {:.1} GB to fit; use narrower \
         vectors, or `mapping: knn`",
        bytes as f64 / 1e9
    );
    Ok(())
}

/// The power of two that brings vectors to a length near one, if their products would otherwise
/// leave the range of f32. Fails if they differ too much in length for any factor to do so.
pub fn rescaling(vectors: ArrayView2<f32>) -> Result<Option<f32>> {
    const USUAL: std::ops::Range<f64> = 1e-9..1e9;
    const LONGEST: f64 = 1e15;
    let largest = |row: ArrayView1<f32>| row.fold(0.0f32, |most, value| most.max(value.abs()));
    let mut sizes: Vec<f32> = vectors.outer_iter().into_par_iter().map(largest).collect();
    sizes.retain(|&size| size > 0.0);
    let Some(longest) = sizes.iter().copied().reduce(f32::max) else { return Ok(None) };
    let middle = sizes.len() / 2;
    let typical = f64::from(*sizes.select_nth_unstable_by(middle, f32::total_cmp).1);
    let exponent = (-typical.log2().round() as i32).clamp(-126, 126);
    let factor = (!USUAL.contains(&typical)).then(|| 2f32.powi(exponent));
    ensure!(
        f64::from(longest) * f64::from(factor.unwrap_or(1.0)) < LONGEST,
        "one vector has a value of {longest:e}, and most have none above {typical:.1e}; remove \
         that vector, or begin `normalize` with `unit`"
    );
    Ok(factor)
}

/// Quicker to fill than `Array2::zeros`, when it is large.
pub fn zeros(rows: usize, columns: usize) -> Array2<f32> {
    Array2::from_shape_vec((rows, columns), lexmap_core::memory::zeros(rows * columns))
        .expect("the buffer has rows × columns values")
}

pub fn widen(matrix: ArrayView2<f32>) -> Array2<f64> {
    matrix.mapv(f64::from)
}

/// To single precision, in row-major order.
pub fn narrow(matrix: ArrayView2<f64>) -> Array2<f32> {
    Array2::from_shape_fn(matrix.dim(), |index| matrix[index] as f32)
}

/// Subtracts each column's mean, and returns the means.
pub fn center(matrix: &mut Array2<f64>) -> Array1<f64> {
    let mean = matrix.sum_axis(Axis(0)) / matrix.nrows().max(1) as f64;
    *matrix -= &mean;
    mean
}

/// The mean squared distance of the rows from their mean.
pub fn total_variance(rows: ArrayView2<f32>) -> f64 {
    let mut centered = widen(rows);
    center(&mut centered);
    centered.fold(0.0, |sum, value| sum + value * value) / rows.nrows().max(1) as f64
}

/// Copies the chosen rows into a row-major matrix.
pub fn gather(matrix: ArrayView2<f32>, rows: &[u32]) -> Array2<f32> {
    let mut out = zeros(rows.len(), matrix.ncols());
    let slots = out.axis_iter_mut(Axis(0)).into_par_iter().zip(rows).with_min_len(512);
    slots.for_each(|(mut slot, &row)| slot.assign(&matrix.row(row as usize)));
    out
}

/// Up to `count` evenly spaced rows out of `total`.
pub fn spread(total: usize, count: usize) -> Vec<u32> {
    let count = count.min(total);
    (0..count).map(|step| (step as u64 * total as u64 / count as u64) as u32).collect()
}

/// The Euclidean length, summed in f64 so that large and tiny values survive squaring.
#[inline(always)]
pub fn length(vector: &[f32]) -> f64 {
    let (chunks, rest) = vector.as_chunks::<8>();
    let mut sums = [0.0f64; 8];
    for chunk in chunks {
        for (sum, &value) in sums.iter_mut().zip(chunk) {
            *sum += f64::from(value) * f64::from(value);
        }
    }
    let rest: f64 = rest.iter().map(|&value| f64::from(value) * f64::from(value)).sum();
    (sums.iter().sum::<f64>() + rest).sqrt()
}

/// Scales a vector to length one and returns its former length. Zero stays zero.
#[inline(always)]
pub fn make_unit(vector: &mut [f32]) -> f32 {
    let length = length(vector);
    if length > 0.0 {
        let factor = length.recip();
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) * factor) as f32);
    }
    length as f32
}

/// The elements in row-major order, reordering the matrix first if it is stored otherwise.
pub fn elements_mut(matrix: &mut Array2<f32>) -> &mut [f32] {
    if !matrix.is_standard_layout() {
        *matrix = matrix.as_standard_layout().into_owned();
    }
    matrix.as_slice_mut().unwrap_or_default()
}

/// Scales every row to length one and returns the former lengths.
pub fn unit_rows(matrix: &mut Array2<f32>) -> Vec<f32> {
    let width = matrix.ncols().max(1);
    let cpu = pulp::Arch::new();
    let scale = |row: &mut [f32]| {
        cpu.dispatch(
            #[inline(always)]
            || make_unit(row),
        )
    };
    elements_mut(matrix).par_chunks_mut(width).with_min_len(256).map(scale).collect()
}

//! Normalisation steps, fitted on a whole space and replayed on any new vector.

use lexmap_core::error::{Result, ensure};
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use ndarray::{Array1, Array2, ArrayView2, Axis, Ix1, Zip, s};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Rows per parallel block. Fixed, so that sums do not depend on the number of threads.
const BLOCK: usize = 4096;

/// One normalisation step.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Scale each vector to length one.
    Unit,
    /// Subtract each dimension's mean.
    Center,
    /// Subtract each dimension's mean and divide by its standard deviation.
    Zscore,
    /// Stretch each dimension to the range 0 to 1.
    Minmax,
    /// Centre, then keep this many principal components, or below 1 this share of the variance.
    Pca(f64),
}

#[derive(Debug, Clone)]
enum Fitted {
    /// `length` is the mean length that the fitted vectors had.
    Unit { length: f32 },
    /// `(x - shift) * scale`
    Rescale { shift: Array1<f32>, scale: Array1<f32> },
    /// `x · matrix`
    Project { matrix: Array2<f32> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Unit,
    Rescale,
    Project,
}

/// The steps of one space, with what they learned from it.
#[derive(Debug, Clone, Default)]
pub struct Normalizer {
    steps: Vec<Fitted>,
    /// Each kept component's share of the variance, if there was a `pca` step.
    pub explained_variance: Option<Vec<f64>>,
}

impl Normalizer {
    /// Fits each step to the output of the one before, and leaves `vectors` normalised.
    pub fn fit(steps: &[Step], vectors: &mut Array2<f32>) -> Result<Self> {
        let mut fitted = Self::default();
        if steps.first() != Some(&Step::Unit)
            && let Some(factor) = linalg::rescaling(vectors.view())?
        {
            let [shift, scale] =
                [0.0, factor].map(|value| Array1::from_elem(vectors.ncols(), value));
            fitted.push(Fitted::Rescale { shift, scale }, vectors);
        }
        for step in steps {
            let step = match *step {
                Step::Unit => {
                    let lengths = linalg::unit_rows(vectors);
                    let sum: f64 = lengths.iter().copied().map(f64::from).sum();
                    fitted.steps.push(Fitted::Unit { length: (sum / lengths.len() as f64) as f32 });
                    continue;
                }
                Step::Center => centering(vectors.view()),
                Step::Zscore => standardizing(vectors.view()),
                Step::Minmax => stretching(vectors.view()),
                Step::Pca(keep) => {
                    fitted.push(centering(vectors.view()), vectors);
                    let (matrix, shares) = principal_axes(vectors.view(), keep)?;
                    fitted.explained_variance = Some(shares);
                    Fitted::Project { matrix }
                }
            };
            fitted.push(step, vectors);
        }
        Ok(fitted)
    }

    fn push(&mut self, step: Fitted, vectors: &mut Array2<f32>) {
        step.apply(vectors);
        self.steps.push(step);
    }

    pub fn apply(&self, vectors: &mut Array2<f32>) {
        self.steps.iter().for_each(|step| step.apply(vectors));
    }

    /// Takes normalised vectors back to the file's own coordinates. `unit` forgot each vector's
    /// length, so they get the space's mean length.
    pub fn undo(&self, vectors: &mut Array2<f32>) {
        for step in self.steps.iter().rev() {
            match step {
                Fitted::Unit { length } => {
                    linalg::unit_rows(vectors);
                    *vectors *= *length;
                }
                Fitted::Rescale { shift, scale } => {
                    *vectors /= scale;
                    *vectors += shift;
                }
                Fitted::Project { matrix } => {
                    *vectors = linalg::product(vectors.view(), matrix.t())
                }
            }
        }
    }

    pub fn save(&self, store: &mut Store, prefix: &str) {
        let mut kinds = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let name = |part: &str| format!("{prefix}.{index}.{part}");
            kinds.push(match step {
                Fitted::Unit { length } => {
                    store.put(&name("length"), ndarray::aview1(&[*length]));
                    Kind::Unit
                }
                Fitted::Rescale { shift, scale } => {
                    store.put(&name("shift"), shift.view());
                    store.put(&name("scale"), scale.view());
                    Kind::Rescale
                }
                Fitted::Project { matrix } => {
                    store.put(&name("matrix"), matrix.view());
                    Kind::Project
                }
            });
        }
        store.put_value(prefix, &kinds);
    }

    pub fn load(store: &Store, prefix: &str) -> Result<Self> {
        let mut steps = Vec::new();
        for (index, kind) in store.get_value::<Vec<Kind>>(prefix)?.iter().enumerate() {
            let name = |part: &str| format!("{prefix}.{index}.{part}");
            steps.push(match kind {
                Kind::Unit => Fitted::Unit { length: store.get::<Ix1>(&name("length"))?.sum() },
                Kind::Rescale => Fitted::Rescale {
                    shift: store.get(&name("shift"))?,
                    scale: store.get(&name("scale"))?,
                },
                Kind::Project => Fitted::Project { matrix: store.get(&name("matrix"))? },
            });
        }
        Ok(Self { steps, explained_variance: None })
    }
}

impl Fitted {
    fn apply(&self, vectors: &mut Array2<f32>) {
        match self {
            Self::Unit { .. } => drop(linalg::unit_rows(vectors)),
            Self::Rescale { shift, scale } => {
                Zip::from(vectors.rows_mut()).par_for_each(|row| {
                    Zip::from(row).and(shift).and(scale).for_each(|x, a, b| *x = (*x - a) * b);
                });
            }
            Self::Project { matrix } => *vectors = linalg::product(vectors.view(), matrix.view()),
        }
    }
}

/// Each column's mean of `term(value, reference)`.
fn column_means(
    vectors: ArrayView2<f32>,
    reference: &Array1<f64>,
    term: impl Fn(f64, f64) -> f64 + Sync,
) -> Array1<f64> {
    let block_sum = |block: ArrayView2<f32>| {
        let mut sums = Array1::zeros(block.ncols());
        for row in block.rows() {
            Zip::from(&mut sums).and(row).and(reference).for_each(|sum: &mut f64, &x, &r| {
                *sum += term(x.into(), r);
            });
        }
        sums
    };
    let blocks = vectors.axis_chunks_iter(Axis(0), BLOCK).into_par_iter();
    let sums: Vec<Array1<f64>> = blocks.map(block_sum).collect();
    let total = sums.iter().fold(Array1::<f64>::zeros(vectors.ncols()), |total, sum| total + sum);
    total / vectors.nrows().max(1) as f64
}

fn mean(vectors: ArrayView2<f32>) -> Array1<f64> {
    column_means(vectors, &Array1::zeros(vectors.ncols()), |value, _| value)
}

/// Divides by `spread`, except in constant columns, which are only shifted.
fn rescale(shift: Array1<f64>, spread: Array1<f64>) -> Fitted {
    let scale = spread.mapv(|spread| if spread > 1e-30 { spread.recip() as f32 } else { 1.0 });
    Fitted::Rescale { shift: shift.mapv(|value| value as f32), scale }
}

fn centering(vectors: ArrayView2<f32>) -> Fitted {
    rescale(mean(vectors), Array1::ones(vectors.ncols()))
}

fn standardizing(vectors: ArrayView2<f32>) -> Fitted {
    let mean = mean(vectors);
    let variance = column_means(vectors, &mean, |value, mean| (value - mean).powi(2));
    rescale(mean, variance.sqrt())
}

fn stretching(vectors: ArrayView2<f32>) -> Fitted {
    let low = vectors.fold_axis(Axis(0), f64::INFINITY, |low, &x| low.min(x.into()));
    let high = vectors.fold_axis(Axis(0), f64::NEG_INFINITY, |high, &x| high.max(x.into()));
    let range = high - &low;
    rescale(low, range)
}

/// The leading principal axes of centred vectors as columns, and their shares of the variance.
pub fn principal_axes(centered: ArrayView2<f32>, keep: f64) -> Result<(Array2<f32>, Vec<f64>)> {
    let dimension = centered.ncols();
    ensure!(
        keep > 0.0 && keep <= dimension as f64 && (keep < 1.0 || keep.fract() == 0.0),
        "`pca: {keep}` does not fit vectors of {dimension} dimensions; give a whole number up to \
         {dimension}, or a share of the variance between 0 and 1"
    );
    linalg::check_room(dimension)?;
    let mut scatter = Array2::zeros((dimension, dimension));
    for block in centered.axis_chunks_iter(Axis(0), 4 * BLOCK) {
        let block = linalg::widen(block);
        scatter += &linalg::cross(block.view(), block.view());
    }
    let eigen = linalg::eigen(scatter.view())?;
    let mut count = keep as usize;
    if keep < 1.0 {
        let mut explained = 0.0;
        let short = eigen.shares(dimension).into_iter().take_while(|share| {
            explained += share;
            explained < keep
        });
        count = (short.count() + 1).min(dimension);
    }
    Ok((linalg::narrow(eigen.vectors.slice(s![.., ..count])), eigen.shares(count)))
}

#[cfg(test)]
mod tests;

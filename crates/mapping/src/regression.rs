//! What the regression methods share: the centred pairs' cross-products, in double precision.

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::{Progress, Task};
use lexmap_linalg as linalg;
use lexmap_linalg::Eigen;
use ndarray::{Array1, Array2, Axis, s};

use crate::basis::Expansion;
use crate::plsr_path::Path;
use crate::problem::{Problem, RowPair};
use crate::{Diagnostics, Fit, Map, Projection};

/// Pairs that are widened to f64 at a time, few enough to stay in the cache.
const BLOCK: usize = 512;
/// Past this many features, the sums are too large for each thread to have its own.
const NARROW: usize = 512;
/// Pairs that all threads then work on together.
const WIDE_BLOCK: usize = 2048;

pub(crate) struct Regression<'a> {
    blocks: Blocks<'a>,
    pairs: &'a [RowPair],
    pub x_mean: Array1<f64>,
    y_mean: Array1<f64>,
    pub xx: Array2<f64>,
    pub xy: Array2<f64>,
    /// The diagonal of `YᵀY`.
    pub yy: Array1<f64>,
    spectrum: Option<Spectrum>,
    /// The PLSR components found so far.
    pub path: Option<Path>,
}

/// The eigenvectors of `XᵀX`, and `XᵀY` in their basis. One serves every λ and component count.
pub(crate) struct Spectrum {
    pub eigen: Eigen,
    rotated: Array2<f64>,
}

/// Gives the pairs' features and targets a block at a time, so that there is no copy of them all.
struct Blocks<'a> {
    problem: Problem<'a>,
    expansion: Option<Expansion>,
}

/// `XᵀX`, `XᵀY` and the diagonal of `YᵀY`.
type Products = (Array2<f64>, Array2<f64>, Array1<f64>);

impl<'a> Regression<'a> {
    pub fn new(
        problem: Problem<'a>,
        pairs: &'a [RowPair],
        expansion: Option<Expansion>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let blocks = Blocks { problem, expansion };
        let mut means = blocks.of(&[]).map(|empty| Array1::zeros(empty.ncols()));
        linalg::check_room(means[0].len())?;
        let task = Task::start(progress, "summing the pairs", 2 * pairs.len() as u64);
        for block in pairs.chunks(WIDE_BLOCK) {
            for (sum, rows) in means.iter_mut().zip(blocks.of(block)) {
                rows.rows()
                    .into_iter()
                    .for_each(|row| sum.zip_mut_with(&row, |s, &v| *s += f64::from(v)));
            }
            task.advance(block.len() as u64)?;
        }
        let means = means.map(|sum| sum / pairs.len() as f64);
        let (xx, xy, yy) = match means[0].len() <= NARROW {
            true => blocks.narrow_products(pairs, &means),
            false => blocks.wide_products(pairs, &means, &task)?,
        };
        let [x_mean, y_mean] = means;
        Ok(Self { blocks, pairs, x_mean, y_mean, xx, xy, yy, spectrum: None, path: None })
    }

    pub fn pairs(&self) -> usize {
        self.pairs.len()
    }

    /// The source vectors of these pairs after any expansion, not centred.
    pub fn features_of(&self, places: &[usize]) -> Array2<f32> {
        let rows: Vec<u32> = places.iter().map(|&place| self.pairs[place].0).collect();
        self.expanded(linalg::gather(self.blocks.problem.source, &rows))
    }

    pub fn expanded(&self, x: Array2<f32>) -> Array2<f32> {
        self.blocks.expanded(x)
    }

    pub fn spectrum(&mut self) -> Result<&Spectrum> {
        let spectrum = match self.spectrum.take() {
            Some(known) => known,
            None => {
                let eigen = linalg::eigen(self.xx.view())?;
                Spectrum { rotated: linalg::product(eigen.vectors.t(), self.xy.view()), eigen }
            }
        };
        Ok(self.spectrum.insert(spectrum))
    }

    /// Ridge weights without the spectrum, which takes ten times as long. There are none unless
    /// `lambda` is large enough to keep the equations well conditioned.
    pub fn penalized(&self, lambda: f64) -> Option<Array2<f64>> {
        let mut matrix = (lambda > 1e-7 * self.xx.diag().sum()).then(|| self.xx.clone())?;
        matrix.diag_mut().map_inplace(|value| *value += lambda);
        linalg::solve(matrix.view(), self.xy.view())
    }

    /// Adds the intercept, which is never penalised.
    pub fn finish(&self, weights: &Array2<f64>, diagnostics: Diagnostics) -> Fit {
        let bias = &self.y_mean - &linalg::times(weights.t(), self.x_mean.view());
        let projection = Projection::affine(weights, &bias, self.blocks.expansion.clone());
        Fit::new(Map::one_sided(projection), diagnostics)
    }
}

impl Blocks<'_> {
    fn expanded(&self, x: Array2<f32>) -> Array2<f32> {
        self.expansion.as_ref().map(|basis| basis.expand(x.view())).unwrap_or(x)
    }

    fn of(&self, pairs: &[RowPair]) -> [Array2<f32>; 2] {
        let [x, y] = self.problem.gather(pairs);
        [self.expanded(x), y]
    }

    fn centered(&self, pairs: &[RowPair], means: &[Array1<f64>; 2]) -> (Array2<f64>, Array2<f64>) {
        let [x, y] = self.of(pairs);
        parallel::join(
            || linalg::widen(x.view()) - &means[0],
            || linalg::widen(y.view()) - &means[1],
        )
    }

    fn narrow_products(&self, pairs: &[RowPair], means: &[Array1<f64>; 2]) -> Products {
        if pairs.len() > BLOCK.max(2 * means[0].len()) {
            let (top, bottom) = pairs.split_at(pairs.len() / 2);
            let (top, bottom) = parallel::join(
                || self.narrow_products(top, means),
                || self.narrow_products(bottom, means),
            );
            return (top.0 + bottom.0, top.1 + bottom.1, top.2 + bottom.2);
        }
        let (x, y) = self.centered(pairs, means);
        let mut xy = Array2::zeros((x.ncols(), y.ncols()));
        linalg::product_into(xy.as_slice_mut().unwrap_or_default(), x.t(), y.view());
        (linalg::gram(x.view()), xy, squares(y))
    }

    fn wide_products(
        &self,
        pairs: &[RowPair],
        means: &[Array1<f64>; 2],
        task: &Task,
    ) -> Result<Products> {
        let [p, q] = means.each_ref().map(Array1::len);
        let (mut xx, mut xy, mut yy) =
            (Array2::zeros((p, p)), Array2::zeros((p, q)), Array1::zeros(q));
        for block in pairs.chunks(WIDE_BLOCK) {
            let (x, y) = self.centered(block, means);
            linalg::add_cross(&mut xx, x.view(), x.view(), true);
            linalg::add_cross(&mut xy, x.view(), y.view(), false);
            yy += &squares(y);
            task.advance(block.len() as u64)?;
        }
        (0..p)
            .for_each(|row| (row + 1..p).for_each(|column| xx[[row, column]] = xx[[column, row]]));
        Ok((xx, xy, yy))
    }
}

fn squares(y: Array2<f64>) -> Array1<f64> {
    y.mapv_into(|value| value * value).sum_axis(Axis(0))
}

impl Spectrum {
    /// Ridge weights within the span of the leading `components` eigenvectors.
    pub fn weights(&self, components: usize, lambda: f64) -> Array2<f64> {
        let variances = &self.eigen.values.slice(s![..components]) + lambda;
        let scaled = &self.eigen.vectors.slice(s![.., ..components]) / &variances;
        linalg::product(scaled.view(), self.rotated.slice(s![..components, ..]))
    }
}

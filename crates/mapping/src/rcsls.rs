//! `rcsls` (Joulin, Bojanowski, Mikolov, Jégou and Grave, EMNLP 2018): from the Procrustes
//! rotation, ascend the seeds' mean CSLS with a matrix that need not stay orthogonal.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_linalg as linalg;
use lexmap_linalg::{cross, product};
use lexmap_search::{Hit, Index};
use ndarray::{Array2, ArrayView2, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::{at_least_one, positive};
use crate::{Diagnostics, Fit, Map, Projection, Trainer, procrustes};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rcsls {
    /// Full-batch steps.
    pub steps: usize,
    /// The first step's size. It is halved whenever the objective falls.
    pub learning_rate: f64,
    /// The size of a CSLS neighbourhood.
    pub neighbors: usize,
    /// Neighbours are sought among this many of each side's first words.
    pub vocabulary: usize,
}

impl Default for Rcsls {
    fn default() -> Self {
        Self { steps: 10, learning_rate: 25.0, neighbors: 10, vocabulary: 50_000 }
    }
}

impl Rcsls {
    pub(crate) fn validate(&self) -> Result<(), BadSetting> {
        positive("learning_rate", self.learning_rate)?;
        require!((1..=1000).contains(&self.neighbors), "mapping.neighbors", "must be 1 to 1000");
        at_least_one("vocabulary", Some(self.vocabulary))
    }

    pub(crate) fn fit(&self, seeds: &Trainer, progress: &dyn Progress) -> Result<Fit> {
        seeds.warn_if_few(progress);
        let task = Task::start(progress, "fitting RCSLS", self.steps as u64);
        let quiet = &Muted(progress);
        // The objective takes inner products for cosines.
        let unit = |vectors: ArrayView2<f32>, rows: usize| {
            let mut vectors = vectors.slice(s![..rows.min(vectors.nrows()), ..]).to_owned();
            linalg::unit_rows(&mut vectors);
            vectors
        };
        let (x, y) = (unit(seeds.x(), usize::MAX), unit(seeds.y(), usize::MAX));
        let sources = unit(seeds.problem.source, self.vocabulary);
        let targets = Index::cosine(unit(seeds.problem.target, self.vocabulary));

        // With the neighbours fixed, the objective is linear in the matrix.
        let measure = |matrix: &Array2<f32>| -> Result<(f64, Array2<f32>)> {
            let mapped = product(x.view(), matrix.view());
            let near_x = targets.search(mapped.view(), self.neighbors, quiet)?;
            let all_mapped = Index::cosine(product(sources.view(), matrix.view()));
            let near_y = all_mapped.search(y.view(), self.neighbors, quiet)?;
            let pull = &y * 2.0 - means(targets.vectors.view(), &near_x);
            let push = cross(means(sources.view(), &near_y).view(), y.view());
            let gradient = (cross(x.view(), pull.view()) - push) / x.nrows() as f32;
            Ok((linalg::widen((&gradient * matrix).view()).sum(), gradient))
        };

        let mut matrix = linalg::narrow(procrustes::rotation(seeds)?.view());
        let (mut objective, mut gradient) = measure(&matrix)?;
        let (mut rate, mut loss) = (self.learning_rate as f32, Vec::new());
        for _ in 0..self.steps {
            let tried = &matrix + &(&gradient * rate);
            match measure(&tried)? {
                better if better.0 >= objective => {
                    (matrix, (objective, gradient)) = (tried, better)
                }
                _ => rate /= 2.0,
            }
            loss.push(-objective);
            task.advance(1)?;
        }
        let map = Map::one_sided(Projection::linear(&linalg::widen(matrix.view())));
        Ok(Fit::new(map, Diagnostics { loss, ..Default::default() }))
    }
}

fn means(vectors: ArrayView2<f32>, neighbors: &[Vec<Hit>]) -> Array2<f32> {
    let mut means = Array2::zeros((neighbors.len(), vectors.ncols()));
    for (mut mean, hits) in means.rows_mut().into_iter().zip(neighbors) {
        for hit in hits {
            mean.scaled_add(1.0 / hits.len() as f32, &vectors.row(hit.row as usize));
        }
    }
    means
}

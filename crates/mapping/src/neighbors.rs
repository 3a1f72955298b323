//! The map of `knn`, which keeps its seeds and averages their translations.

use lexmap_core::error::Result;
use lexmap_core::progress::Silent;
use lexmap_core::store::Store;
use lexmap_search::{Hit, Index, Matrix, Metric, batch_size};
use ndarray::{Array2, ArrayView2, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Knn {
    /// How many seeds to average.
    pub neighbors: usize,
    pub weights: Weights,
    pub metric: Distance,
}

/// How much each of the nearest seeds counts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weights {
    /// All the same.
    Uniform,
    /// By the inverse of its distance.
    Distance,
}

/// How the nearest seeds are found.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Distance {
    Cosine,
    Euclidean,
}

impl Default for Knn {
    fn default() -> Self {
        Self { neighbors: 10, weights: Weights::Uniform, metric: Distance::Cosine }
    }
}

#[derive(Clone)]
pub struct Neighbors {
    pub(crate) settings: Knn,
    pub(crate) sources: Array2<f32>,
    pub(crate) targets: Array2<f32>,
}

impl Knn {
    fn weight(&self, hit: &Hit) -> f64 {
        let distance = match (self.weights, self.metric) {
            (Weights::Uniform, _) => 1.0,
            (_, Distance::Cosine) => 1.0 - hit.score,
            (_, Distance::Euclidean) => -hit.score,
        };
        // A seed at no distance outweighs all others.
        f64::from(distance).max(1e-30).recip()
    }
}

impl Neighbors {
    pub(crate) fn apply(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>> {
        let metric = match self.settings.metric {
            Distance::Cosine => Metric::Cosine,
            Distance::Euclidean => Metric::Euclidean,
        };
        let index = Index::new(Matrix::borrowed(self.sources.view()), metric);
        let mut out = Array2::zeros((vectors.nrows(), self.targets.ncols()));
        let size = batch_size(self.settings.neighbors.min(index.len()));
        let batches = out.axis_chunks_iter_mut(Axis(0), size);
        for (mut out, vectors) in batches.zip(vectors.axis_chunks_iter(Axis(0), size)) {
            let nearest = index.search(vectors, self.settings.neighbors, &Silent)?;
            ndarray::Zip::from(out.rows_mut()).and(&nearest).par_for_each(|mut row, hits| {
                let total: f64 = hits.iter().map(|hit| self.settings.weight(hit)).sum();
                for hit in hits {
                    let share = (self.settings.weight(hit) / total) as f32;
                    row.scaled_add(share, &self.targets.row(hit.row as usize));
                }
            });
        }
        Ok(out)
    }

    pub(crate) fn save(&self, store: &mut Store, prefix: &str) {
        store.put_value(prefix, &self.settings);
        store.put(&format!("{prefix}.sources"), self.sources.view());
        store.put(&format!("{prefix}.targets"), self.targets.view());
    }

    pub(crate) fn load(store: &Store, prefix: &str) -> Result<Self> {
        Ok(Self {
            settings: store.get_value(prefix)?,
            sources: store.get(&format!("{prefix}.sources"))?,
            targets: store.get(&format!("{prefix}.targets"))?,
        })
    }
}

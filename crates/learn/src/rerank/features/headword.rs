//! Whether a candidate's vector looks like that of a dictionary's translation. Vectors hold a word's
//! case and number too, so the seeds' targets differ from their neighbours in a steady direction.

use lexmap_core::error::Result;
use lexmap_core::progress::Silent;
use lexmap_linalg as linalg;
use lexmap_search::{Index, Matrix, dot, unit};
use ndarray::Axis;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List};

/// At most this many seeds are contrasted, each with the nearest few of the first target words.
const SEEDS: usize = 1500;
const NEIGHBORS: usize = 6;
const TARGETS: usize = 30_000;
/// How far the differences' covariance is pulled toward the identity.
const SHRINKAGE: f64 = 0.5;

/// Fisher's linear discriminant between the seeds' targets and their neighbours.
pub(super) struct HeadwordScore(Vec<f32>);

fn columns() -> [Feature<f32>; 1] {
    [Feature::compared("headword", |score| *score)]
}

impl FeatureGroup for HeadwordScore {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(
        FeatureContext { target, known, .. }: &FeatureContext,
        _: Option<&Value>,
    ) -> Result<Self> {
        let vectors = &target.vectors;
        let chosen = linalg::spread(known.seeds.len(), SEEDS);
        let rows: Vec<u32> = chosen.iter().map(|&seed| known.seeds[seed as usize].1).collect();
        let index = Index::cosine(vectors.head(TARGETS));
        let found = index.search(vectors.gather(&rows).view(), NEIGHBORS + 1, &Silent)?;
        let mut differences = Vec::new();
        for (&row, hits) in rows.iter().zip(found) {
            let own = unit(vectors.row(row));
            for hit in hits.iter().filter(|hit| hit.row != row) {
                let other = unit(vectors.row(hit.row));
                differences.extend(own.iter().zip(other).map(|(own, other)| own - other));
            }
        }
        let differences = Matrix::new(differences, vectors.dimension());
        let differences = differences.view();
        let Some(mean) = differences.mean_axis(Axis(0)) else {
            return Ok(Self(vec![0.0; vectors.dimension()]));
        };
        let scatter = linalg::widen(linalg::cross(differences.view(), differences.view()).view());
        let eigen = linalg::eigen((scatter / differences.nrows() as f64).view())?;
        let floor = SHRINKAGE * eigen.values.mean().unwrap_or(0.0) + 1e-12;
        let mean = mean.mapv(f64::from);
        let direction = linalg::times(eigen.rebuild(|v| (v + floor).recip()).view(), mean.view());
        // Few seeds give a long direction by chance.
        let trust = rows.len() as f64 / (rows.len() + vectors.dimension()) as f64;
        Ok(Self(direction.iter().map(|&value| (trust * value) as f32).collect()))
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let scores: Vec<f32> = list.candidates.iter().map(|c| dot(c.vector, &self.0)).collect();
        let usual: f32 =
            list.candidates.iter().zip(&scores).map(|(c, score)| c.share * score).sum();
        Feature::values(&columns(), scores.iter().map(|score| score - usual))
    }
}

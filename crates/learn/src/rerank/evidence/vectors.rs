//! Evidence in the form of a second pair of spaces, which are aligned already.

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use lexmap_search::{Index, dot};
use ndarray::{Array2, Axis, s};

use super::{Opinion, SUGGESTIONS};

/// The model keeps the vectors, so wider ones are cut down to their principal components.
const MOST_DIMENSIONS: usize = 256;
/// Those components are found from this many words of each side.
const SAMPLE: usize = 10_000;
/// The scale of the softmax over cosines.
const SHARPNESS: f32 = 10.0;

pub struct AlignedVectors([Arc<EvidenceSpace>; 2]);

struct EvidenceSpace {
    /// The rows of the run's vocabulary that have a vector here, in rising order.
    rows: Vec<u32>,
    /// Their vectors, at unit length.
    index: Index<'static>,
}

impl EvidenceSpace {
    fn new(rows: Vec<u32>, vectors: Array2<f32>) -> Arc<Self> {
        Arc::new(Self { rows, index: Index::cosine(vectors) })
    }

    fn place(&self, row: u32) -> Option<u32> {
        self.rows.binary_search(&row).ok().map(|place| place as u32)
    }

    fn vector(&self, row: u32) -> Option<&[f32]> {
        Some(self.index.vectors.row(self.place(row)?))
    }
}

impl AlignedVectors {
    pub(super) fn reduced(mut sides: [(Vec<u32>, Array2<f32>); 2]) -> Result<Self> {
        for (_, vectors) in &mut sides {
            linalg::unit_rows(vectors);
            // An encoder gives all the words of a language a part in common.
            if let Some(mean) = vectors.mean_axis(Axis(0)) {
                *vectors -= &mean;
            }
        }
        if sides[0].1.ncols() > MOST_DIMENSIONS {
            linalg::check_room(sides[0].1.ncols())?;
            let [source, target] = sides.each_ref().map(|(rows, vectors)| {
                let sample = linalg::gather(vectors.view(), &linalg::spread(rows.len(), SAMPLE));
                linalg::widen(linalg::cross(sample.view(), sample.view()).view())
            });
            let eigen = linalg::eigen((source + target).view())?;
            let components = linalg::narrow(eigen.vectors.slice(s![.., ..MOST_DIMENSIONS]));
            for (_, vectors) in &mut sides {
                *vectors = linalg::product(vectors.view(), components.view());
            }
        }
        Ok(Self(sides.map(|(rows, mut vectors)| {
            linalg::unit_rows(&mut vectors);
            EvidenceSpace::new(rows, vectors)
        })))
    }

    pub(super) fn reversed(&self) -> Self {
        Self([self.0[1].clone(), self.0[0].clone()])
    }

    pub(super) fn covers(&self, source: u32) -> bool {
        self.0[0].place(source).is_some()
    }

    pub(super) fn opinions(&self, source: u32, targets: &[u32]) -> Vec<Option<Opinion>> {
        let word = self.0[0].vector(source);
        let cosine = |&row: &u32| Some(dot(word?, self.0[1].vector(row)?));
        let cosines: Vec<Option<f32>> = targets.iter().map(cosine).collect();
        let weight = |cosine: f32| (SHARPNESS * cosine).exp();
        let total: f32 = cosines.iter().flatten().copied().map(weight).sum();
        let opinion = |score| Opinion { score, shares: [weight(score) / total, 0.0] };
        cosines.into_iter().map(|cosine| cosine.map(opinion)).collect()
    }

    pub(super) fn nearest(
        &self,
        sources: &[Option<u32>],
        progress: &dyn Progress,
    ) -> Result<Vec<Vec<u32>>> {
        let [source, target] = &self.0;
        let places: Vec<Option<u32>> = sources.iter().map(|&row| source.place(row?)).collect();
        let covered: Vec<u32> = places.iter().flatten().copied().collect();
        let queries = source.index.vectors.gather(&covered);
        let mut found = target.index.search(queries.view(), SUGGESTIONS, progress)?.into_iter();
        let rows = |place: &Option<u32>| {
            let hits = place.and_then(|_| found.next()).unwrap_or_default();
            hits.iter().map(|hit| target.rows[hit.row as usize]).collect()
        };
        Ok(places.iter().map(rows).collect())
    }

    pub(super) fn save(&self, store: &mut Store, name: &str) {
        for (number, side) in self.0.iter().enumerate() {
            store.put_rows(&format!("{name}.{number}.rows"), side.rows.iter().copied());
            store.put(&format!("{name}.{number}.vectors"), side.index.vectors.view());
        }
    }

    pub(super) fn load(store: &Store, name: &str) -> Result<Self> {
        let side = |number: usize| -> Result<_> {
            let rows = store.get_rows(&format!("{name}.{number}.rows"))?;
            Ok(EvidenceSpace::new(rows, store.get(&format!("{name}.{number}.vectors"))?))
        };
        Ok(Self([side(0)?, side(1)?]))
    }
}

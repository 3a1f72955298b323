//! What the known pairs say: where the translations of similar words lie, and which words are
//! taken already.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_linalg as linalg;
use lexmap_mapping::RowPair;
use lexmap_search::{Hit, Index, Matrix, add_scaled, unit};
use ndarray::{Array2, ArrayView2};
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed, SHARPNESS};

/// How many nearby known pairs are consulted.
const NEARBY: usize = 16;

pub(super) struct Precedents {
    pairs: Vec<RowPair>,
    /// The source vectors of `pairs`.
    sources: Index<'static>,
    /// Their target vectors, at unit length.
    targets: Matrix<'static>,
    /// The sources that each target row has among the seeds, and among the induced pairs.
    users: [HashMap<u32, Vec<u32>>; 2],
    /// For each word of the batch, the nearest of `pairs`.
    nearby: Vec<Vec<Hit>>,
}

struct Case<'a> {
    known: &'a Precedents,
    list: &'a List<'a>,
    candidate: &'a Listed<'a>,
    /// Each nearby pair's source's cosine to the word.
    near: &'a [f32],
    /// The candidate's cosine to each of the [`Precedents::landmarks`].
    cosines: &'a [f32],
}

fn columns<'a>() -> [Feature<Case<'a>>; 8] {
    [
        Feature::compared("center", |c| c.cosines[c.near.len()]),
        Feature::compared("corrected", |c| c.cosines[c.near.len() + 1]),
        // How near a single pair comes on both sides.
        Feature::compared("support", |c| {
            let pairs = c.near.iter().zip(c.cosines);
            pairs.fold(0.0f32, |best, (near, cosine)| best.max(cosine.min(*near)))
        }),
        // A translation is as near to each pair's target as the word is to that pair's source.
        Feature::compared("mismatch", |c| {
            let squares =
                c.near.iter().zip(c.cosines).map(|(near, cosine)| (cosine - near).powi(2));
            -(squares.sum::<f32>() / c.near.len().max(1) as f32).sqrt()
        }),
        Feature::plain("used_by_seed", |c| c.used_by_another(0)),
        Feature::plain("used_by_induced", |c| c.used_by_another(1)),
        Feature::plain("own_pair", |c| f32::from(c.list.own_targets().contains(&c.candidate.row))),
        Feature::plain("has_pair", |c| f32::from(!c.list.own_targets().is_empty())),
    ]
}

impl Case<'_> {
    fn used_by_another(&self, kind: usize) -> f32 {
        let mut users = self.known.users[kind].get(&self.candidate.row).into_iter().flatten();
        f32::from(users.any(|&row| Some(row) != self.list.query.row))
    }
}

impl FeatureGroup for Precedents {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        let pairs = context.known.all();
        let (sources, targets): (Vec<u32>, Vec<u32>) = pairs.iter().copied().unzip();
        let users = [&context.known.seeds, &context.known.induced].map(|pairs| {
            let mut users = HashMap::<u32, Vec<u32>>::new();
            pairs
                .iter()
                .for_each(|&(source, target)| users.entry(target).or_default().push(source));
            users
        });
        let sources = Index::cosine(context.source.vectors.gather(&sources));
        let mut targets = context.target.vectors.gather(&targets);
        linalg::unit_rows(&mut targets);
        Ok(Self { pairs, sources, targets: targets.into(), users, nearby: Vec::new() })
    }

    fn prepare(&mut self, vectors: ArrayView2<f32>, progress: &dyn Progress) -> Result<()> {
        self.nearby = self.sources.search(vectors, NEARBY, progress)?;
        Ok(())
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let is_another = |hit: &Hit| Some(self.pairs[hit.row as usize].0) != list.query.row;
        let nearby: Vec<Hit> =
            self.nearby[list.number].iter().copied().filter(is_another).collect();
        let near: Vec<f32> = nearby.iter().map(|hit| hit.score).collect();
        let cosines = list.products(self.landmarks(&list.vector, &nearby).view());
        let cosines = cosines.chunks(near.len() + 2);
        let case =
            |(candidate, cosines)| Case { known: self, list, candidate, near: &near, cosines };
        Feature::values(&columns(), list.candidates.iter().zip(cosines).map(case))
    }
}

impl Precedents {
    /// Where the `nearby` pairs expect a word's translation, as rows at unit length: each pair's
    /// target, the mean of those, and the word moved by the mean error of the map on those pairs.
    fn landmarks(&self, word: &[f32], nearby: &[Hit]) -> Array2<f32> {
        let (mut center, mut sources) = (vec![0.0; word.len()], vec![0.0; word.len()]);
        let mut rows = Vec::with_capacity((nearby.len() + 2) * word.len());
        let mut total = f32::MIN_POSITIVE;
        for &Hit { row, score, .. } in nearby {
            let weight = (SHARPNESS / 2.0 * score).exp();
            rows.extend_from_slice(self.targets.row(row));
            add_scaled(&mut center, weight, self.targets.row(row));
            let to_unit = self.sources.inverse_length(row);
            add_scaled(&mut sources, weight * to_unit, self.sources.vectors.row(row));
            total += weight;
        }
        let mut corrected = word.to_vec();
        add_scaled(&mut corrected, total.recip(), &center);
        add_scaled(&mut corrected, -total.recip(), &sources);
        rows.extend(unit(&center));
        rows.extend(unit(&corrected));
        Array2::from_shape_vec((nearby.len() + 2, word.len()), rows).unwrap_or_default()
    }
}

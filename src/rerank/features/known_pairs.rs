//! What the known pairs say: where the translations of similar words lie, and which words are
//! taken already.

use hashbrown::HashMap;
use ndarray::ArrayView2;
use serde_json::Value;

use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List, Listed, SHARPNESS};
use crate::error::Result;
use crate::mapping::RowPair;
use crate::progress::Progress;
use crate::search::unit;
use crate::search::{Hit, Index, add_scaled, dot};

/// How many nearby known pairs are consulted.
const NEARBY: usize = 16;

pub(super) struct Precedents {
    pairs: Vec<RowPair>,
    /// The source vectors of `pairs`.
    sources: Index<'static>,
    /// The sources that each target row has among the seeds, and among the induced pairs.
    users: [HashMap<u32, Vec<u32>>; 2],
    /// For each word of the batch, the nearest of `pairs`.
    nearby: Vec<Vec<Hit>>,
}

struct Case<'a> {
    known: &'a Precedents,
    list: &'a List<'a>,
    analogies: &'a Analogies,
    candidate: &'a Listed,
    /// For each nearby pair: its source's cosine to the word, and its target's to the candidate.
    cosines: Vec<(f32, f32)>,
}

fn columns<'a>() -> [Column<Case<'a>>; 8] {
    [
        Column::compared("center", |c| dot(&c.candidate.vector, &c.analogies.center)),
        Column::compared("corrected", |c| dot(&c.candidate.vector, &c.analogies.corrected)),
        // How near a single pair comes on both sides.
        Column::compared("support", |c| {
            c.cosines.iter().fold(0.0f32, |best, (near, cosine)| best.max(cosine.min(*near)))
        }),
        // A translation is as near to each pair's target as the word is to that pair's source.
        Column::compared("mismatch", |c| {
            let share =
                |(near, cosine): &(f32, f32)| (cosine - near).powi(2) / c.cosines.len() as f32;
            -c.cosines.iter().map(share).fold(0.0f32, |sum, share| sum + share).sqrt()
        }),
        Column::plain("used_by_seed", |c| c.used_by_another(0)),
        Column::plain("used_by_induced", |c| c.used_by_another(1)),
        Column::plain("own_pair", |c| f32::from(c.list.own_targets().contains(&c.candidate.row))),
        Column::plain("has_pair", |c| f32::from(!c.list.own_targets().is_empty())),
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
        Column::headings(&columns())
    }

    fn new(context: &Context, _: Option<&Value>) -> Result<Self> {
        let pairs = context.known.all();
        let rows: Vec<u32> = pairs.iter().map(|pair| pair.0).collect();
        let users = [&context.known.seeds, &context.known.induced].map(|pairs| {
            let mut users = HashMap::<u32, Vec<u32>>::new();
            pairs
                .iter()
                .for_each(|&(source, target)| users.entry(target).or_default().push(source));
            users
        });
        let sources = Index::cosine(context.source.vectors.gather(&rows));
        Ok(Self { pairs, sources, users, nearby: Vec::new() })
    }

    fn prepare(&mut self, vectors: ArrayView2<f32>, progress: &dyn Progress) -> Result<()> {
        self.nearby = self.sources.search(vectors, NEARBY, progress)?;
        Ok(())
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let Context { source, target, .. } = list.context;
        let nearby = self.nearby[list.number].iter().filter_map(|hit| {
            let (x, y) = self.pairs[hit.row as usize];
            (Some(x) != list.query.row)
                .then(|| (hit.score, source.vectors.row(x), target.vectors.row(y)))
        });
        let analogies = &Analogies::new(&list.vector, nearby);
        let cases = list.candidates.iter().map(|candidate| {
            let cosine = |(near, other): &(f32, Vec<f32>)| (*near, dot(&candidate.vector, other));
            let cosines = analogies.targets.iter().map(cosine).collect();
            Case { known: self, list, analogies, candidate, cosines }
        });
        Column::values(&columns(), cases)
    }
}

/// Where the known pairs near a word expect its translation.
struct Analogies {
    /// Each pair's cosine to the word, and its target.
    targets: Vec<(f32, Vec<f32>)>,
    /// The mean of those targets.
    center: Vec<f32>,
    /// The word, moved by the mean error that the map makes on those pairs.
    corrected: Vec<f32>,
}

impl Analogies {
    /// Takes each nearby pair's cosine to the word, and its source and target vectors.
    fn new<'a>(vector: &[f32], nearby: impl Iterator<Item = (f32, &'a [f32], &'a [f32])>) -> Self {
        let (mut center, mut sources) = (vec![0.0; vector.len()], vec![0.0; vector.len()]);
        let (mut targets, mut total) = (Vec::new(), f32::MIN_POSITIVE);
        for (cosine, source, target) in nearby {
            let (weight, target) = ((SHARPNESS / 2.0 * cosine).exp(), unit(target));
            add_scaled(&mut center, weight, &target);
            add_scaled(&mut sources, weight, &unit(source));
            targets.push((cosine, target));
            total += weight;
        }
        let mut corrected = vector.to_vec();
        add_scaled(&mut corrected, total.recip(), &center);
        add_scaled(&mut corrected, -total.recip(), &sources);
        Self { targets, center: unit(&center), corrected: unit(&corrected) }
    }
}

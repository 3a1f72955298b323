//! How crowded the source space is around each target: the penalties that undo hubness.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_linalg as linalg;
use ndarray::{Array2, Axis};
use rayon::prelude::*;

use crate::{Hit, Index, add_scaled, mean_score};

/// Targets per region, on average.
const REGION_SIZE: usize = 512;
/// How many regions each source word joins.
const MEMBERSHIPS: usize = 4;

/// For each target in turn, two lower bounds: on its mean cosine to its `k` nearest sources, and
/// on its cosine to the last of them.
///
/// Any subset of the sources gives such bounds. They are close when the subset is
/// near the target, so the targets are cut into regions, and each searches the sources around it.
pub(crate) fn lower_bounds(
    sources: &Index,
    targets: &Index,
    k: usize,
    progress: &dyn Progress,
) -> Result<Vec<f32>> {
    let task = Task::start(progress, "bounding hubness", targets.len() as u64);
    let quiet = &Muted(progress);
    let centers = Index::cosine(region_centers(targets, quiet)?);
    let residents = members(centers.len(), centers.search(targets.vectors.view(), 1, quiet)?);

    // Handicap each region by how close its fair share of the sources comes, so that a remote
    // region gets as many as a crowded one.
    let sample = Index::cosine(sources.vectors.gather(&linalg::spread(sources.len(), 4096)));
    let share = (sample.len() * MEMBERSHIPS).div_ceil(centers.len());
    let reach = sample.search(centers.vectors.view(), share, quiet)?;
    let handicap: Vec<f32> =
        reach.iter().map(|hits| hits.last().map_or(0.0, |h| -h.score)).collect();
    let joined = centers.search_biased(sources.vectors.view(), MEMBERSHIPS, Some(&handicap), quiet);
    let pools = members(centers.len(), joined?);

    let region = |(residents, pool): (&Vec<u32>, &Vec<u32>)| {
        let pool = Index::cosine(sources.vectors.gather(pool));
        let hits = pool.search(targets.vectors.gather(residents).view(), k, quiet)?;
        task.advance(residents.len() as u64)?;
        let bound = |hits: &Vec<Hit>| {
            (k > 0 && hits.len() == k).then(|| [mean_score(hits), hits[k - 1].score])
        };
        Ok(hits.iter().map(bound).collect::<Vec<_>>())
    };
    let found: Result<Vec<_>> = residents.par_iter().zip(&pools).map(region).collect();
    // Below every cosine, even a rounded one.
    let mut bounds = vec![[-2.0; 2]; targets.len()];
    for (&row, bound) in residents.iter().flatten().zip(found?.into_iter().flatten()) {
        bounds[row as usize] = bound.unwrap_or(bounds[row as usize]);
    }
    Ok(bounds.into_flattened())
}

/// Two rounds of spherical k-means on a sample.
fn region_centers(targets: &Index, progress: &dyn Progress) -> Result<Array2<f32>> {
    let count = (targets.len() / REGION_SIZE).clamp(1, 2048);
    let mut centers = targets.vectors.gather(&linalg::spread(targets.len(), count));
    let mut sample = targets.vectors.gather(&linalg::spread(targets.len(), 32 * count));
    linalg::unit_rows(&mut sample);
    let dimension = sample.ncols();
    for _ in 0..2 {
        let nearest = Index::cosine(centers).search(sample.view(), 1, progress)?;
        centers = Array2::zeros((count, dimension));
        let sums = linalg::elements_mut(&mut centers);
        for (vector, hits) in linalg::elements_mut(&mut sample).chunks(dimension).zip(nearest) {
            if let Some(hit) = hits.first() {
                add_scaled(&mut sums[hit.row as usize * dimension..][..dimension], 1.0, vector);
            }
        }
    }
    Ok(centers)
}

/// Turns each word's regions into each region's words.
fn members(regions: usize, choices: Vec<Vec<Hit>>) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); regions];
    for (word, hits) in (0..).zip(choices) {
        hits.iter().for_each(|hit| members[hit.row as usize].push(word));
    }
    members
}

/// For each target, `log Σ exp(β cos) / β` over a sample of the sources: the denominator of the
/// inverted softmax (Smith, Turban, Hamblin and Hammerla, ICLR 2017), on the scale of a cosine.
pub(crate) fn soft_maxima(
    mut sample: Array2<f32>,
    targets: &Index,
    beta: f32,
    progress: &dyn Progress,
) -> Result<Vec<f32>> {
    const BLOCK: usize = 128;
    let task = Task::start(progress, "measuring hubness", targets.len() as u64);
    linalg::unit_rows(&mut sample);
    let vectors = targets.vectors.view();
    let blocks = vectors.axis_chunks_iter(Axis(0), BLOCK).into_par_iter();
    let block = |(block, weights): (ndarray::ArrayView2<f32>, &[f32])| {
        let mut products = vec![0.0; block.nrows() * sample.nrows()];
        linalg::product_into(&mut products, block, sample.t());
        task.advance(block.nrows() as u64)?;
        let soft_maximum = |(products, &weight): (&[f32], &f32)| {
            let largest = products.iter().copied().fold(f32::MIN, f32::max);
            let sum: f32 = products.iter().map(|p| ((p - largest) * weight * beta).exp()).sum();
            largest * weight + sum.ln() / beta
        };
        Ok(products.chunks(sample.nrows().max(1)).zip(weights).map(soft_maximum).collect())
    };
    let maxima: Result<Vec<Vec<f32>>> =
        blocks.zip(targets.weights.par_chunks(BLOCK)).map(block).collect();
    Ok(maxima?.concat())
}

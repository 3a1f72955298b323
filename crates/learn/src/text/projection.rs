//! Vectors for the words of a text that have none, from those of the words that they are linked to.

use lexmap_core::random::{Purpose, generator};
use lexmap_linalg::elements_mut;
use lexmap_search::{add_scaled, make_unit, unit};
use ndarray::{Array2, ArrayView2};
use rand::RngExt;
use rayon::prelude::*;

use super::links::TextLinks;

/// The dimension where neither language has vectors.
const DIMENSION: usize = 96;
/// How much of a word's vector is its own, which keeps names and other lone words apart.
const OWN: f32 = 0.3;

/// A direction of its own for each word, nearly at right angles to every other's (Kanerva,
/// Kristofersson and Holst, 2000).
fn signature(side: usize, row: u32, dimension: usize) -> Vec<f32> {
    let mut rng = generator(2 * u64::from(row) + side as u64, Purpose::Start);
    let size = (dimension as f32).sqrt().recip();
    (0..dimension).map(|_| if rng.random() { size } else { -size }).collect()
}

/// The partners of a row, with weights that add up to 1 and favour those that it has to itself.
fn partners(text: &TextLinks, side: usize, row: u32) -> impl Iterator<Item = (u32, f32)> {
    let weighted = text.links(side, row).iter().take(16).map(move |link| {
        (link.rows[1], (link.strength().powi(2) / text.count(1 - side, link.rows[1])).powf(0.75))
    });
    let total: f32 = weighted.clone().map(|partner| partner.1).sum();
    weighted.map(move |(row, weight)| (row, weight / total))
}

/// For each side, unit vectors for the rows from the last that is `given` up to its number of `words`.
///
/// A side that has some vectors extends them, by way of the words that share a translation. A side that
/// has none is projected into the other's space.
pub fn fill_in(
    text: &TextLinks,
    given: [Option<ArrayView2<f32>>; 2],
    words: [usize; 2],
) -> [Array2<f32>; 2] {
    let rows = |first: usize, end: usize, width: usize, make: &(dyn Fn(u32, &mut [f32]) + Sync)| {
        let mut vectors = Array2::zeros((end - first, width));
        elements_mut(&mut vectors).par_chunks_mut(width).enumerate().for_each(|(place, vector)| {
            make((first + place) as u32, vector);
            make_unit(vector);
        });
        vectors
    };
    let extend = |side: usize| {
        let (known, width) = given[side].map_or((0, DIMENSION), |vectors| vectors.dim());
        rows(known, words[side], width, &|row, vector| {
            add_scaled(vector, OWN, &signature(side, row, width));
            for (partner, weight) in partners(text, side, row) {
                let Some(vectors) = given[side] else {
                    add_scaled(vector, weight, &signature(1 - side, partner, width));
                    continue;
                };
                for (fellow, share) in
                    partners(text, 1 - side, partner).filter(|fellow| (fellow.0 as usize) < known)
                {
                    add_scaled(
                        vector,
                        weight * share,
                        &unit(&vectors.row(fellow as usize).to_vec()),
                    );
                }
            }
        })
    };
    let Some(bare) = given.iter().position(Option::is_none) else { return [extend(0), extend(1)] };
    let added = extend(1 - bare);
    let (known, width) = (given[1 - bare].map_or(0, |vectors| vectors.nrows()), added.ncols());
    let projected = rows(0, words[bare], width, &|row, vector| {
        // A word that is linked to nothing still needs a direction.
        add_scaled(vector, 0.01, &signature(bare, row, width));
        for (partner, weight) in partners(text, bare, row) {
            let own = match given[1 - bare].filter(|_| (partner as usize) < known) {
                Some(vectors) => vectors.row(partner as usize).to_vec(),
                None => added.row(partner as usize - known).to_vec(),
            };
            add_scaled(vector, weight, &unit(&own));
        }
    });
    if bare == 0 { [projected, added] } else { [added, projected] }
}

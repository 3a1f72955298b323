//! A start from the shapes of the two spaces alone.
//!
//! It is the noisy self-learning of Artetxe, Labaka and Agirre (ACL 2018), mostly in fewer dimensions,
//! after Li and others (COLING 2020). Whether that finds the alignment is partly luck, but agreement
//! shows whether it has. So an attempt that fails is followed by a different one.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, generator};
use lexmap_linalg as linalg;
use lexmap_mapping::RowPair;
use lexmap_mapping::normalize::{Normalizer, Step};
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::failure::trust;
use super::matching::Matches;
use super::rotations::{CORE_WORDS, KEPT_SHARES, MOST_WORDS, Rotations};
use crate::space::head;

struct Attempt {
    words: usize,
    dimension: usize,
    /// The dimension in which the first pairs are guessed.
    guessed_in: usize,
}

/// No one setting starts on every pair of languages, and these fail on different ones.
const ATTEMPTS: [Attempt; 5] = [
    Attempt { words: MOST_WORDS, dimension: 100, guessed_in: 300 },
    Attempt { words: 6000, dimension: 100, guessed_in: 100 },
    Attempt { words: CORE_WORDS, dimension: 300, guessed_in: 300 },
    Attempt { words: CORE_WORDS, dimension: 75, guessed_in: 75 },
    Attempt { words: 6000, dimension: 150, guessed_in: 40 },
];

/// The matches of the first attempt that works, or else of the best.
pub(super) fn search(
    rotations: &Rotations,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Vec<RowPair>> {
    let task = Task::start(progress, "searching for an alignment", ATTEMPTS.len() as u64);
    let mut rng = generator(seed, Purpose::Dropout);
    let by_chance = rotations.agreement_by_chance()?;
    let mut best = (f64::MIN, Vec::new());
    for Attempt { words, dimension, guessed_in } in ATTEMPTS {
        let guesses = look_alike_in_shape(&rotations.reduced(CORE_WORDS, guessed_in)?, progress)?;
        let reduced = rotations.reduced(words, dimension)?;
        let pairs = rotations.settle(reduced.explore(
            guesses,
            &KEPT_SHARES[..1],
            &mut rng,
            &|pairs| pairs,
        )?)?;
        let agreement = rotations.agreement(&pairs)?;
        if agreement > best.0 {
            best = (agreement, pairs);
        }
        if trust(agreement, by_chance) >= 1.0 {
            break;
        }
        task.advance(1)?;
    }
    Ok(best.1)
}

/// A word and its translation are similar to the rest of their languages in similar degrees.
fn look_alike_in_shape(rotations: &Rotations, progress: &dyn Progress) -> Result<Vec<RowPair>> {
    let [source, target] = rotations.spaces.each_ref().map(|space| space.vectors.view());
    let words = rotations.words.min(source.nrows()).min(target.nrows());
    let (source, target) = (signatures(head(source, words))?, signatures(head(target, words))?);
    Ok(Matches::new(source, target, 0, &Muted(progress))?.pick(|| 0))
}

/// Each word's sorted row of the square root of the similarity matrix.
fn signatures(vectors: ArrayView2<f32>) -> Result<Array2<f32>> {
    linalg::check_room(vectors.ncols())?;
    let wide = linalg::widen(vectors);
    let eigen = linalg::eigen(linalg::cross(wide.view(), wide.view()).view())?;
    let floor = eigen.values[0] * 1e-10;
    let root = eigen.rebuild(|value| if value > floor { value.sqrt().recip() } else { 0.0 });
    let whitened = linalg::product(vectors, linalg::narrow(root.view()).view());
    let mut similarities = linalg::product(whitened.view(), vectors.t());
    let rows = linalg::elements_mut(&mut similarities).par_chunks_mut(vectors.nrows());
    rows.for_each(|row| row.sort_unstable_by(f32::total_cmp));
    Normalizer::fit(&[Step::Unit, Step::Center], &mut similarities)?;
    Ok(similarities)
}

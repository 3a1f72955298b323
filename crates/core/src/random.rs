//! Seeded randomness that is the same on every platform.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

/// Each use of the config's one seed gets its own stream, so that none disturbs another.
#[derive(Clone, Copy)]
pub enum Purpose {
    Start = 1,
    Folds = 2,
    Trials = 3,
    Resampling = 4,
    Dropout = 5,
    Subset = 6,
    Review = 7,
}

pub fn generator(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(purpose as u64);
    rng
}

/// The numbers below `count` in random order.
pub fn permutation(count: usize, seed: u64, purpose: Purpose) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(&mut generator(seed, purpose));
    order
}

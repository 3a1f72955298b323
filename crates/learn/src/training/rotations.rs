//! Self-learning in small: rotations between the most frequent words, which are quick enough to
//! search for an alignment with, and to test one.

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, permutation};
use lexmap_linalg::spread;
use lexmap_mapping::{Method, Problem, Procrustes, RowPair, Trainer, untouched_by};
use rand::RngExt;

use super::matching::Matches;
use crate::space::Space;

/// Matches are sought among this many of each side's first words.
pub(super) const CORE_WORDS: usize = 4000;
/// A search may take so many.
pub(super) const MOST_WORDS: usize = 8000;
/// A start is judged after this many plain rounds.
const TRIAL_ROUNDS: usize = 6;
/// Noisy rounds without a gain, after which the noise is halved.
const PATIENCE: usize = 8;
/// The rise in mean cosine that counts as a gain.
const GAIN: f64 = 3e-4;
/// The most rounds with the same noise.
const MOST_NOISY_ROUNDS: usize = 100;
/// The chance that a match is kept, as the noise falls.
pub(super) const KEPT_SHARES: [f64; 5] = [0.1, 0.2, 0.4, 0.8, 1.0];

pub(super) struct Rotations<'a> {
    pub spaces: [Space; 2],
    pub words: usize,
    progress: &'a dyn Progress,
}

impl<'a> Rotations<'a> {
    /// Any word of the `pairs` can be fitted on, however rare. The spaces are centred on the words that
    /// are matched, because the direction that those have in common would drown what tells them apart.
    pub fn new(spaces: [&Space; 2], pairs: &[RowPair], progress: &'a dyn Progress) -> Self {
        let needed =
            pairs.iter().map(|pair| pair.0.max(pair.1) as usize + 1).fold(MOST_WORDS, usize::max);
        let spaces = spaces.map(|space| space.centered_on(CORE_WORDS, needed));
        Self { spaces, words: CORE_WORDS, progress }
    }

    /// The first `words` along each side's first principal axes.
    pub fn reduced(&self, words: usize, dimension: usize) -> Result<Self> {
        let [source, target] =
            self.spaces.each_ref().map(|space| space.principal(CORE_WORDS, words, dimension));
        Ok(Self { spaces: [source?, target?], words, ..*self })
    }

    pub fn dimension(&self) -> usize {
        self.spaces[0].vectors.ncols().min(self.spaces[1].vectors.ncols())
    }

    /// The matches under the rotation that fits the `pairs` best.
    fn matches(&self, pairs: &[RowPair], width: usize) -> Result<Matches> {
        let (vectors, quiet) =
            (self.spaces.each_ref().map(|s| s.vectors.view()), &Muted(self.progress));
        let problem =
            Problem { source: vectors[0], target: vectors[1], keep_target: false, seed: 0 };
        let rotation =
            Trainer::new(problem, pairs).fit(&Method::Procrustes(Procrustes::default()), quiet)?;
        Matches::under(&rotation.map, vectors, self.words, width, quiet)
    }

    /// Rounds in which each match is kept only with one of the chances in `shares`, and otherwise
    /// gives way to the next best. `amend` turns a round's matches into the next one's pairs.
    pub fn explore(
        &self,
        mut pairs: Vec<RowPair>,
        shares: &[f64],
        rng: &mut impl RngExt,
        amend: &dyn Fn(Vec<RowPair>) -> Vec<RowPair>,
    ) -> Result<Vec<RowPair>> {
        let task = Task::start(self.progress, "searching for an alignment", 0);
        let mut best = f64::MIN;
        for &keep in shares {
            let mut stalled = 0;
            for _ in 0..MOST_NOISY_ROUNDS {
                let matches = self.matches(&pairs, (2.0 / keep) as usize)?;
                task.advance(1)?;
                stalled += 1;
                if matches.mean_cosine > best + GAIN {
                    (best, stalled) = (matches.mean_cosine, 0);
                } else if stalled > PATIENCE {
                    break;
                }
                let dropped = || {
                    std::iter::repeat_with(|| rng.random_bool(keep))
                        .take_while(|kept| !kept)
                        .count()
                };
                pairs = amend(matches.pick(dropped));
            }
        }
        Ok(pairs)
    }

    /// The mutual matches that a few plain rounds lead to.
    pub fn settle(&self, mut pairs: Vec<RowPair>) -> Result<Vec<RowPair>> {
        for _ in 0..TRIAL_ROUNDS {
            pairs = self.matches(&pairs, 0)?.mutual();
        }
        Ok(pairs)
    }

    /// The share of the mutual matches that a rotation fitted on others finds again. Any map yields
    /// many such matches, but true ones predict each other far better.
    pub fn agreement(&self, pairs: &[RowPair]) -> Result<f64> {
        let mutual = self.matches(pairs, 0)?.mutual();
        // More pairs than this pin down even a wrong map.
        let count = (mutual.len() / 2).min(3 * self.dimension());
        if count == 0 {
            return Ok(0.0);
        }
        let shown: Vec<RowPair> =
            spread(mutual.len(), count).iter().map(|&i| mutual[i as usize]).collect();
        let found: HashSet<RowPair> =
            untouched_by(&shown, self.matches(&shown, 0)?.mutual()).into_iter().collect();
        let again = mutual.iter().filter(|&pair| found.contains(pair)).count();
        Ok(again as f64 / (mutual.len() - count) as f64)
    }

    /// The agreement that these spaces reach from pairs that mean nothing. It is high where there
    /// are few dimensions, or few words for each.
    pub fn agreement_by_chance(&self) -> Result<f64> {
        let words =
            self.spaces.iter().map(|space| space.vectors.nrows()).fold(self.words, usize::min);
        let shuffled = permutation(words, 0, Purpose::Start);
        let pairs = (0..).zip(shuffled).map(|(row, other)| (row, other as u32)).collect();
        self.agreement(&self.settle(pairs)?)
    }
}

//! Dealing the seeds into folds, and aligning each from the other seeds alone.

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress, Task};

use super::alignment::{Alignment, Spaces, align};
use super::recipe::Recipe;
use super::seeds::{Seeds, Word};

/// With fewer seed words, none is held out.
pub(super) const LEAST_WORDS: usize = 20;
/// Self-learning can do without a share of the seeds only if there are so many.
pub(super) const LEAST_GROWN_WORDS: usize = 50;
/// From so many seed words, it can do without half of them.
const PLENTY_OF_WORDS: usize = 750;
/// More held-out words than this cost time and add little.
const MOST_WORDS: usize = 6000;
/// Once so many are held out, another fold hardly changes how the built-in re-ranker is adjusted.
const ADJUSTED_WORDS: usize = 3000;
/// Confidence alone needs fewer, and someone is often waiting for it.
const CONFIDENCE_WORDS: usize = 2000;

/// Some words, and an alignment that nothing known about them has touched.
pub(super) struct HeldFold {
    /// The seed words, and then some whose translations have no vector.
    pub words: Vec<Word>,
    /// The words of which only wrong translations are known.
    pub rejections: Vec<Word>,
    pub rest: Seeds,
    pub aligned: Alignment,
}

/// The seed words in `count` folds. From a large dictionary, fewer and smaller ones are enough.
pub(super) fn deal(seeds: &Seeds, count: usize, seed: u64) -> Vec<Vec<Word>> {
    let words = seeds.words().len();
    let mut folds = seeds.folds(count.max(2 * words / MOST_WORDS), seed);
    folds.truncate((MOST_WORDS * folds.len()).div_ceil(words.max(1)));
    folds
}

/// The folds that a re-ranker learns from. There are none if the seeds are too few.
pub(super) fn hold_out(
    recipe: &Recipe,
    spaces: Spaces,
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<Vec<HeldFold>> {
    let (words, grows) = (seeds.words().len(), recipe.self_learning().is_some());
    if words < if grows { LEAST_GROWN_WORDS } else { LEAST_WORDS } {
        return Ok(Vec::new());
    }
    // Self-learning is slow, but its pairs make up for the seeds that are missing. Between poor
    // spaces they do not, and no number of seeds is plenty.
    let count = match (grows, words >= PLENTY_OF_WORDS && !spaces.are_poor) {
        // No map is fitted between such spaces, so a fold loses little with its seeds.
        _ if spaces.are_one() => 3,
        (true, false) if spaces.are_poor => 6,
        (true, true) => 2,
        (true, false) => 3,
        (false, true) => 4,
        (false, false) => 8,
    };
    let mut folds = deal(seeds, count, recipe.seed);
    if folds.len() < 2 && words < MOST_WORDS {
        return Ok(Vec::new());
    }
    if recipe.rerank.is_none() {
        folds.truncate(CONFIDENCE_WORDS.div_ceil(folds[0].len()));
    } else if spaces.evidence.is_empty() {
        folds.truncate(ADJUSTED_WORDS.div_ceil(folds[0].len()));
    }

    let task = Task::start(progress, "learning without some of the seeds", folds.len() as u64);
    let (rejections, unanswered, count) =
        (seeds.rejections(), seeds.unanswered_words(), folds.len());
    let fit = |(number, mut held): (usize, Vec<Word>)| {
        // They keep their proportion to the held words, unless they would swamp them.
        let step = words.max(unanswered.len() / 4).div_ceil(held.len());
        held.extend(unanswered.iter().skip(number).step_by(step).cloned());
        let rejections: Vec<Word> =
            rejections.iter().skip(number).step_by(count).cloned().collect();
        let rest = seeds.without(&held).without(&rejections);
        let aligned = align(recipe, spaces, &rest, &Muted(progress))?;
        task.advance(1)?;
        Ok(HeldFold { words: held, rejections, rest, aligned })
    };
    folds.into_iter().enumerate().map(fit).collect()
}

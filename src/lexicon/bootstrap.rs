//! First guesses at seed pairs, for those who have no dictionary.

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::matching::Matches;
use super::recipe::Bootstrap;
use super::self_learning::CORE_WORDS;
use crate::error::{Result, ensure};
use crate::linalg;
use crate::mapping::RowPair;
use crate::normalize::{Normalizer, Step};
use crate::progress::{Muted, Progress, Task};
use crate::space::{Space, head};

/// Rare words that are spelled alike add time and noise, so only the most frequent are taken.
const MOST_IDENTICAL: usize = 10_000;

pub(crate) fn bootstrap(
    kind: Bootstrap,
    source: &Space,
    target: &Space,
    progress: &dyn Progress,
) -> Result<Vec<RowPair>> {
    let (what, mut pairs) = match kind {
        Bootstrap::Identical => ("word", identical(source, target, |_| true)),
        Bootstrap::Numerals => {
            ("numeral", identical(source, target, |word| word.bytes().all(|b| b.is_ascii_digit())))
        }
        Bootstrap::Unsupervised => return unsupervised(source, target, progress),
    };
    ensure!(
        !pairs.is_empty(),
        "the two vocabularies have no {what} in common; use `dictionary.bootstrap: unsupervised`, \
         or give a few pairs in `dictionary.train`"
    );
    pairs.sort_by_key(|&(source, target)| source.max(target));
    pairs.truncate(MOST_IDENTICAL);
    Ok(pairs)
}

fn identical(source: &Space, target: &Space, wanted: fn(&str) -> bool) -> Vec<RowPair> {
    let words = (0..).zip(source.vocabulary.iter()).filter(|(_, word)| wanted(word));
    words.filter_map(|(row, word)| Some((row, target.vocabulary.row(word)?))).collect()
}

/// A word and its translation are similar to the rest of their languages in similar degrees
/// (Artetxe, Labaka and Agirre, ACL 2018).
fn unsupervised(source: &Space, target: &Space, progress: &dyn Progress) -> Result<Vec<RowPair>> {
    let _task = Task::start(progress, "comparing similarity distributions", 0);
    let words = CORE_WORDS.min(source.vectors.nrows()).min(target.vectors.nrows());
    let source = signatures(head(source.vectors.view(), words))?;
    let target = signatures(head(target.vectors.view(), words))?;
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

//! First guesses at seed pairs, for those who have no dictionary.

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_linalg as linalg;
use lexmap_mapping::RowPair;
use lexmap_mapping::normalize::{Normalizer, Step};
use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::look_alikes::look_alikes;
use super::matching::Matches;
use super::recipe::{Bootstrap, Recipe};
use super::seeds::Seeds;
use super::self_learning::{CENTERED_WORDS, CORE_WORDS, LEAST_AGREEMENT, trial};
use crate::space::{Space, head};

/// Rare words that are spelled alike add time and noise, so only the most frequent are taken.
const MOST_GUESSES: usize = 10_000;

/// One start that `bootstrap: auto` tried.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub kind: Bootstrap,
    pub pairs: usize,
    /// How well the matches that it led to predict one another, from 0 to 1.
    pub agreement: f64,
    pub chosen: bool,
}

/// Guesses at seed pairs, and the starts that were tried for them if there was a choice. `seeds`
/// has any pairs that are known already.
pub fn bootstrap(
    kind: Bootstrap,
    recipe: &Recipe,
    spaces: [&Space; 2],
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<(Vec<RowPair>, Vec<Start>)> {
    let what = match kind {
        Bootstrap::Auto => return best_start(recipe, spaces, seeds, progress),
        Bootstrap::Numerals => "numeral in common",
        Bootstrap::Similar => "words that are spelled alike",
        Bootstrap::Identical | Bootstrap::Unsupervised => "word in common",
    };
    let pairs = guesses(kind, spaces, progress)?;
    ensure!(
        !pairs.is_empty(),
        "the two vocabularies have no {what}; use `dictionary.bootstrap: auto` or `unsupervised`, \
         or give a few pairs in `dictionary.train`"
    );
    Ok((pairs, Vec::new()))
}

fn guesses(
    kind: Bootstrap,
    [source, target]: [&Space; 2],
    progress: &dyn Progress,
) -> Result<Vec<RowPair>> {
    let mut pairs = match kind {
        Bootstrap::Identical => identical(source, target, |_| true),
        Bootstrap::Numerals => {
            identical(source, target, |word| word.bytes().all(|b| b.is_ascii_digit()))
        }
        Bootstrap::Similar => look_alikes([&source.vocabulary, &target.vocabulary]),
        Bootstrap::Unsupervised | Bootstrap::Auto => {
            let center = |space: &Space| space.centered_on(CENTERED_WORDS, CENTERED_WORDS);
            return unsupervised(&center(source), &center(target), progress);
        }
    };
    pairs.sort_by_key(|&(source, target)| source.max(target));
    pairs.truncate(MOST_GUESSES);
    Ok(pairs)
}

/// Takes each start through a short self-learning on the most frequent words, and returns the
/// matches that agree best. The noisy rounds are slow, so they run only while no start has worked.
fn best_start(
    recipe: &Recipe,
    spaces: [&Space; 2],
    seeds: &Seeds,
    progress: &dyn Progress,
) -> Result<(Vec<RowPair>, Vec<Start>)> {
    let task = Task::start(progress, "trying starts", 0);
    let quiet = &Muted(progress);
    let mut tried: Vec<(Start, Vec<RowPair>)> = Vec::new();
    let best = |tried: &[(Start, _)]| {
        (0..tried.len()).min_by(|&a, &b| tried[b].0.agreement.total_cmp(&tried[a].0.agreement))
    };
    let spelled = [Bootstrap::Identical, Bootstrap::Numerals, Bootstrap::Similar];
    let quick = spelled.map(|kind| (kind, false));
    let noisy = [Bootstrap::Unsupervised].into_iter().chain(spelled).map(|kind| (kind, true));
    for (kind, noisy) in quick.into_iter().chain(noisy) {
        if noisy && best(&tried).is_some_and(|best| tried[best].0.agreement >= LEAST_AGREEMENT) {
            break;
        }
        let guessed = guesses(kind, spaces, quiet)?;
        if guessed.is_empty() {
            continue;
        }
        let start = [seeds.given(), &guessed].concat();
        let (matches, agreement) = trial(recipe, spaces, seeds, start, noisy, quiet)?;
        tried.push((Start { kind, pairs: guessed.len(), agreement, chosen: false }, matches));
        task.advance(1)?;
    }
    let Some(best) = best(&tried) else { return Ok(Default::default()) };
    tried[best].0.chosen = true;
    let pairs = std::mem::take(&mut tried[best].1);
    Ok((pairs, tried.into_iter().map(|trial| trial.0).collect()))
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

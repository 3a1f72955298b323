//! First guesses at seed pairs, for those who have no dictionary.

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, generator};
use lexmap_core::sorting::Arrange;
use lexmap_mapping::RowPair;
use serde::{Deserialize, Serialize};

use super::failure::trust;
use super::look_alikes::look_alikes;
use super::recipe::Bootstrap;
use super::rotations::{KEPT_SHARES, Rotations};
use super::unsupervised;
use crate::space::Space;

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

/// Guesses at seed pairs, and the starts that were tried for them if there was a choice. No
/// dictionary has a part in them, so every fold may use them.
pub fn bootstrap(
    kind: Bootstrap,
    spaces: [&Space; 2],
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Vec<RowPair>, Vec<Start>)> {
    let what = match kind {
        Bootstrap::Auto => return best_start(spaces, seed, progress),
        Bootstrap::Unsupervised => {
            let quiet = &Muted(progress);
            return Ok((
                unsupervised::search(&Rotations::new(spaces, &[], quiet), seed, progress)?,
                Vec::new(),
            ));
        }
        Bootstrap::Numerals => "numeral in common",
        Bootstrap::Similar => "words that are spelled alike",
        Bootstrap::Identical => "word in common",
    };
    let pairs = by_spelling(kind, spaces);
    ensure!(
        !pairs.is_empty(),
        "the two vocabularies have no {what}; use `dictionary.bootstrap: auto` or `unsupervised`, \
         or give a few pairs in `dictionary.train`"
    );
    Ok((pairs, Vec::new()))
}

fn by_spelling(kind: Bootstrap, [source, target]: [&Space; 2]) -> Vec<RowPair> {
    let mut pairs = match kind {
        Bootstrap::Identical => identical(source, target, |_| true),
        Bootstrap::Numerals => {
            identical(source, target, |word| word.bytes().all(|b| b.is_ascii_digit()))
        }
        Bootstrap::Similar => look_alikes([&source.vocabulary, &target.vocabulary]),
        Bootstrap::Unsupervised | Bootstrap::Auto => Vec::new(),
    };
    pairs.arrange_by_key(|&(source, target)| source.max(target));
    pairs.truncate(MOST_GUESSES);
    pairs
}

/// Takes each start through a short self-learning on the most frequent words, and returns the
/// matches that agree best. The noisy rounds are slow, so they run only while no start has worked.
fn best_start(
    spaces: [&Space; 2],
    seed: u64,
    progress: &dyn Progress,
) -> Result<(Vec<RowPair>, Vec<Start>)> {
    let task = Task::start(progress, "trying starts", 0);
    let quiet = &Muted(progress);
    let mut tried: Vec<(Start, Vec<RowPair>)> = Vec::new();
    let best = |tried: &[(Start, _)]| {
        (0..tried.len()).min_by(|&a, &b| tried[b].0.agreement.total_cmp(&tried[a].0.agreement))
    };
    let by_chance = Rotations::new(spaces, &[], quiet).agreement_by_chance()?;
    let spelled = [Bootstrap::Identical, Bootstrap::Numerals, Bootstrap::Similar];
    let quick = spelled.map(|kind| (kind, false));
    let noisy = [Bootstrap::Unsupervised].into_iter().chain(spelled).map(|kind| (kind, true));
    for (kind, noisy) in quick.into_iter().chain(noisy) {
        if noisy
            && best(&tried).is_some_and(|best| trust(tried[best].0.agreement, by_chance) >= 1.0)
        {
            break;
        }
        let mut pairs = by_spelling(kind, spaces);
        let rotations = Rotations::new(spaces, &pairs, quiet);
        if kind == Bootstrap::Unsupervised {
            pairs = unsupervised::search(&rotations, seed, quiet)?;
        }
        let guessed = pairs.len();
        if guessed == 0 {
            continue;
        }
        if noisy && kind != Bootstrap::Unsupervised {
            pairs = rotations.explore(
                pairs,
                &KEPT_SHARES,
                &mut generator(seed, Purpose::Dropout),
                &|pairs| pairs,
            )?;
        }
        let matches = rotations.settle(pairs)?;
        let agreement = rotations.agreement(&matches)?;
        tried.push((Start { kind, pairs: guessed, agreement, chosen: false }, matches));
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

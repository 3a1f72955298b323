//! The pairs that a run learns from: seeds, verdicts, unreviewed proposals and a bootstrap's guesses.

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TYPED_SEEDS;
use lexmap_core::progress::Progress;
use lexmap_core::random::{Purpose, permutation};
use lexmap_dictionary::{Resolved, ResolvedWord};
use lexmap_learn::glossary::{Glossary, Known, PairOrigin};
use lexmap_learn::space::{Headwords, Space, WordId};
use lexmap_learn::training::{Seeds, Start, Word, bootstrap};
use lexmap_mapping::RowPair;

use super::pairs::Pairs;
use crate::config::Plan;

/// The seeds as rows, what people have said as they typed it, and the starts that were tried.
pub(super) fn gather(
    pairs: &Pairs,
    plan: &Plan,
    [source, target]: [&Space; 2],
    progress: &dyn Progress,
) -> Result<(Seeds, Glossary, Vec<Start>)> {
    let (seed, plan) = (plan.seed, &plan.dictionary);
    let sides =
        [source, target].map(|side| Headwords::new(side.vocabulary.clone(), plan.matching, &[]));
    let mut glossary = glossary(pairs, progress);
    let trusted =
        pairs.seeds.reviewed().resolve(&source.vocabulary, &target.vocabulary, plan.matching);
    let mut rows = trusted.rows();
    let mut proposed = pairs.train.as_ref().map(Resolved::rows).unwrap_or_default();
    let mut entries = trusted.entries;
    if let Some(size) = plan.size {
        let drawn = draw(&proposed, size, seed, progress);
        let is_drawn = |word: &WordId| word.row().is_some_and(|row| drawn.contains(&row));
        [&mut rows, &mut proposed]
            .into_iter()
            .for_each(|pairs| pairs.retain(|p| drawn.contains(&p.0)));
        entries.retain(|entry| entry.source.is_some_and(|row| drawn.contains(&row)));
        glossary.unreviewed.retain(|(words, _)| is_drawn(&sides[0].id(&words[0])));
    }
    // A phrase has no vector however common it is, so it says nothing about the vocabulary's reach.
    let is_word = |translation: &String| !translation.contains(char::is_whitespace);
    let lacks_vector =
        |entry: &&ResolvedWord| entry.targets.is_empty() && entry.listed.iter().all(is_word);
    let mut unanswered: Vec<u32> =
        entries.iter().filter(lacks_vector).filter_map(|e| e.source).collect();
    for ResolvedWord { word, listed, .. } in entries {
        glossary.seeds.extend(listed.into_iter().map(|translation| [word.clone(), translation]));
    }

    let known = Known::new(&glossary, sides.each_ref(), progress);
    let accepted =
        known.entries().iter().flatten().filter(|pair| pair.origin == PairOrigin::Review);
    rows.extend(accepted.filter_map(|pair| pair.ids[0].row().zip(pair.ids[1].row())));
    let mut seeds =
        Seeds { bootstrap: plan.bootstrap, rejected: known.rejected_rows(), ..Seeds::default() };
    let mut taken: HashSet<RowPair> = seeds.rejected.iter().copied().collect();
    [&mut rows, &mut proposed]
        .into_iter()
        .for_each(|pairs| pairs.retain(|pair| taken.insert(*pair)));
    seeds.unreviewed = proposed.len();
    seeds.pairs = [rows, proposed].concat();
    let given: HashSet<u32> = seeds.pairs.iter().map(|pair| pair.0).collect();
    unanswered.retain(|row| !given.contains(row));
    unanswered.sort_unstable();
    seeds.unanswered = unanswered;
    let mut starts = Vec::new();
    if let Some(kind) = plan.bootstrap {
        let mut guesses;
        (guesses, starts) = bootstrap(kind, [source, target], seed, progress)?;
        guesses.retain(|pair| !given.contains(&pair.0) && !seeds.is_rejected(pair));
        seeds.guessed = guesses.len();
        seeds.pairs.append(&mut guesses);
    }
    if glossary.seeds.len() + glossary.unreviewed.len() > MAX_TYPED_SEEDS {
        // The model's header has no room for so many words, and its rows still tell the seeds.
        (glossary.seeds, glossary.unreviewed) = Default::default();
    }
    Ok((seeds, glossary, starts))
}

/// The verdicts and the unreviewed pairs.
fn glossary(pairs: &Pairs, progress: &dyn Progress) -> Glossary {
    let proposal =
        |pair: &(String, String)| Some((pair.clone().into(), *pairs.seeds.unreviewed.get(pair)?));
    let unreviewed: Vec<_> = pairs.seeds.pairs.iter().filter_map(proposal).collect();
    if !unreviewed.is_empty() {
        progress.warn(&format!(
            "{} training pairs are unreviewed: they still have lexmap's `confidence` or an empty \
             `verdict`. They are trained on, but stay out of calibration and keep the origin \
             `induced`; have them judged with `lexmap review`, or write yes under `verdict` for those \
             that you have checked",
            unreviewed.len()
        ));
    }
    Glossary { seeds: Vec::new(), unreviewed, verdicts: pairs.verdicts.clone() }
}

/// `size` of the source rows. One order serves every size, so a larger draw holds each smaller one.
fn draw(pairs: &[RowPair], size: usize, seed: u64, progress: &dyn Progress) -> HashSet<u32> {
    let words = Word::all_of(pairs);
    if size > words.len() {
        progress.warn(&format!(
            "`dictionary.size` is {size}, but only {} words have usable pairs",
            words.len()
        ));
    }
    permutation(words.len(), seed, Purpose::Subset)
        .into_iter()
        .take(size)
        .map(|n| words[n].row)
        .collect()
}

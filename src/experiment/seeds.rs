//! The pairs that a run learns from: seeds, verdicts and the guesses of a text or a bootstrap.

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::random::{Purpose, permutation};
use lexmap_dictionary::{ListedPair, Resolved, ResolvedWord};
use lexmap_learn::glossary::{Glossary, Known, PairOrigin};
use lexmap_learn::space::{Headwords, Space, WordId};
use lexmap_learn::text::TextLinks;
use lexmap_learn::training::{Seeds, Start, Word, bootstrap};
use lexmap_mapping::RowPair;

use super::pairs::Pairs;
use crate::config::Plan;

/// The seeds as rows, what people have said as they typed it, and the starts that were tried.
pub(super) fn gather(
    pairs: &Pairs,
    plan: &Plan,
    [source, target]: [&Space; 2],
    text: Option<&TextLinks>,
    progress: &dyn Progress,
) -> Result<(Seeds, Glossary, Vec<Start>)> {
    let (seed, has_target_file, plan) = (plan.seed, plan.target.has_file(), &plan.dictionary);
    let mut rows = pairs.train.as_ref().map(Resolved::rows).unwrap_or_default();
    let mut entries: Vec<&ResolvedWord> =
        pairs.train.iter().flat_map(|train| &train.entries).collect();
    if let Some(size) = plan.size {
        let drawn = draw(&rows, size, seed, progress);
        rows.retain(|pair| drawn.contains(&pair.0));
        entries.retain(|entry| entry.source.is_some_and(|row| drawn.contains(&row)));
    }
    let sides =
        [source, target].map(|side| Headwords::new(side.vocabulary.clone(), plan.matching, &[]));
    let mut glossary =
        Glossary { held_out: pairs.said.held_out.clone(), ..glossary(&entries, &sides) };
    if plan.size.is_none() {
        glossary.notes.extend(pairs.train.iter().flat_map(|train| train.notes.clone()));
    }
    glossary.extend(pairs.said.clone());
    let mut settled = glossary.rows.clone().into_iter();
    let sides = sides.map(|side| side.with_rows(settled.next().unwrap_or_default()));
    // A phrase has no vector however common it is, so it says nothing about the vocabulary's reach.
    let is_word = |translation: &String| !translation.contains(char::is_whitespace);
    let lacks_vector =
        |entry: &&ResolvedWord| entry.targets.is_empty() && entry.translations().all(is_word);
    let mut unanswered: Vec<u32> =
        entries.iter().copied().filter(lacks_vector).filter_map(|e| e.source).collect();

    let known = Known::new(&glossary, sides.each_ref(), progress);
    let accepted =
        known.entries().iter().flatten().filter(|pair| pair.origin == PairOrigin::Review);
    rows.extend(accepted.filter_map(|pair| pair.ids[0].row().zip(pair.ids[1].row())));
    let mut seeds =
        Seeds { bootstrap: plan.bootstrap, rejected: known.rejected_rows(), ..Seeds::default() };
    rows.retain(|pair| !known.is_dropped(&WordId::Row(pair.0)));
    let mut taken: HashSet<RowPair> = seeds.rejected.iter().copied().collect();
    rows.retain(|pair| taken.insert(*pair));
    seeds.pairs = rows;
    let given: HashSet<u32> = seeds.pairs.iter().map(|pair| pair.0).collect();
    // A text has a translation of each of its words, so one that it lacks only shows that the seeds
    // prefer a synonym.
    unanswered.retain(|row| has_target_file && !given.contains(row));
    unanswered.sort_unstable();
    seeds.unanswered = unanswered;
    let (mut guesses, starts) = match plan.bootstrap {
        Some(kind) => bootstrap(kind, [source, target], seed, progress)?,
        None => Default::default(),
    };
    guesses.extend(text.into_iter().flat_map(TextLinks::sure_pairs));
    guesses.retain(|pair| !given.contains(&pair.0) && !seeds.is_rejected(pair));
    seeds.guessed = guesses.len();
    seeds.pairs.append(&mut guesses);
    Ok((seeds, glossary, starts))
}

/// The seeds as they were typed, with the rows that a word alone would not lead to.
fn glossary(entries: &[&ResolvedWord], sides: &[Headwords; 2]) -> Glossary {
    let mut glossary = Glossary::default();
    for entry in entries {
        for ListedPair { words, target } in &entry.listed {
            for (side, row) in [entry.source, *target].into_iter().enumerate() {
                if let Some(row) =
                    row.filter(|&row| sides[side].id(&words[side]) != WordId::Row(row))
                {
                    glossary.rows[side].insert(words[side].clone(), row);
                }
            }
            glossary.seeds.push(words.clone());
        }
    }
    glossary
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

//! Choosing the entries that a speaker is asked to judge.

use hashbrown::HashSet;
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::MAX_SHEET_ENTRIES;
use lexmap_core::progress::Progress;
use lexmap_core::random::{Purpose, generator};
use lexmap_dictionary::{BlankSheet, SheetEntry, SheetFormat};
use lexmap_io::output::Output;
use lexmap_learn::space::{Side, WordId};
use lexmap_search::{Index, batch_size};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::editor::{Editor, WordEntry};
use crate::entries::{entries, plain_editor, reviewed};
use crate::pool::pool;
use crate::rank::translator;
use crate::run::SavedRun;
use crate::word_filter::WordFilter;

/// For each entry wanted, this many words are looked at to find those that teach most.
const LOOKED_AT: usize = 20;
const OTHER_CANDIDATES: usize = 4;
const NEIGHBORS: usize = 5;
/// A hint helps only if the reviewer knows its words, so it comes from this many first ones.
const FAMILIAR_WORDS: usize = 30_000;

/// What a review is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// A random sample, from which precision can be estimated without bias.
    #[default]
    Measure,
    /// The frequent words that the model is least sure about.
    Learn,
}

/// How `Run::review` works. Start from the default and set what differs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReviewOptions {
    /// The most entries on the sheet. By default 200.
    pub n: usize,
    /// How the entries are chosen.
    pub aim: Aim,
    /// Choose among the first this many words outside the seed. By default, among all.
    pub words: Option<usize>,
    /// Choose among these words instead.
    pub list: Option<Vec<String>>,
    /// The only translations that the model may propose.
    pub targets: Option<Vec<String>>,
    /// Words to leave out, on either side.
    pub exclude: Vec<String>,
    /// Propose no word that has a digit or a symbol.
    pub letters_only: bool,
    /// Another seed draws another sample.
    pub seed: u64,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self {
            n: 200,
            aim: Aim::Measure,
            words: None,
            list: None,
            targets: None,
            exclude: Vec::new(),
            letters_only: false,
            seed: 0,
        }
    }
}

/// Writes a sheet, and returns how many entries it has.
pub fn review(
    run: &mut SavedRun,
    options: &ReviewOptions,
    output: &Output,
    progress: &dyn Progress,
) -> Result<usize> {
    ensure!(
        (1..=MAX_SHEET_ENTRIES).contains(&options.n),
        "a sheet has from 1 to {MAX_SHEET_ENTRIES} entries"
    );
    let format = SheetFormat::of(output.path())?;
    let (from, learns) = (Side::Source, options.aim == Aim::Learn);
    let reranker = if learns {
        let unknown = |reason| Error::invalid(format!("`learn` needs confidence: {reason}"));
        Some(run.rerankers.calibrated(&mut run.languages, from, progress)?.map_err(unknown)?)
    } else {
        // The first candidates must be those of `induce`, where lemmas are merged by confidence.
        let trained = run.rerankers.is_trained(from);
        run.rerankers.for_translating(&mut run.languages, from, trained, progress)?
    };
    translator(run, from, reranker.clone(), progress)?;
    let mut editor = plain_editor(run, from, reranker, progress)?;
    let ReviewOptions { targets, exclude, letters_only, .. } = options;
    editor.filter =
        WordFilter::new(editor.sides.each_ref(), targets.as_deref(), exclude, *letters_only);
    let reviewed = reviewed(run, editor, progress)?;
    let (editor, ngrams) = (&reviewed.editor, run.languages.saved(from).file.subwords);
    let mut words = pool(&reviewed, options.list.as_deref(), options.words, progress);
    words.retain(|(_, lemma)| {
        let has_vector = ngrams || !editor.sides[0].forms(lemma).is_empty();
        has_vector && !editor.known.is_settled(lemma) && !editor.known.is_reviewed(lemma)
    });

    let mut rng = generator(options.seed, Purpose::Review);
    let drawn = draw(words.len(), options.n * if learns { LOOKED_AT } else { 1 }, &mut rng);
    let words: Vec<&str> = drawn.into_iter().map(|place| words[place].0.as_str()).collect();
    let mut chosen = Vec::new();
    for words in words.chunks(batch_size(editor.depth(1 + OTHER_CANDIDATES))) {
        let found = entries(run, editor, words, 1 + OTHER_CANDIDATES, progress)?;
        chosen.extend(words.iter().copied().zip(found).filter(|(_, e)| !e.proposals.is_empty()));
    }
    ensure!(
        !chosen.is_empty(),
        "no word is left to review: all are seeds, reviewed or without a vector"
    );
    if learns {
        chosen.sort_by(|a, b| worth(&b.1).total_cmp(&worth(&a.1)));
        chosen.truncate(options.n);
    }
    // In any other order, a sheet that is only half filled in would not be a random sample.
    chosen.shuffle(&mut rng);
    let aim = if learns { "learn" } else { "measure" };
    let entries = sheet_entries(editor, chosen, progress)?;
    BlankSheet { languages: run.languages.names(from), aim, entries: &entries }
        .write(output, format)?;
    Ok(entries.len())
}

/// `wanted` of the numbers below `count`, each with the same chance. One comes from each equal
/// stretch, so that frequent and rare words have their due shares.
fn draw(count: usize, wanted: usize, rng: &mut impl RngExt) -> Vec<usize> {
    let (count, wanted) = (count as u64, wanted.min(count) as u64);
    // Where the stretches begin is random too, which evens out their slightly different lengths.
    let start = rng.random_range(0..count.max(1));
    let stretch = |step: u64| step * count / wanted..(step + 1) * count / wanted;
    let draws =
        (0..wanted).map(|step| ((start + rng.random_range(stretch(step))) % count) as usize);
    let mut drawn: Vec<usize> = draws.collect();
    drawn.sort_unstable();
    drawn
}

/// A verdict tells most where it is hardest to foresee, and a frequent word has the better vector.
fn worth(entry: &WordEntry) -> f32 {
    let confidence = entry.proposals[0].confidence.unwrap_or(0.0);
    confidence * (1.0 - confidence) / (entry.row.unwrap_or(u32::MAX) as f32 + 200.0).ln()
}

fn sheet_entries(
    editor: &Editor,
    entries: Vec<(&str, WordEntry)>,
    progress: &dyn Progress,
) -> Result<Vec<SheetEntry>> {
    let (side, vectors) = (&editor.sides[0], &editor.spaces[0].vectors);
    let rows: Vec<u32> = entries.iter().filter_map(|(_, entry)| entry.row).collect();
    let familiar = Index::cosine(vectors.head(FAMILIAR_WORDS));
    let mut nearest =
        familiar.search(vectors.gather(&rows).view(), 3 * NEIGHBORS, progress)?.into_iter();
    let entry = |(word, entry): (&str, WordEntry)| {
        let hits = entry.row.and_then(|_| nearest.next()).unwrap_or_default();
        let mut seen: HashSet<WordId> = HashSet::from([entry.lemma]);
        let hits = hits.iter().filter(|hit| seen.insert(side.lemma(&WordId::Row(hit.row))));
        let mut candidates = entry.proposals.into_iter().map(|proposal| proposal.word);
        SheetEntry {
            source: word.to_owned(),
            target: candidates.next().unwrap_or_default(),
            others: candidates.collect(),
            neighbors: hits.take(NEIGHBORS).map(|hit| side.headword(hit.row).to_owned()).collect(),
        }
    };
    Ok(entries.into_iter().map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_has_the_same_chance_and_none_is_drawn_twice() {
        let mut times = [0u32; 23];
        for seed in 0..2300 {
            let drawn = draw(23, 5, &mut generator(seed, Purpose::Review));
            assert!(drawn.len() == 5 && drawn.is_sorted_by(|a, b| a < b));
            drawn.into_iter().for_each(|word| times[word] += 1);
        }
        assert!(times.iter().all(|times| times.abs_diff(500) < 80), "{times:?}");
        assert_eq!(draw(3, 9, &mut generator(0, Purpose::Review)), [0, 1, 2]);
    }
}

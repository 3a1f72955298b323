//! Choosing the entries that a speaker is asked to judge.

use hashbrown::HashSet;
use lexmap_core::error::{Result, ensure};
use lexmap_core::limits::MAX_SHEET_ENTRIES;
use lexmap_core::progress::Progress;
use lexmap_core::random::{Purpose, generator};
use lexmap_core::sorting::Arrange;
use lexmap_dictionary::{BlankSheet, SheetEntry, SheetFormat, survives_a_sheet};
use lexmap_io::output::Output;
use lexmap_learn::space::{Side, WordId};
use lexmap_search::{Index, batch_size};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::annotate::Annotator;
use crate::editor::{Editor, WordEntry};
use crate::entries::ReviewedEditor;
use crate::entries::{entries, plain_editor, reviewed};
use crate::induce::{InduceOptions, Induced, induce};
use crate::pair::Pair;
use crate::pool::pool;
use crate::rank::translator;
use crate::run::SavedRun;
use crate::translate::check_limits;
use crate::word_filter::WordFilter;
use lexmap_learn::glossary::PairOrigin;
use lexmap_learn::space::Headwords;

const EXAMPLES: usize = 2;
const OTHER_CANDIDATES: usize = 4;
const NEIGHBORS: usize = 5;
/// Among vectors that a text has made, only words that share a translation have this cosine.
const RELATED: f32 = 0.5;
/// A hint helps only if the reviewer knows its words, so it comes from this many first ones.
const FAMILIAR_WORDS: usize = 30_000;

/// What a review is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// A random sample, from which precision can be estimated without bias.
    #[default]
    Measure,
    /// The commonest words that the filters leave without an entry.
    Gaps,
    /// The induced pairs that the filters keep, the least sure first.
    Proof,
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
    /// The most translations of each word to ask about. By default 1.
    pub k: usize,
    /// This and the following filters are those of `induce`. [`Aim::Gaps`] and [`Aim::Proof`] use them.
    pub precision: Option<f64>,
    /// The least confidence of a pair that is kept.
    pub min_confidence: Option<f64>,
    /// How many of the surest pairs are kept.
    pub best: Option<usize>,
    /// The cosine above which a pair is kept.
    pub threshold: Option<f64>,
    /// A pair is kept only if it is among the best in both directions.
    pub mutual: bool,
    /// Each word is used once.
    pub one_to_one: bool,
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
            k: 1,
            precision: None,
            min_confidence: None,
            best: None,
            threshold: None,
            mutual: false,
            one_to_one: false,
        }
    }
}

impl ReviewOptions {
    /// The dictionary that the sheet is about.
    fn dictionary(&self) -> InduceOptions {
        InduceOptions {
            list: self.list.clone(),
            targets: self.targets.clone(),
            exclude: self.exclude.clone(),
            words: self.words,
            letters_only: self.letters_only,
            k: self.k,
            precision: self.precision,
            min_confidence: self.min_confidence,
            best: self.best,
            threshold: self.threshold,
            mutual: self.mutual,
            one_to_one: self.one_to_one,
            confidence: true,
            entries: true,
            examples: Some(0),
            ..Default::default()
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
    check_limits(options.k, options.threshold)?;
    let cut = options.dictionary();
    let is_cut = cut.needs_confidence() || cut.threshold.is_some() || cut.mutual || cut.one_to_one;
    ensure!(
        !is_cut || options.aim != Aim::Measure,
        "a sample is drawn before any cut, so that it can measure every cut; leave the filter out, or \
         choose the aim gaps or proof"
    );
    let induced = (options.aim != Aim::Measure).then(|| induce(run, &cut, progress)).transpose()?;
    // The first candidates must be those of `induce`, where lemmas are merged by confidence.
    let (from, confidence) =
        (Side::Source, induced.is_some() || run.rerankers.is_trained(Side::Source));
    let reranker = run.rerankers.for_translating(&mut run.languages, from, confidence, progress)?;
    translator(run, from, reranker.clone(), progress)?;
    let mut editor = plain_editor(run, from, reranker, progress)?;
    let ReviewOptions { targets, exclude, letters_only, .. } = options;
    editor.filter =
        WordFilter::new(editor.sides.each_ref(), targets.as_deref(), exclude, *letters_only);
    let reviewed = reviewed(run, editor, induced.is_some(), progress)?;
    let editor = &reviewed.editor;
    let questions = match induced {
        None => sample(&reviewed, run.languages.saved(from).file.subwords, options, progress),
        Some(induced) if options.aim == Aim::Gaps => gaps(induced, &editor.sides[0], options.n),
        Some(induced) => proofs(induced, options.n),
    };

    let (mut chosen, depth) = (Vec::new(), options.k.saturating_add(OTHER_CANDIDATES));
    for questions in questions.chunks(batch_size(editor.depth(depth))) {
        let words: Vec<&str> = questions.iter().map(|question| question.word.as_str()).collect();
        chosen.extend(questions.iter().zip(entries(run, editor, &words, depth, progress)?));
    }
    let annotator = Annotator {
        editor,
        text: run.text.clone(),
        examples: EXAMPLES,
        spells_source: options.list.is_none(),
    };
    let entries = sheet_entries(&annotator, chosen, options, progress)?;
    let reason = match options.aim {
        Aim::Measure => "all are seeds, reviewed or without a vector",
        Aim::Gaps => {
            "every word has an entry; give the filter that you give `induce`, such as --precision"
        }
        Aim::Proof => "the dictionary has no induced entry",
    };
    ensure!(!entries.is_empty(), "no word is left to review: {reason}");
    BlankSheet { languages: run.languages.names(from), entries: &entries }.write(output, format)?;
    Ok(entries.len())
}

/// A word to ask about, and the translation if that is not to be its best.
struct Question {
    word: String,
    target: Option<String>,
}

fn sample(
    reviewed: &ReviewedEditor,
    has_ngrams: bool,
    options: &ReviewOptions,
    progress: &dyn Progress,
) -> Vec<Question> {
    let Editor { sides, known, .. } = &reviewed.editor;
    let mut words = pool(reviewed, options.list.as_deref(), options.words, false, progress);
    words.retain(|(_, lemma)| {
        let has_vector = has_ngrams || !sides[0].forms(lemma).is_empty();
        has_vector && !known.is_settled(lemma) && !known.is_reviewed(lemma)
    });
    let mut rng = generator(options.seed, Purpose::Review);
    let mut drawn = draw(words.len(), options.n, &mut rng);
    // In any other order, a sheet that is only half filled in would not be a random sample.
    drawn.shuffle(&mut rng);
    drawn.into_iter().map(|place| Question { word: words[place].0.clone(), target: None }).collect()
}

fn gaps(mut induced: Induced, source: &Headwords, count: usize) -> Vec<Question> {
    let first_row = |word: &String| source.forms(&source.lemma(&source.id(word))).into_iter().min();
    induced.left_out.arrange_by_key(|word| first_row(word).unwrap_or(u32::MAX));
    induced.left_out.into_iter().take(count).map(|word| Question { word, target: None }).collect()
}

fn proofs(mut induced: Induced, count: usize) -> Vec<Question> {
    induced.pairs.retain(|pair| pair.origin == PairOrigin::Induced && !pair.target.is_empty());
    let merit = |pair: &Pair| pair.confidence.unwrap_or(pair.score);
    induced.pairs.arrange_by(|a, b| merit(a).total_cmp(&merit(b)));
    induced
        .pairs
        .into_iter()
        .take(count)
        .map(|pair| Question { word: pair.source, target: Some(pair.target) })
        .collect()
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
    drawn.arrange();
    drawn
}

fn sheet_entries(
    annotator: &Annotator,
    entries: Vec<(&Question, WordEntry)>,
    options: &ReviewOptions,
    progress: &dyn Progress,
) -> Result<Vec<SheetEntry>> {
    let editor = annotator.editor;
    let (side, vectors) = (&editor.sides[0], &editor.spaces[0].vectors);
    let rows: Vec<u32> = entries.iter().filter_map(|(_, entry)| entry.row).collect();
    let familiar = Index::cosine(vectors.head(FAMILIAR_WORDS));
    let mut nearest =
        familiar.search(vectors.gather(&rows).view(), 3 * NEIGHBORS, progress)?.into_iter();
    let entry = |(Question { word, target }, entry): (&Question, WordEntry)| {
        let hits = entry.row.and_then(|_| nearest.next()).unwrap_or_default();
        let mut seen: HashSet<WordId> = HashSet::from([entry.lemma]);
        let hits = hits.iter().filter(|hit| {
            let (form, word) = (WordId::Row(hit.row), side.headword(hit.row));
            let lemma = side.lemma(&form);
            let is_allowed =
                !editor.filter.excludes(0, &form) && editor.filter.allows(0, &lemma, word);
            let is_near = !editor.is_text_only || hit.score >= RELATED;
            is_allowed && is_near && survives_a_sheet(word) && seen.insert(lemma)
        });
        let neighbors: Vec<String> =
            hits.take(NEIGHBORS).map(|hit| side.headword(hit.row).to_owned()).collect();
        let candidates = entry
            .proposals
            .into_iter()
            .filter(|proposal| !proposal.is_known() && survives_a_sheet(&proposal.word));
        let mut others: Vec<Pair> =
            candidates.map(|proposal| annotator.pair(Pair::new(word, 1, proposal))).collect();
        let asked = match target {
            Some(target) => vec![annotator.pair(Pair::bare(word, target))],
            None if others.is_empty() && options.aim == Aim::Gaps => vec![Pair::bare(word, "")],
            None => others.drain(..options.k.min(others.len())).collect(),
        };
        others.retain(|other| Some(&other.target) != target.as_ref());
        let row = |(place, pair): (usize, Pair)| SheetEntry {
            aim: match options.aim {
                _ if place > 0 => "further",
                Aim::Measure => "measure",
                Aim::Gaps => "gaps",
                Aim::Proof => "proof",
            },
            source: pair.source,
            target: pair.target,
            examples: pair.details.examples,
            others: others
                .iter()
                .take(OTHER_CANDIDATES)
                .map(|other| other.target.clone())
                .collect(),
            neighbors: neighbors.clone(),
        };
        Vec::from_iter(asked.into_iter().enumerate().map(row))
    };
    Ok(entries
        .into_iter()
        .flat_map(entry)
        .filter(|entry| survives_a_sheet(&entry.source))
        .collect())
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

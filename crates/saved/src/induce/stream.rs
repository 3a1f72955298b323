//! Translating the words in batches, and handing over the pairs that pass the filters.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::vocabulary::fold;
use lexmap_evaluation::{MeasuredPart, MeasuredPrecision};
use lexmap_learn::glossary::{KnownPair, PairOrigin};
use lexmap_learn::rerank::Calibration;
use lexmap_learn::space::{Side, WordId};
use lexmap_search::batch_size;

use super::book;
use super::export::ExportPlan;
use super::filters::{self, Found};
use super::options::{InduceOptions, Induced};
use crate::annotate::Annotator;
use crate::editor::{Editor, SUREST};
use crate::entries::{ReviewedEditor, entries, plain_editor, reviewed};
use crate::pair::Pair;
use crate::pool::{Headword, pool};
use crate::rank::{keep_rankings, rank, save_rankings};
use crate::run::SavedRun;
use crate::sample::Judged;
use crate::word_filter::WordFilter;

/// A word is much rarer than the calibrated ones when it stands this many times as far down.
const MUCH_RARER: u32 = 2;
/// A reader misses these first words most.
const COMMON_WORDS: usize = 100;

/// An induction whose options and inputs have been checked, so that output can begin.
pub struct Induction<'a> {
    run: &'a mut SavedRun,
    options: &'a InduceOptions,
    reviewed: ReviewedEditor,
    words: Vec<Headword>,
    /// The reviewed words that were drawn from `words`. They pass through the same filters, and
    /// those that would have been kept measure the precision.
    sample: Vec<Found>,
    /// For `mutual`: the best source rows of each target row that has come up.
    back: HashMap<u32, Vec<u32>>,
}

/// What has been kept so far.
#[derive(Default)]
struct Tally {
    summary: Induced,
    confidence: f64,
    verdicts: Vec<(bool, f64)>,
    /// The induced pairs that are far beyond the words that confidence rests on.
    rare: usize,
    /// The induced pairs that a review could have drawn, and the first and last of their rows.
    sampled: usize,
    sampled_rows: Option<[u32; 2]>,
    /// The places of the words that have a pair.
    served: HashSet<usize>,
}

/// The whole dictionary, in memory.
pub fn induce(
    run: &mut SavedRun,
    options: &InduceOptions,
    progress: &dyn Progress,
) -> Result<Induced> {
    let mut pairs = Vec::new();
    let mut keep = |pair| {
        pairs.push(pair);
        Ok(())
    };
    let summary = induction(run, options, progress)?.stream(&mut keep, progress)?;
    Ok(Induced { pairs, ..summary })
}

pub fn induction<'a>(
    run: &'a mut SavedRun,
    options: &'a InduceOptions,
    progress: &dyn Progress,
) -> Result<Induction<'a>> {
    options.check()?;
    run.check_examples(options.examples.unwrap_or(0))?;
    let from = Side::translating(options.reverse);
    let reranker = if options.needs_confidence() {
        let unknown = |reason| Error::invalid(format!("precision cannot be estimated: {reason}"));
        Some(run.rerankers.calibrated(&mut run.languages, from, progress)?.map_err(unknown)?)
    } else {
        let trained = run.rerankers.is_trained(from);
        run.rerankers.for_translating(
            &mut run.languages,
            from,
            options.confidence || trained,
            progress,
        )?
    };
    keep_rankings(run, from, reranker.is_some(), progress)?;
    if options.mutual {
        let reranker =
            run.rerankers.for_translating(&mut run.languages, from.other(), false, progress)?;
        keep_rankings(run, from.other(), reranker.is_some(), progress)?;
    }
    let mut editor = plain_editor(run, from, reranker, progress)?;
    let InduceOptions { targets, exclude, letters_only, list, .. } = options;
    editor.filter =
        WordFilter::new(editor.sides.each_ref(), targets.as_deref(), exclude, *letters_only);
    let mut reviewed = reviewed(run, editor, options.entries, progress)?;
    let mut words = pool(&reviewed, list.as_deref(), options.words, options.entries, progress);

    let pooled: HashSet<&WordId> = words.iter().map(|word| &word.1).collect();
    let mut sample = Vec::new();
    for Judged { entry, accepted, weight, .. } in std::mem::take(&mut reviewed.judged) {
        if !pooled.contains(&entry.lemma) {
            continue;
        }
        let verdict = Some((accepted, weight));
        let found = Found::all(usize::MAX - sample.len(), entry, options);
        sample.extend(found.map(|found| Found { verdict, ..found }));
    }
    // An editor may have added headwords, or commented on a guess for one.
    let notes = reviewed.editor.known.notes.all().filter(|_| options.entries);
    let mut seen = HashSet::new();
    let added = notes.filter(|noted| {
        let is_guessed =
            noted.words[1].is_empty() || reviewed.editor.known.of(&noted.ids[0]).is_empty();
        is_guessed && !pooled.contains(&noted.ids[0]) && seen.insert(noted.ids[0].clone())
    });
    let added: Vec<Headword> =
        added.map(|noted| (noted.words[0].clone(), noted.ids[0].clone())).collect();
    drop(pooled);
    words.extend(added);
    words.retain(|word| !reviewed.editor.known.is_dropped(&word.1));
    Ok(Induction { run, options, reviewed, words, sample, back: HashMap::new() })
}

impl Induction<'_> {
    /// How many pairs there will be at least, where that is known before any is found.
    pub fn least_pairs(&self) -> usize {
        let (options, Editor { filter, spaces, .. }) = (self.options, &self.reviewed.editor);
        let is_cut = options.needs_confidence() || options.threshold.is_some() || options.mutual;
        if is_cut || options.one_to_one || filter.targets.is_some() {
            return 0;
        }
        let words = self.words.iter().filter(|word| word.1.row().is_some() && self.is_wanted(word));
        words.count().saturating_mul(options.k.min(spaces[1].vectors.len()))
    }

    /// Hands over each pair as soon as it is certain to be kept. The result holds none of them.
    pub fn stream(
        mut self,
        keep: &mut dyn FnMut(Pair) -> Result<()>,
        progress: &dyn Progress,
    ) -> Result<Induced> {
        let (editor, layout, mut book) = (self.reviewed.editor.clone(), self.layout(), Vec::new());
        let (annotator, is_book) = (self.annotator(&editor), self.options.entries);
        let mut take = |pair| {
            if is_book {
                book.push(pair);
                return Ok(());
            }
            keep(annotator.pair(pair))
        };
        let induced = self.hand_over(&mut take, progress);
        // Work that was cut short is worth keeping too.
        save_rankings(self.run, progress);
        let induced = induced?;
        if is_book {
            let listed = self.options.list.as_deref().unwrap_or_default();
            let listed = &listed[..listed.len().min(self.options.words.unwrap_or(usize::MAX))];
            book::arrange(book, listed, &annotator, &layout.languages[0])?
                .into_iter()
                .try_for_each(keep)?;
        }
        Ok(Induced { layout, ..induced })
    }

    fn annotator<'e>(&self, editor: &'e Editor) -> Annotator<'e> {
        let examples = self.options.examples.unwrap_or(usize::from(self.options.entries));
        Annotator {
            editor,
            text: self.run.text.clone(),
            examples,
            spells_source: self.options.list.is_none(),
        }
    }

    pub fn layout(&self) -> ExportPlan {
        let editor = &self.reviewed.editor;
        let book = self.options.entries.then(|| book::earlier_verdicts(&self.reviewed));
        ExportPlan {
            languages: self.run.languages.names(editor.from),
            has_details: self.annotator(editor).has_details(),
            book,
        }
    }

    fn hand_over(
        &mut self,
        keep: &mut dyn FnMut(Pair) -> Result<()>,
        progress: &dyn Progress,
    ) -> Result<Induced> {
        let InduceOptions { one_to_one, precision, best, .. } = *self.options;
        let mut tally = Tally::default();
        tally.summary.words = self.words.iter().filter(|word| self.is_wanted(word)).count();
        let mut taken = HashSet::new();
        for (id, pair) in self.known_pairs() {
            tally.summary.kept += 1;
            tally.summary.known += 1;
            taken.insert(id);
            keep(pair)?;
        }

        let (task, quiet) =
            (Task::start(progress, "inducing", self.words.len() as u64), &Muted(progress));
        let editor = &self.reviewed.editor;
        let depth = editor.depth(self.options.k).min(editor.spaces[1].vectors.len());
        let mut waiting = std::mem::take(&mut self.sample);
        self.keep_mutual(&mut waiting, quiet)?;
        for batch in batches(self.words.len(), depth) {
            let (size, end) = (batch.len(), batch.end);
            waiting.extend(self.batch(batch, &mut tally.summary.unknown, quiet)?);
            task.advance(size as u64)?;
            // These filters compare all pairs with one another.
            if (one_to_one || precision.is_some() || best.is_some()) && end < self.words.len() {
                continue;
            }
            if one_to_one {
                filters::one_to_one(&mut waiting, std::mem::take(&mut taken));
            }
            if let Some(precision) = precision {
                filters::most_confident(&mut waiting, precision);
            }
            if let Some(count) = best {
                filters::best(&mut waiting, count);
            }
            for found in waiting.drain(..) {
                match found.verdict {
                    Some(verdict) => tally.verdicts.push(verdict),
                    None => {
                        self.count(&found, &mut tally);
                        keep(self.pair_of(found))?;
                    }
                }
            }
        }
        drop(task);
        Ok(self.conclude(tally, progress))
    }

    /// An inflected word gets the known translations of its lemma, but nobody has vouched for those pairs.
    fn pair_of(&self, Found { word, rank, mut proposal, .. }: Found) -> Pair {
        let (Editor { sides, known, .. }, word) = (&self.reviewed.editor, &self.words[word].0);
        if proposal.is_known() {
            let ids = [sides[0].id(word), proposal.id.clone()];
            if !known.of(&sides[0].lemma(&ids[0])).iter().any(|pair| pair.ids == ids) {
                proposal.origin = PairOrigin::Induced;
                proposal.confidence = proposal.confidence.map(|chance| chance.min(SUREST));
            }
        }
        Pair::new(word, rank, proposal)
    }

    /// A listed word gets its known translations in its place, unless they all come first.
    fn is_wanted(&self, (_, lemma): &Headword) -> bool {
        (self.options.list.is_some() && !self.has_all_known())
            || !self.reviewed.editor.known.is_settled(lemma)
    }

    fn has_all_known(&self) -> bool {
        self.options.with_known || self.options.entries
    }

    /// For `with_known`: every seed and accepted pair, with its translation's lemma.
    fn known_pairs(&self) -> Vec<(WordId, Pair)> {
        let editor = &self.reviewed.editor;
        let mut all = Vec::new();
        for entry in editor.known.entries().iter().filter(|_| self.has_all_known()) {
            let allowed = |pair: &&KnownPair| {
                (0..2).all(|side| !editor.filter.excludes(side, &pair.ids[side]))
            };
            let pairs: Vec<_> =
                entry.iter().filter(allowed).filter(|p| p.origin != PairOrigin::Induced).collect();
            // Forms of one lemma stay as they were typed, each with its own translations together.
            let (mut seen, typed) = (HashSet::new(), |pair: &KnownPair| fold(&pair.words[0]));
            for form in pairs.iter().filter(|pair| seen.insert(typed(pair))) {
                for (rank, pair) in
                    (1..).zip(pairs.iter().filter(|pair| typed(pair) == typed(form)))
                {
                    let lemma = editor.sides[1].lemma(&pair.ids[1]);
                    all.push((lemma, Pair::new(&pair.words[0], rank, editor.known_proposal(pair))));
                }
            }
        }
        all
    }

    /// The pairs of these words that pass the filters which look at one pair at a time.
    fn batch(
        &mut self,
        range: Range<usize>,
        unknown: &mut Vec<String>,
        progress: &dyn Progress,
    ) -> Result<Vec<Found>> {
        let words: Vec<&str> =
            self.words[range.clone()].iter().map(|word| word.0.as_str()).collect();
        let entries = entries(self.run, &self.reviewed.editor, &words, self.options.k, progress)?;
        let mut pairs = Vec::new();
        for (word, entry) in range.zip(entries) {
            if !self.is_wanted(&self.words[word]) {
                // In a book, accepting one translation must not cost a word its others.
                let further = self.options.entries.then(|| Found::all(word, entry, self.options));
                pairs.extend(
                    further.into_iter().flatten().filter(|found| !found.proposal.is_known()),
                );
                continue;
            }
            if !entry.has_vector && entry.proposals.is_empty() {
                unknown.push(self.words[word].0.clone());
            }
            pairs.extend(Found::all(word, entry, self.options));
        }
        self.keep_mutual(&mut pairs, progress)?;
        Ok(pairs)
    }

    fn keep_mutual(&mut self, pairs: &mut Vec<Found>, progress: &dyn Progress) -> Result<()> {
        let Editor { from, sides, .. } = &self.reviewed.editor;
        if self.options.mutual {
            let reranker = self.run.rerankers.for_translating(
                &mut self.run.languages,
                from.other(),
                false,
                progress,
            )?;
            let k = self.options.k.min(sides[0].vocabulary.len());
            let mut reverse = |rows: &[u32]| {
                let words: Vec<&str> =
                    rows.iter().map(|&row| sides[1].vocabulary.word(row)).collect();
                rank(self.run, from.other(), &words, k, reranker.clone(), progress)
            };
            filters::mutual(pairs, &mut reverse, &sides[0], k, &mut self.back)?;
        }
        Ok(())
    }

    fn calibration(&self) -> Option<&Calibration> {
        let reranker = self.reviewed.editor.reranker.as_ref().filter(|r| r.gives_confidence)?;
        Some(&reranker.calibration)
    }

    fn count(&self, found: &Found, tally: &mut Tally) {
        tally.summary.kept += 1;
        tally.served.insert(found.word);
        if found.proposal.is_known() {
            tally.summary.known += 1;
            return;
        }
        let row = found.row.unwrap_or(u32::MAX);
        let common = self.calibration().map(|c| c.rarest_row.saturating_mul(MUCH_RARER));
        tally.confidence += f64::from(found.confidence());
        tally.rare += usize::from(common.is_some_and(|last| row > last));
        if found.rank == 1 && self.reviewed.reach.contains(&f64::from(row)) {
            let [first, last] = tally.sampled_rows.unwrap_or([row; 2]);
            tally.sampled += 1;
            tally.sampled_rows = Some([first.min(row), last.max(row)]);
        }
    }

    fn conclude(&self, tally: Tally, progress: &dyn Progress) -> Induced {
        let Tally { mut summary, confidence, verdicts, rare, sampled, sampled_rows, served } =
            tally;
        let wanted = self.words.iter().enumerate().filter(|(_, word)| self.is_wanted(word));
        for (number, (_, (word, _))) in
            wanted.enumerate().filter(|(_, (place, _))| !served.contains(place))
        {
            summary.left_out.push(word.clone());
            summary.common_left_out += usize::from(number < COMMON_WORDS);
        }
        let induced = summary.kept - summary.known;
        if let Some(first) = summary.unknown.first().filter(|_| !self.options.entries) {
            let (count, first) = (summary.unknown.len(), quoted(first));
            progress.warn(&format!("listed words that have no vector: {count} (such as {first})"));
        }
        let measured = MeasuredPrecision::of(&verdicts, sampled);
        if 10 * sampled >= 9 * induced {
            summary.measured_precision = measured;
        } else if let Some((precision, rows)) = measured.zip(sampled_rows) {
            let words = rows.map(|row| row as usize + 1);
            summary.measured_part = Some(MeasuredPart::new(sampled, words, precision));
        }
        let Some(calibration) = self.calibration() else { return summary };
        let recalibration = self.reviewed.editor.recalibration.as_ref();
        summary.estimated_precision = (induced > 0).then(|| confidence / induced as f64);
        let verdicts = recalibration.map(|fitted| format!("{} verdicts", fitted.verdicts));
        summary.basis = verdicts.or_else(|| Some(calibration.describe()));
        if rare > 0 && recalibration.is_none() {
            progress.warn(&format!(
                "{rare} of {induced} pairs are for words much rarer than those that confidence was \
                 calibrated on (nearly all among the first {}); check a sample with `lexmap review`",
                calibration.rarest_row + 1
            ));
        }
        summary
    }
}

/// The first batches are small, so that output begins soon. Later ones grow as far as memory
/// allows, because a thread stands idle at the end of each.
fn batches(words: usize, depth: usize) -> impl Iterator<Item = Range<usize>> {
    const GROWTH: usize = 4;
    let first = batch_size(depth);
    let largest = first.max(GROWTH * batch_size(GROWTH * depth));
    let from = move |start: usize| {
        (start < words).then(|| start..words.min(start + (start / 2).clamp(first, largest)))
    };
    std::iter::successors(from(0), move |batch| from(batch.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cover_every_word_once_and_grow_only_where_lists_are_short() {
        for (words, depth, longest) in
            [(0, 1, None), (99_999, 1, Some(16_384)), (2000, 1024, Some(512))]
        {
            assert!(batches(words, depth).flatten().eq(0..words));
            assert_eq!(batches(words, depth).map(|batch| batch.len()).max(), longest);
        }
    }
}

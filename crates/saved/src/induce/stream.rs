//! Translating the words in batches, and handing over the pairs that pass the filters.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_evaluation::MeasuredPrecision;
use lexmap_learn::glossary::{KnownPair, PairOrigin};
use lexmap_learn::rerank::Calibration;
use lexmap_learn::space::{Side, WordId};
use lexmap_search::batch_size;

use super::filters::{self, Found};
use super::options::{InduceOptions, Induced};
use crate::editor::Editor;
use crate::entries::{ReviewedEditor, entries, plain_editor, reviewed};
use crate::pool::{Headword, pool};
use crate::rank::{keep_rankings, rank, save_rankings};
use crate::run::SavedRun;
use crate::sample::Judged;
use crate::translate::Pair;
use crate::word_filter::WordFilter;

/// A word is much rarer than the calibrated ones when it stands this many times as far down.
const MUCH_RARER: u32 = 2;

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
    /// The induced pairs that no review could have drawn.
    unsampled: usize,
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
    let mut reviewed = reviewed(run, editor, progress)?;
    let words = pool(&reviewed, list.as_deref(), options.words, progress);

    let pooled: HashSet<&WordId> = words.iter().map(|word| &word.1).collect();
    let mut sample = Vec::new();
    for Judged { entry, accepted, weight, .. } in std::mem::take(&mut reviewed.judged) {
        let Some(weight) = weight.filter(|_| pooled.contains(&entry.lemma)) else { continue };
        let verdict = Some((accepted, weight));
        let found = Found::all(usize::MAX - sample.len(), entry, options);
        sample.extend(found.map(|found| Found { verdict, ..found }));
    }
    drop(pooled);
    Ok(Induction { run, options, reviewed, words, sample, back: HashMap::new() })
}

impl Induction<'_> {
    /// Hands over each pair as soon as it is certain to be kept. The result holds none of them.
    pub fn stream(
        mut self,
        keep: &mut dyn FnMut(Pair) -> Result<()>,
        progress: &dyn Progress,
    ) -> Result<Induced> {
        let induced = self.hand_over(keep, progress);
        // Work that was cut short is worth keeping too.
        save_rankings(self.run, progress);
        induced
    }

    fn hand_over(
        &mut self,
        keep: &mut dyn FnMut(Pair) -> Result<()>,
        progress: &dyn Progress,
    ) -> Result<Induced> {
        let InduceOptions { one_to_one, precision, best, reverse, .. } = *self.options;
        let mut tally = Tally::default();
        tally.summary.words = self.words.iter().filter(|word| self.is_wanted(word)).count();
        tally.summary.reverse = reverse;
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
                        keep(Pair::new(&self.words[found.word].0, found.rank, found.proposal))?;
                    }
                }
            }
        }
        drop(task);
        Ok(self.conclude(tally, progress))
    }

    /// A listed word gets its known translations in its place, unless they all come first.
    fn is_wanted(&self, (_, lemma): &Headword) -> bool {
        (self.options.list.is_some() && !self.options.with_known)
            || !self.reviewed.editor.known.is_settled(lemma)
    }

    /// For `with_known`: every seed and accepted pair, with its translation's lemma.
    fn known_pairs(&self) -> Vec<(WordId, Pair)> {
        let editor = &self.reviewed.editor;
        let mut all = Vec::new();
        for entry in editor.known.entries().iter().filter(|_| self.options.with_known) {
            let allowed = |pair: &&KnownPair| {
                (0..2).all(|side| !editor.filter.excludes(side, &pair.ids[side]))
            };
            let pairs: Vec<_> =
                entry.iter().filter(allowed).filter(|p| p.origin != PairOrigin::Induced).collect();
            // Forms of one lemma stay as they were typed, each with its own translations together.
            let mut seen = HashSet::new();
            for form in pairs.iter().filter(|pair| seen.insert(&pair.ids[0])) {
                for (rank, pair) in
                    (1..).zip(pairs.iter().filter(|pair| pair.ids[0] == form.ids[0]))
                {
                    let lemma = editor.sides[1].lemma(&pair.ids[1]);
                    all.push((lemma, Pair::new(&form.words[0], rank, editor.known_proposal(pair))));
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
        for (word, entry) in
            range.zip(entries).filter(|(word, _)| self.is_wanted(&self.words[*word]))
        {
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
        if found.proposal.is_known() {
            tally.summary.known += 1;
            return;
        }
        let row = found.row.unwrap_or(u32::MAX);
        let common = self.calibration().map(|c| c.rarest_row.saturating_mul(MUCH_RARER));
        tally.confidence += f64::from(found.confidence());
        tally.rare += usize::from(common.is_some_and(|last| row > last));
        tally.unsampled += usize::from(found.rank > 1 || f64::from(row) > self.reviewed.reach);
    }

    fn conclude(&self, tally: Tally, progress: &dyn Progress) -> Induced {
        let Tally { mut summary, confidence, verdicts, rare, unsampled } = tally;
        let induced = summary.kept - summary.known;
        if let Some(first) = summary.unknown.first() {
            let (count, first) = (summary.unknown.len(), quoted(first));
            progress.warn(&format!("listed words that have no vector: {count} (such as {first})"));
        }
        summary.measured_precision = MeasuredPrecision::of(&verdicts, induced);
        if summary.measured_precision.is_some() && 10 * unsampled > induced {
            progress.warn(&format!(
                "the measured precision says nothing of {unsampled} of the {induced} induced pairs, which \
                 are later candidates or rarer than any reviewed word; review a sample of the same words"
            ));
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

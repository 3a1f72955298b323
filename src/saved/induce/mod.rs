//! Inducing a dictionary: many words, filtered down to the pairs worth keeping.

mod filters;

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use serde::Serialize;

use super::translate::{above, check_limits};
use super::{Pair, Run, Side};
use crate::embeddings::{Vocabulary, warn_if_alphabetical};
use crate::error::{Error, Result, ensure};
use crate::input::quoted;
use crate::lexicon::Judge;
use crate::progress::{Muted, Progress, Task};
use crate::search::batch_size;
use filters::Found;

/// A word is much rarer than the calibrated ones when it stands this many times as far down.
const MUCH_RARER: u32 = 2;

/// How [`Run::induce`] works. Start from the default and set what differs.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct InduceOptions {
    /// Translate only the first this many words. By default, all.
    pub words: Option<usize>,
    /// The words to translate. By default, those outside the seed, in their file's order.
    pub list: Option<Vec<String>>,
    /// The most candidates for each word. By default 1.
    pub k: usize,
    /// Keep only pairs whose cosine is above this.
    pub threshold: Option<f64>,
    /// Keep the most confident pairs, as many as are expected to have this share of right ones.
    pub precision: Option<f64>,
    /// Keep a pair only if the source word is among the `k` best for the target word too.
    pub mutual: bool,
    /// Use each source and each target word once, giving the best pairs their choice first.
    pub one_to_one: bool,
    /// Calibrate confidence if the run has none, which costs about five fits. `precision` does too.
    pub confidence: bool,
    /// Translate target words into the source language.
    pub reverse: bool,
}

impl Default for InduceOptions {
    fn default() -> Self {
        Self {
            words: None,
            list: None,
            k: 1,
            threshold: None,
            precision: None,
            mutual: false,
            one_to_one: false,
            confidence: false,
            reverse: false,
        }
    }
}

/// An induced dictionary.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Induced {
    /// How many words were looked up.
    pub words: usize,
    /// The listed words that have no vector.
    pub unknown: Vec<String>,
    /// How many pairs were kept.
    pub kept: usize,
    /// The mean confidence of the kept pairs: the share of them that is expected to be right.
    pub estimated_precision: Option<f64>,
    /// What that estimate rests on, in words.
    pub basis: Option<String>,
    /// By source word, then by rank.
    pub pairs: Vec<Pair>,
}

/// An induction whose options and inputs have been checked, so that output can begin.
pub(crate) struct Induction<'a> {
    run: &'a mut Run,
    options: &'a InduceOptions,
    from: Side,
    words: Vec<String>,
    targets: Arc<Vocabulary>,
    judge: Option<Arc<Judge>>,
    /// For `mutual`: the best source rows of each target row that has come up.
    back: HashMap<u32, Vec<u32>>,
}

impl Run {
    /// Translates the words outside the seed dictionary, or a list, and keeps the pairs that pass
    /// the filters: `threshold`, `mutual`, `one_to_one` and `precision`, in that order.
    pub fn induce(&mut self, options: &InduceOptions, progress: &dyn Progress) -> Result<Induced> {
        let mut pairs = Vec::new();
        let mut keep = |pair| {
            pairs.push(pair);
            Ok(())
        };
        let summary = self.induction(options, progress)?.stream(&mut keep, progress)?;
        Ok(Induced { pairs, ..summary })
    }

    pub(crate) fn induction<'a>(
        &'a mut self,
        options: &'a InduceOptions,
        progress: &dyn Progress,
    ) -> Result<Induction<'a>> {
        check_limits(options.k, options.threshold)?;
        let is_share = options.precision.is_none_or(|share| share > 0.0 && share <= 1.0);
        ensure!(is_share, "`precision` is a share, so it must be above 0 and at most 1, as in 0.9");
        let from = Side::translating(options.reverse);
        let [source, target] = self.mapped(from, progress)?;
        let judge = if options.precision.is_some() {
            let unknown = |reason| format!("precision cannot be estimated: {reason}");
            Some(self.judge(from, progress)?.map_err(|reason| Error::invalid(unknown(reason)))?)
        } else {
            let trained = self.directions[from as usize].trained.is_some();
            self.judge_for(from, options.confidence || trained, progress)?
        };
        self.translator(from, judge.clone(), progress)?;
        if options.mutual {
            let judge = self.judge_for(from.other(), false, progress)?;
            self.translator(from.other(), judge, progress)?;
        }

        let count = options.words.unwrap_or(usize::MAX);
        let words = if let Some(list) = &options.list {
            let mut seen = HashSet::new();
            let identify = |word| source.vocabulary.find(word, self.matching).ok_or(word);
            list.iter().filter(|word| seen.insert(identify(word))).take(count).cloned().collect()
        } else {
            if count < source.vocabulary.len() {
                warn_if_alphabetical(&source.vocabulary, from.name(), "--words", progress);
            }
            let seeded = self.seeded_rows(from);
            let rest = (0..).zip(source.vocabulary.iter()).filter(|(row, _)| !seeded.contains(row));
            rest.take(count).map(|(_, word)| word.to_owned()).collect()
        };
        let (targets, back) = (target.vocabulary, HashMap::new());
        Ok(Induction { run: self, options, from, words, targets, judge, back })
    }

    /// Bootstrapped pairs do not count: they are guesses, and the user has no file of them.
    fn seeded_rows(&self, from: Side) -> HashSet<u32> {
        let pairs = self.seeds.iter().flat_map(|seeds| seeds.given());
        pairs.map(|&(source, target)| [source, target][from as usize]).collect()
    }
}

impl Induction<'_> {
    /// Hands over each pair as soon as it is certain to be kept. The result holds none of them.
    pub fn stream(
        mut self,
        keep: &mut dyn FnMut(Pair) -> Result<()>,
        progress: &dyn Progress,
    ) -> Result<Induced> {
        let mut summary = Induced { words: self.words.len(), ..Induced::default() };
        let InduceOptions { one_to_one, precision, .. } = *self.options;
        let (mut waiting, mut confidence, mut rare) = (Vec::new(), 0.0, 0);
        let confident = self.judge.as_ref().filter(|judge| judge.gives_confidence);
        let calibration = confident.map(|judge| judge.calibration.clone());
        let common = calibration.as_ref().map(|c| c.rarest_row.saturating_mul(MUCH_RARER));

        let task = Task::start(progress, "inducing", self.words.len() as u64);
        let size = batch_size(self.options.k.min(self.targets.len()));
        for start in (0..self.words.len()).step_by(size) {
            let end = self.words.len().min(start + size);
            waiting.extend(self.batch(start..end, &mut summary.unknown, &Muted(progress))?);
            task.advance((end - start) as u64)?;
            // These two filters compare all pairs with one another.
            if (one_to_one || precision.is_some()) && end < self.words.len() {
                continue;
            }
            if one_to_one {
                filters::one_to_one(&mut waiting);
            }
            if let Some(precision) = precision {
                filters::most_confident(&mut waiting, precision);
            }
            for Found { word, row, rank, candidate } in waiting.drain(..) {
                summary.kept += 1;
                confidence += f64::from(candidate.confidence.unwrap_or(0.0));
                rare += usize::from(common.is_some_and(|last| row.is_none_or(|row| row > last)));
                keep(Pair::new(&self.words[word], rank, &candidate, &self.targets))?;
            }
        }
        drop(task);

        if let Some(first) = summary.unknown.first() {
            let (count, first) = (summary.unknown.len(), quoted(first));
            progress.warn(&format!("listed words that have no vector: {count} (such as {first})"));
        }
        if let Some(calibration) = calibration {
            summary.estimated_precision =
                (summary.kept > 0).then(|| confidence / summary.kept as f64);
            summary.basis = Some(calibration.describe());
            if rare > 0 {
                progress.warn(&format!(
                    "{rare} of {} pairs are for words much rarer than those that confidence was \
                     calibrated on (nearly all among the first {}); check a sample of them",
                    summary.kept,
                    calibration.rarest_row + 1
                ));
            }
        }
        Ok(summary)
    }

    /// The pairs of these words that pass the filters which look at one pair at a time.
    fn batch(
        &mut self,
        range: std::ops::Range<usize>,
        unknown: &mut Vec<String>,
        progress: &dyn Progress,
    ) -> Result<Vec<Found>> {
        let InduceOptions { k, threshold, mutual, .. } = *self.options;
        let words: Vec<&str> = self.words[range.clone()].iter().map(String::as_str).collect();
        let ranked = self.run.rank(self.from, &words, k, self.judge.clone(), progress)?;
        let mut pairs = Vec::new();
        for (word, ranked) in range.zip(ranked) {
            let Some(ranked) = ranked else {
                unknown.push(self.words[word].clone());
                continue;
            };
            let pair = |(rank, &candidate)| Found { word, row: ranked.row, rank, candidate };
            pairs.extend(above(&ranked, threshold).map(pair));
        }
        if mutual {
            let judge = self.run.judge_for(self.from.other(), false, progress)?;
            let reverse = self.run.translator(self.from.other(), judge, progress)?;
            filters::mutual(&mut pairs, reverse, k, &mut self.back, progress)?;
        }
        Ok(pairs)
    }
}

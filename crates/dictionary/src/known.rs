//! The one rule for truth: a pair is known only if a person gave or accepted it.

use std::path::Path;

use hashbrown::HashMap;
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_io::output::holds_guesses;

use crate::table::aligners;
use crate::{Dictionary, TableOptions};

/// A translation is improbable if its word has another that scores this many times as much.
const FAR_BETTER: f32 = 5.0;
/// Fewer rows may look like an aligner's by chance.
const LEAST_ROWS: usize = 30;

impl Dictionary {
    /// Reads pairs to learn from or to test on. A program's guesses are left out.
    pub fn read_known(
        path: &Path,
        options: &TableOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let refuse = |message: &str| Err(Error::in_file(path, message));
        if holds_guesses(path) {
            return refuse(
                "lexmap wrote induced pairs to this file, and its format cannot show which of them a \
                 person has checked; have them judged with `lexmap review`, or copy the pairs that you \
                 have checked to a file of another name",
            );
        }
        let mut dictionary = Self::read(path, options, progress)?;
        if dictionary.is_aligners() {
            return refuse(
                "this is an aligner's table, in which most rows are improbable translations; give it as \
                 `rerank.evidence: [{ pairs: FILE }]`, or keep only the pairs that are right",
            );
        }
        let (guesses, mut repairs) = (std::mem::take(&mut dictionary.guesses), Repairs::default());
        for (source, target) in dictionary.pairs.extract_if(.., |pair| guesses.contains(&*pair)) {
            repairs.note("unreviewed pairs, left out", || quoted(&format!("{source} {target}")));
        }
        if dictionary.pairs.is_empty() {
            return refuse(
                "all its pairs are unreviewed guesses: they have the `origin` induced, a `confidence` \
                 or an empty `verdict`. Have them judged with `lexmap review`, write yes under `verdict` \
                 for those that you have checked, or give the file as `rerank.evidence`",
            );
        }
        let left_out = Origin { repairs: repairs.into_list(), ..Origin::default() };
        left_out.warn(path, progress);
        dictionary.origin.repairs.extend(left_out.repairs);
        Ok(Self { scores: Vec::new(), is_ranked: false, ..dictionary })
    }

    pub(crate) fn is_aligners(&self) -> bool {
        aligners::NAMES.iter().any(|name| self.origin.format.starts_with(name))
            || (self.guesses.is_empty() && self.is_mostly_improbable())
    }

    fn is_mostly_improbable(&self) -> bool {
        // Scores below zero are logarithms, unless they are whole, and so stand for ranks.
        let are_logarithms = self.scores.iter().all(|&score| score <= 0.0);
        if are_logarithms && self.scores.iter().all(|score| score.fract() == 0.0) {
            return false;
        }
        let weight = |score: f32| if are_logarithms { score.exp() } else { score };
        let rows =
            || self.pairs.iter().zip(&self.scores).map(|(pair, &score)| (&pair.0, weight(score)));
        let mut best = HashMap::<&String, f32>::new();
        for (word, weight) in rows() {
            best.entry(word).and_modify(|best| *best = best.max(weight)).or_insert(weight);
        }
        let improbable = rows().filter(|(word, weight)| FAR_BETTER * weight < best[word]).count();
        self.scores.len() >= LEAST_ROWS && 2 * improbable > self.scores.len()
    }
}

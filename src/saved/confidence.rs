//! The judge that gives confidence: the model's own, or one calibrated when first needed.

use std::sync::Arc;

use super::rank::Direction;
use super::{Run, Side, cache};
use crate::error::{Error, Result};
use crate::lexicon::{Judge, calibrate};
use crate::progress::Progress;
use crate::store::Store;

/// A judge, or why there can be none.
pub(super) type MaybeJudge = Result<Arc<Judge>, String>;

impl Run {
    /// The model's own judge for this direction.
    pub(super) fn trained_judge(&self, from: Side) -> Option<Arc<Judge>> {
        self.directions[from as usize].trained.clone()
    }

    /// The judge that is needed to rank as the run did, whether or not confidence is wanted.
    pub(super) fn ranking_judge(&self, from: Side) -> Option<Arc<Judge>> {
        self.trained_judge(from).filter(|_| self.recipe.reranks())
    }

    /// A judge, calibrated now if the model has none. If there can be none, warns once.
    pub(super) fn judge_if_possible(
        &mut self,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Judge>>> {
        let judge = self.judge(from, progress)?;
        if let Err(reason) = &judge
            && !std::mem::replace(&mut self.directions[from as usize].warned, true)
        {
            progress.warn(&format!("confidence is left empty: {reason}"));
        }
        Ok(judge.ok())
    }

    /// A judge, calibrated now if the model has none, or the reason why there can be none.
    pub(super) fn judge(&mut self, from: Side, progress: &dyn Progress) -> Result<MaybeJudge> {
        if let Some(known) = self.known_judge(from, progress)? {
            return Ok(known);
        }
        let late = match self.calibrate(from, progress) {
            Ok(judge) => Ok(Arc::new(judge)),
            Err(Error::Invalid(reason) | Error::Numerical(reason)) => Err(reason),
            Err(error) => return Err(error),
        };
        Ok(self.directions[from as usize].late.insert(late).clone())
    }

    /// Whether asking for confidence will start a calibration, which is worth a word of warning.
    pub(crate) fn must_calibrate(
        &mut self,
        reverse: bool,
        progress: &dyn Progress,
    ) -> Result<bool> {
        Ok(self.known_judge(Side::translating(reverse), progress)?.is_none())
    }

    fn known_judge(&mut self, from: Side, progress: &dyn Progress) -> Result<Option<MaybeJudge>> {
        if self.seeds.is_none() {
            return Ok(Some(Err("seed pairs join these languages only to their pivot".into())));
        }
        // The key depends on which vectors turn out to be in use.
        self.mapped(from, progress)?;
        let Direction { trained, late, .. } = &self.directions[from as usize];
        if let Some(known) = trained.clone().map(Ok).or_else(|| late.clone()) {
            return Ok(Some(known));
        }
        let cached = self.cache.store(&self.judge_key(from));
        let judge = cached.and_then(|store| Judge::load(&store, "judge").ok());
        self.directions[from as usize].late = judge.map(|judge| Ok(Arc::new(judge)));
        Ok(self.directions[from as usize].late.clone())
    }

    fn judge_key(&self, from: Side) -> String {
        cache::key(&("judge", &self.checksum, self.identities(from)))
    }

    fn calibrate(&mut self, from: Side, progress: &dyn Progress) -> Result<Judge> {
        let seeds = self.seeds.clone().unwrap_or_default();
        let seeds = if from == Side::Source { seeds } else { seeds.reversed() };
        let mut space =
            |side: Side| self.languages[side as usize].space(side, &self.cache, progress);
        let (source, target) = (space(from)?, space(from.other())?);
        let judge = calibrate(&self.recipe, &source, &target, &seeds, progress)?;
        let mut store = Store::default();
        judge.save(&mut store, "judge");
        self.cache.put_store(&self.judge_key(from), &store, progress);
        Ok(judge)
    }
}

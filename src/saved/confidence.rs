//! The judge that gives confidence: the model's own, or one calibrated when first needed.

use std::sync::Arc;

use super::rank::Direction;
use super::{Run, Side, cache};
use crate::error::{Error, Result};
use crate::lexicon::{Judge, built_in_judge, calibrate};
use crate::progress::{Muted, Progress};
use crate::store::Store;

/// A judge, or why there can be none.
pub(super) type MaybeJudge = Result<Arc<Judge>, String>;

impl Run {
    /// The judge to translate with. A run that re-ranks always gets one, so that every direction is
    /// ranked as well as the one that it was trained in.
    pub(super) fn judge_for(
        &mut self,
        from: Side,
        confidence: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Judge>>> {
        let judge = match (confidence, self.recipe.reranks()) {
            (true, _) => self.judge_if_possible(from, progress)?,
            (false, true) => self.judge(from, progress)?.ok(),
            (false, false) => None,
        };
        if judge.is_some() || !self.recipe.reranks() {
            return Ok(judge);
        }
        if self.directions[from as usize].built_in.is_none() {
            let spaces = self.mapped(from, progress)?;
            let judge = built_in_judge(&self.recipe, spaces.each_ref(), &Muted(progress))?;
            self.directions[from as usize].built_in = Some(Arc::new(judge));
        }
        Ok(self.directions[from as usize].built_in.clone())
    }

    /// A judge, calibrated now if the model has none. If there can be none, warns once.
    fn judge_if_possible(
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

    /// Whether translating will start a calibration, which is worth a word of warning.
    pub(crate) fn must_calibrate(
        &mut self,
        reverse: bool,
        confidence: bool,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let needed = confidence || self.recipe.reranks();
        Ok(needed && self.known_judge(Side::translating(reverse), progress)?.is_none())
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
        let reversed = (from == Side::Target) != self.swapped;
        let judge = calibrate(&self.recipe, [&source, &target], &seeds, reversed, progress)?;
        let mut store = Store::default();
        judge.save(&mut store, "judge");
        self.cache.put_store(&self.judge_key(from), &store, progress);
        Ok(judge)
    }
}

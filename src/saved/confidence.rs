//! The re-ranker that gives confidence: the model's own, or one calibrated when first needed.

use std::sync::Arc;

use super::direction::{Direction, MaybeReranker};
use super::{Run, cache};
use crate::error::{Error, Result};
use crate::io::store::Store;
use crate::lexicon::{Spaces, calibrate, unseeded_reranker};
use crate::model::{load_reranker, save_reranker};
use crate::progress::{Muted, Progress};
use crate::rerank::{Evidence, Reranker};
use crate::space::Side;

impl Run {
    /// The re-ranker to translate with. A run that re-ranks always gets one, so that every direction is
    /// ranked as well as the one that it was trained in.
    pub(super) fn reranker_for(
        &mut self,
        from: Side,
        confidence: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Reranker>>> {
        let reranker = match (confidence, self.recipe.reranks()) {
            (true, _) => self.reranker_if_possible(from, progress)?,
            (false, true) => self.reranker(from, progress)?.ok(),
            (false, false) => None,
        };
        if reranker.is_some() || !self.recipe.reranks() {
            return Ok(reranker);
        }
        if self.directions[from as usize].built_in.is_none() {
            let spaces = self.mapped(from, progress)?;
            let reranker = unseeded_reranker(&self.recipe, spaces.each_ref(), &Muted(progress))?;
            self.directions[from as usize].built_in = Some(Arc::new(reranker));
        }
        Ok(self.directions[from as usize].built_in.clone())
    }

    /// A re-ranker, calibrated now if the model has none. If there can be none, warns once.
    fn reranker_if_possible(
        &mut self,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Reranker>>> {
        let reranker = self.reranker(from, progress)?;
        if let Err(reason) = &reranker
            && !std::mem::replace(&mut self.directions[from as usize].warned, true)
        {
            progress.warn(&format!("confidence is left empty: {reason}"));
        }
        Ok(reranker.ok())
    }

    /// A re-ranker, calibrated now if the model has none, or the reason why there can be none.
    pub(super) fn reranker(
        &mut self,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<MaybeReranker> {
        if let Some(known) = self.known_reranker(from, progress)? {
            return Ok(known);
        }
        let late = match self.calibrate(from, progress) {
            Ok(reranker) => Ok(Arc::new(reranker)),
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
        Ok(needed && self.known_reranker(Side::translating(reverse), progress)?.is_none())
    }

    fn known_reranker(
        &mut self,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<Option<MaybeReranker>> {
        if self.seeds.is_none() {
            return Ok(Some(Err("seed pairs join these languages only to their pivot".into())));
        }
        // The key depends on which vectors turn out to be in use.
        self.mapped(from, progress)?;
        let Direction { trained, late, .. } = &self.directions[from as usize];
        if let Some(known) = trained.clone().map(Ok).or_else(|| late.clone()) {
            return Ok(Some(known));
        }
        let cached = self.cache.store(&self.reranker_key(from));
        let reranker = cached.and_then(|store| load_reranker(&store).ok()?);
        self.directions[from as usize].late = reranker.map(|reranker| Ok(Arc::new(reranker)));
        Ok(self.directions[from as usize].late.clone())
    }

    fn reranker_key(&self, from: Side) -> String {
        cache::key(&("reranker", &self.checksum, self.identities(from)))
    }

    fn calibrate(&mut self, from: Side, progress: &dyn Progress) -> Result<Reranker> {
        let seeds = self.seeds.clone().unwrap_or_default();
        let seeds = if from == Side::Source { seeds } else { seeds.reversed() };
        let mut space =
            |side: Side| self.languages[side as usize].space(side, &self.cache, progress);
        let (source, target) = (space(from)?, space(from.other())?);
        let reversed = (from == Side::Target) != self.swapped;
        let trained = &self.directions[from.other() as usize].trained;
        let evidence = trained.iter().flat_map(|reranker| &reranker.features.evidence);
        let evidence: Vec<Evidence> = evidence.map(Evidence::reversed).collect();
        let spaces = Spaces { reversed, ..Spaces::new([&source, &target], &evidence) };
        let reranker = calibrate(&self.recipe, spaces, &seeds, progress)?;
        let mut store = Store::default();
        save_reranker(&reranker, &mut store);
        self.cache.put_store(&self.reranker_key(from), &store, progress);
        Ok(reranker)
    }
}

//! The re-ranker that gives confidence: the model's own, or one calibrated when first needed.

use std::sync::Arc;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Muted, Progress};
use lexmap_core::store::Store;
use lexmap_learn::rerank::{Evidence, Reranker};
use lexmap_learn::space::Side;
use lexmap_learn::training::{Recipe, Seeds, Spaces, calibrate, unseeded_reranker};

use crate::cache;
use crate::languages::Languages;
use lexmap_model::{load_reranker, save_reranker};

/// A re-ranker, or why there can be none.
pub(crate) type MaybeReranker = Result<Arc<Reranker>, String>;

/// A run's re-ranker for each direction, and what is needed to make one that it lacks.
pub(crate) struct Rerankers {
    pub recipe: Recipe,
    /// `None` between two languages that meet only through their pivot.
    pub seeds: Option<Seeds>,
    /// Identifies the model in the cache.
    pub checksum: String,
    /// The map was fitted from the target side to the source side.
    swapped: bool,
    /// The model's own, by the side that is translated from.
    trained: [Option<Arc<Reranker>>; 2],
    late: [Late; 2],
}

/// What has been made for one direction since the run was opened.
#[derive(Default)]
struct Late {
    calibrated: Option<MaybeReranker>,
    /// One that only reorders, for when none can be calibrated.
    unseeded: Option<Arc<Reranker>>,
    /// The user has been told that there can be no confidence.
    warned: bool,
}

impl Rerankers {
    pub fn new(
        recipe: Recipe,
        seeds: Seeds,
        trained: Option<Arc<Reranker>>,
        checksum: String,
    ) -> Self {
        let seeds = Some(seeds);
        Self {
            recipe,
            seeds,
            checksum,
            swapped: false,
            trained: [trained, None],
            late: Default::default(),
        }
    }

    /// Follows the run's sides in changing places.
    pub fn swap(&mut self) {
        self.swapped = true;
        self.seeds = self.seeds.as_ref().map(Seeds::reversed);
        self.trained.reverse();
        self.late.reverse();
    }

    /// Follows the run's target in giving way to a language that no seeds join to the source.
    pub fn drop_seeds(&mut self) {
        self.seeds = None;
        self.trained = [None, None];
    }

    /// Drops whatever was made from the vectors.
    pub fn forget(&mut self) {
        self.late = Default::default();
    }

    pub fn is_trained(&self, from: Side) -> bool {
        self.trained[from as usize].is_some()
    }

    /// The re-ranker to translate with. A run that re-ranks always gets one, so that every direction
    /// is ranked as well as the one that it was trained in.
    pub fn for_translating(
        &mut self,
        languages: &mut Languages,
        from: Side,
        confidence: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Arc<Reranker>>> {
        if !confidence && !self.recipe.reranks() {
            return Ok(None);
        }
        let reason = match self.calibrated(languages, from, progress)? {
            Ok(reranker) => return Ok(Some(reranker)),
            Err(reason) => reason,
        };
        let late = &mut self.late[from as usize];
        if confidence && !late.warned {
            late.warned = true;
            progress.warn(&format!("confidence is left empty: {reason}"));
        }
        if self.recipe.reranks() && late.unseeded.is_none() {
            let spaces = languages.mapped(from, progress)?;
            let reranker = unseeded_reranker(&self.recipe, spaces.each_ref(), &Muted(progress))?;
            late.unseeded = Some(Arc::new(reranker));
        }
        Ok(late.unseeded.clone())
    }

    /// A re-ranker, calibrated now if the model has none, or the reason why there can be none.
    pub fn calibrated(
        &mut self,
        languages: &mut Languages,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<MaybeReranker> {
        if let Some(known) = self.at_hand(languages, from, progress)? {
            return Ok(known);
        }
        let calibrated = match self.calibrate(languages, from, progress) {
            Ok(reranker) => Ok(Arc::new(reranker)),
            Err(Error::Invalid(reason) | Error::Numerical(reason)) => Err(reason),
            Err(error) => return Err(error),
        };
        Ok(self.late[from as usize].calibrated.insert(calibrated).clone())
    }

    /// The answer of [`Self::calibrated`], if it takes no calibration.
    pub fn at_hand(
        &mut self,
        languages: &mut Languages,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<Option<MaybeReranker>> {
        if self.seeds.is_none() {
            return Ok(Some(Err("seed pairs join these languages only to their pivot".into())));
        }
        // The key depends on which vectors turn out to be in use.
        languages.mapped(from, progress)?;
        if let Some(trained) = &self.trained[from as usize] {
            return Ok(Some(Ok(trained.clone())));
        }
        if self.late[from as usize].calibrated.is_none() {
            let cached = languages.cache.store(&self.key(languages, from));
            let reranker = cached.and_then(|store| load_reranker(&store).ok()?);
            self.late[from as usize].calibrated = reranker.map(|reranker| Ok(Arc::new(reranker)));
        }
        Ok(self.late[from as usize].calibrated.clone())
    }

    fn key(&self, languages: &Languages, from: Side) -> String {
        cache::key(&("reranker", &self.checksum, languages.identities(from)))
    }

    fn calibrate(
        &self,
        languages: &mut Languages,
        from: Side,
        progress: &dyn Progress,
    ) -> Result<Reranker> {
        let seeds = self.seeds.clone().unwrap_or_default();
        let seeds = if from == Side::Source { seeds } else { seeds.reversed() };
        let source = languages.space(from, progress)?;
        let target = languages.space(from.other(), progress)?;
        let reversed = (from == Side::Target) != self.swapped;
        let trained = &self.trained[from.other() as usize];
        let evidence = trained.iter().flat_map(|reranker| &reranker.features.evidence);
        let evidence: Vec<Evidence> = evidence.map(Evidence::reversed).collect();
        let spaces = Spaces { reversed, ..Spaces::new([&source, &target], &evidence) };
        let reranker = calibrate(&self.recipe, spaces, &seeds, progress)?;
        let mut store = Store::default();
        save_reranker(&reranker, &mut store);
        languages.cache.put_store(&self.key(languages, from), &store, progress);
        Ok(reranker)
    }
}

//! Chooses settings on a dev set or by cross-validation. The test pairs never come here.

use std::sync::Arc;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_dictionary::Resolved;
use lexmap_evaluation::{Trial, Tuning};
use lexmap_learn::rerank::Evidence;
use lexmap_learn::space::Space;
use lexmap_learn::training::{self, HeldOut, Items, Recipe, Seeds, Spaces, Translator, Word};
use lexmap_mapping::{RowPair, Trainer};
use lexmap_search::Retrieval;
use lexmap_vectors::Embeddings;

use super::corpus::AlignedCorpus;
use super::mapped::fit_scores;
use super::spaces::Prepared;
use crate::config::{Plan, Tune, TuneMetric};

const DEFAULT_FOLDS: usize = 5;

pub(super) struct Search<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Tune,
    pub seeds: &'a Seeds,
    pub corpus: Option<&'a AlignedCorpus>,
    pub evidence: &'a [Evidence],
    pub dev: Option<&'a Resolved>,
}

pub(super) fn varies_normalization(plan: &Plan) -> Result<bool> {
    let trials = plan.tune.as_ref().map(|tune| tune.trials(plan.seed)).transpose()?;
    Ok(trials.iter().flatten().flat_map(|trial| trial.keys()).any(|key| key.contains("normalize")))
}

fn normalized_alike(a: &Plan, b: &Plan) -> bool {
    a.steps(&a.source) == b.steps(&b.source) && a.steps(&a.target) == b.steps(&b.target)
}

impl Search<'_> {
    /// Leaves `sides` normalised as the winner asks. `raw` is needed if trials differ in that.
    pub fn run(
        &self,
        sides: &mut [Prepared; 2],
        raw: Option<[Option<Embeddings>; 2]>,
        progress: &dyn Progress,
    ) -> Result<Tuning> {
        let (scored_on, folds) = self.folds()?;
        let mut trials: Vec<Trial> = Vec::new();
        let mut plans: Vec<Plan> = Vec::new();
        for settings in self.settings.trials(self.plan.seed)? {
            let plan = self.plan.with(&settings)?;
            ensure!(
                plan.evidence().is_empty() || plan.evidence() == self.plan.evidence(),
                "`rerank.evidence` cannot be tuned; list every source in it, since held-out seeds \
                 weigh each, or put it under `sweep:`"
            );
            if !plans.contains(&plan) {
                plans.push(plan);
                trials.push(Trial { settings, score: Some(0.0), error: None });
            }
        }
        let words: usize = folds.iter().map(Vec::len).sum();
        let task = Task::start(progress, "tuning", (plans.len() * folds.len()) as u64);
        let mut current = self.plan;
        let mut renormalize = |sides: &mut [Prepared; 2], plan| -> Result<()> {
            if let Some(raw) = raw.as_ref().filter(|_| !normalized_alike(current, plan)) {
                (*sides, current) =
                    (super::corpus::prepare(raw.clone(), self.corpus, plan)?.0, plan);
            }
            Ok(())
        };

        // Trials on the same vectors go together, so that they share their decompositions.
        let mut waiting: Vec<usize> = (0..plans.len()).collect();
        while let Some(&first) = waiting.first() {
            let leader = &plans[first];
            let alike = |&index: &usize| {
                normalized_alike(leader, &plans[index])
                    && leader.keep_target == plans[index].keep_target
            };
            let group: Vec<usize>;
            (group, waiting) = waiting.into_iter().partition(alike);
            renormalize(sides, leader)?;
            for held in &folds {
                let rest = self.seeds.without(held);
                let spaces = sides.each_ref().map(|side| &side.space);
                let trainer =
                    Trainer::new(leader.recipe().problem(spaces[0], spaces[1]), &rest.pairs);
                let mut fold = Fold { spaces, rest: &rest, held, trainer, unmoved: None };
                for &index in &group {
                    let trial = &mut trials[index];
                    let Some(sum) = trial.score else { continue };
                    let evidence = plans[index].in_use(self.evidence);
                    match fold.score(
                        &plans[index].recipe(),
                        evidence,
                        self.settings.metric,
                        &Muted(progress),
                    ) {
                        Ok(score) => {
                            trial.score = Some(sum + score * held.len() as f64 / words as f64)
                        }
                        Err(Error::Interrupted) => return Err(Error::Interrupted),
                        Err(error) => (trial.score, trial.error) = (None, Some(error.to_string())),
                    }
                    task.advance(1)?;
                }
            }
        }

        let scored =
            trials.iter().enumerate().filter_map(|(index, trial)| Some((index, trial.score?)));
        let Some((winner, _)) = scored.min_by(|a, b| b.1.total_cmp(&a.1)) else {
            let reason = trials.iter().find_map(|trial| trial.error.clone()).unwrap_or_default();
            return Err(Error::invalid(format!("every tuning trial failed; the first: {reason}")));
        };
        let failed = trials.iter().filter(|trial| trial.error.is_some()).count();
        if failed > 0 {
            progress.warn(&format!(
                "{failed} of {} tuning trials failed; results.json says why",
                trials.len()
            ));
        }
        renormalize(sides, &plans[winner])?;
        let (metric, best) = (self.settings.metric.to_string(), trials[winner].settings.clone());
        Ok(Tuning { metric, scored_on, words, best, trials })
    }

    fn folds(&self) -> Result<(String, Vec<Vec<Word>>)> {
        if let (Some(dev), None) = (self.dev, self.settings.folds) {
            let answerable = dev.entries.iter().filter(|entry| !entry.targets.is_empty());
            let word = |entry: &lexmap_dictionary::ResolvedWord| {
                Some(Word { row: entry.source?, answers: entry.targets.clone() })
            };
            let words: Vec<Word> = answerable.filter_map(word).collect();
            ensure!(!words.is_empty(), "no dev pair has vectors; give others, or set `tune.folds`");
            return Ok(("dev".into(), vec![words]));
        }
        let count = self.settings.folds.unwrap_or(DEFAULT_FOLDS);
        ensure!(
            self.seeds.bootstrap.is_none() || self.seeds.words().len() >= count,
            "a bootstrap's guesses cannot score tuning; give `dictionary.dev`"
        );
        ensure!(
            self.seeds.words().len() >= count,
            "there are fewer training words than {count} folds; lower `tune.folds`"
        );
        Ok((format!("{count}-fold cross-validation"), self.seeds.folds(count, self.plan.seed)))
    }
}

/// One set of held-out words, and the work that trials on it can share.
struct Fold<'a> {
    spaces: [&'a Space; 2],
    rest: &'a Seeds,
    held: &'a [Word],
    trainer: Trainer<'a>,
    /// The search over the target space as it is, for the methods that leave it so.
    unmoved: Option<(Retrieval, Translator)>,
}

impl Fold<'_> {
    fn pairs(&self) -> Vec<RowPair> {
        self.held.iter().flat_map(|word| word.answers.iter().map(|&row| (word.row, row))).collect()
    }

    fn score(
        &mut self,
        recipe: &Recipe,
        evidence: &[Evidence],
        metric: TuneMetric,
        progress: &dyn Progress,
    ) -> Result<f64> {
        let single_fit = !recipe.is_auto()
            && !recipe.reranks()
            && recipe.self_learning().is_none()
            && self.rest.bootstrap.is_none();
        let (recipe, map, reranker) = if single_fit {
            (recipe.clone(), self.trainer.fit(&recipe.mapping, progress)?.map, None)
        } else {
            let learned = training::learn(
                recipe,
                false,
                Spaces::new(self.spaces, evidence),
                self.rest,
                progress,
            )?;
            (learned.recipe, learned.fit.map, learned.reranker)
        };
        let (k, worth): (usize, fn(usize) -> f64) = match metric {
            TuneMetric::Precision(k) => (k, |_| 1.0),
            TuneMetric::Mrr(k) => (k, |place| 1.0 / (place + 1) as f64),
            TuneMetric::Overlap(k) => {
                let items = Items::new(
                    recipe.problem(self.spaces[0], self.spaces[1]),
                    &self.pairs(),
                    k,
                    progress,
                )?;
                return items.overlap(&map, k, progress)?.ok_or_else(|| {
                    Error::invalid("overlap needs several pairs in each fold; lower `tune.folds`")
                });
            }
            TuneMetric::R2 => {
                let r2 = fit_scores(&map, self.spaces, &self.pairs())?.r2;
                return r2.ok_or_else(|| {
                    Error::invalid("r² needs several pairs in each fold; lower `tune.folds`")
                });
            }
        };
        let retrieval = recipe.retrieval();
        let reusable = !retrieval.needs_sources() && reranker.is_none() && map.target.is_identity();
        let mut translator = match self.unmoved.take_if(|known| reusable && known.0 == retrieval) {
            Some((_, translator)) => translator,
            None => {
                let (spaces, projections) =
                    (self.spaces.map(Space::clone), [&map.source, &map.target]);
                Translator::mapping(retrieval, spaces, projections, reranker.map(Arc::new))?
            }
        };
        let held = HeldOut::new(self.held, self.spaces[0], &map)?;
        let places = held.places(&mut translator, k, progress)?;
        self.unmoved = reusable.then_some((retrieval, translator));
        let worths = places.into_iter().flatten().map(worth);
        Ok(worths.fold(0.0, |sum, worth| sum + worth) / self.held.len() as f64)
    }
}

//! One experiment: read, choose, learn, test.

use std::collections::BTreeMap;
use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::{Progress, WarnOnce};
use lexmap_dictionary::Resolved;
use lexmap_evaluation::{Picture, ResultsFile, Training, WordOutcome};
use lexmap_learn::space::Transform;
use lexmap_learn::training::{self, Learned, Rerank, Spaces, Word};
use lexmap_mapping::Projection;
use lexmap_model::{Model, ModelSide, VectorFile};
use ndarray::Array2;

use super::clock::Clock;
use super::corpus::AlignedCorpus;
use super::inputs::Inputs;
use super::pairs::Unusable;
use super::spaces::Prepared;
use super::training_data::{Lemmas, TrainingData};
use super::{Loader, folder, held_out, mapped, shared, signature, tune};
use crate::config::{Plan, Recorded, SpacePlan};

/// The r² of shared items is measured on at most this many of the training pairs.
const MOST_FIT_PAIRS: usize = 10_000;
/// Nobody typed the pairs of shared items, so a model need not keep many millions of them.
const MOST_KEPT_ITEMS: usize = 500_000;

/// Everything that a run produces.
pub(crate) struct Outcome {
    /// The plan as given, with what it was run on recorded.
    pub plan: Plan,
    pub record: ResultsFile,
    pub model: Model,
    /// The test words.
    pub words: Vec<WordOutcome>,
    pub unusable: Vec<Unusable>,
    pub picture: Option<Picture>,
    /// Seconds by stage.
    pub timings: BTreeMap<&'static str, f64>,
    pub exports: Vec<(&'static str, Array2<f64>)>,
}

/// Runs a plan and saves it to its `output`, which is checked first.
pub(crate) fn run_plan(
    plan: &Plan,
    loader: &mut Loader,
    progress: &dyn Progress,
) -> Result<Outcome> {
    plan.saving.check_owner()?;
    let check = |output| folder::check(output, &plan.files(), plan.saving.force);
    plan.output.as_deref().map(check).transpose()?;
    let outcome = execute(&plan.oriented(), loader, progress);
    let mut outcome = outcome.map_err(|error| plan.with_key(error))?;
    outcome.plan = Plan { recorded: outcome.plan.recorded, ..plan.clone() };
    plan.output.as_deref().map(|folder| outcome.save(folder)).transpose()?;
    Ok(outcome)
}

fn execute(given: &Plan, loader: &mut Loader, progress: &dyn Progress) -> Result<Outcome> {
    let (mut clock, notes) = (Clock::start(), WarnOnce::new(progress));
    let inputs = Inputs::read(given, loader, progress)?;
    clock.lap("read");

    // A copy of the raw vectors is kept only if tuning may normalise them another way.
    let retuned = tune::varies_normalization(given)?.then(|| inputs.vectors.clone());
    let mut data = TrainingData::new(given, inputs, &notes, progress)?;
    let recorded = Recorded::of(&data.origins);
    given.recorded.iter().for_each(|earlier| earlier.warn_of_changes(&recorded, progress));
    clock.lap("normalize");

    let (mut plan, mut tuning) = (given.clone(), None);
    if let Some(settings) = &given.tune {
        let TrainingData { sides, corpus, seeds, evidence, pairs, .. } = &mut data;
        let (corpus, dev) = (corpus.as_ref(), pairs.dev.as_ref());
        let search = tune::Search { plan: given, settings, corpus, seeds, evidence, dev };
        let found = search.run(sides, retuned, &notes)?;
        (plan, tuning) = (given.with(&found.best)?, Some(found));
        clock.lap("tune");
    }
    let learned = learn(&plan, &data, &notes)?;
    clock.lap("fit");

    let mut record = ResultsFile {
        tuning,
        warnings: notes.into_warnings(),
        ..describe(&plan, &data, &learned)?
    };
    let TrainingData { sides, corpus, lemmas, orders, pairs, seeds, glossary, groups, .. } = data;
    let (has_failed, map) = (learned.has_failed(), learned.fit.map);
    let spaces = sides.each_ref().map(|side| &side.space);
    let picture = mapped::picture(&map, spaces, pairs.test.as_ref(), &seeds.pairs)?;
    let ([source_lemmas, target_lemmas], [source_order, target_order]) = (lemmas, orders);
    let [source, target] = named(&plan, corpus.as_ref());
    let mut model = Model {
        source: side(&source, &sides[0], map.source, source_lemmas, source_order),
        target: side(&target, &sides[1], map.target, target_lemmas, target_order),
        sentences: corpus.map(|corpus| corpus.sentences),
        recipe: learned.recipe,
        matching: plan.dictionary.matching,
        seeds,
        glossary,
        reranker: learned.reranker.map(Arc::new),
    };

    let words = held_out::test(&plan, &model, sides, &pairs, &mut record, &mut clock, progress)?;
    if let Some(warning) = held_out::failure(&record).filter(|_| !has_failed) {
        progress.warn(&warning);
        record.data_warnings.push(warning);
    }
    groups.iter().for_each(|groups| groups.score(&mut record, &words, model.matching, progress));
    let trials = record.tuning.iter_mut().flat_map(|tuning| &mut tuning.trials);
    let errors = trials.filter_map(|trial| trial.error.as_mut());
    for text in record.warnings.iter_mut().chain(&mut record.data_warnings).chain(errors) {
        *text = plan.without_folders(text);
    }
    if record.shared {
        model.seeds.pairs.truncate(MOST_KEPT_ITEMS);
    }
    let plan = Plan { recorded: Some(recorded), ..given.clone() };
    Ok(Outcome {
        plan,
        record,
        model,
        words,
        unusable: pairs.unusable(),
        picture,
        timings: clock.timings,
        exports: learned.fit.exports,
    })
}

fn learn(plan: &Plan, data: &TrainingData, progress: &dyn Progress) -> Result<Learned> {
    let TrainingData { sides, pairs, seeds, evidence, .. } = data;
    let evidence = plan.in_use(evidence);
    let spaces = Spaces::new(sides.each_ref().map(|side| &side.space), evidence);
    let (mut recipe, mut choice) = (plan.recipe(), None);
    if plan.dictionary.shared.is_some() && recipe.is_auto() {
        let dev = pairs.dev.as_ref().map(Resolved::rows).unwrap_or_default();
        let problem = recipe.problem(spaces.source, spaces.target);
        let chosen = training::choose_for_items(problem, &seeds.pairs, &dev, progress)?;
        (recipe.mapping, choice) = (chosen.0, Some(chosen.1));
    }
    if recipe.rerank.is_none()
        && shared::pairs_same_ids(seeds.given(), spaces.both().map(|s| &*s.vocabulary))
    {
        // Confidence that is calibrated later must not read the answer either.
        recipe.rerank = Some(Rerank { enabled: false, spelling: false, ..Rerank::default() });
    }
    let learned = training::learn(&recipe, plan.confidence, spaces, seeds, progress)?;
    Ok(Learned { choice: choice.or(learned.choice), ..learned })
}

/// The record of what was read and learned, which has no scores yet.
fn describe(plan: &Plan, data: &TrainingData, learned: &Learned) -> Result<ResultsFile> {
    let TrainingData { sides, pairs, seeds, starts, origins, .. } = data;
    let (shared, count) = (plan.dictionary.shared.is_some(), seeds.pairs.len());
    let sample = &seeds.pairs[..if shared { count.min(MOST_FIT_PAIRS) } else { count }];
    let fit =
        mapped::fit_scores(&learned.fit.map, sides.each_ref().map(|side| &side.space), sample)?;
    Ok(ResultsFile {
        format: ResultsFile::FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        signature: signature::of_run(
            plan,
            &learned.recipe,
            sides.each_ref(),
            seeds,
            pairs,
            origins,
        ),
        inputs: origins.clone(),
        source: sides[0].summary.clone(),
        target: sides[1].summary.clone(),
        corpus: data.corpus.as_ref().map(|corpus| corpus.summary.clone()),
        pairs: pairs.counts(),
        shared,
        recipe: Some(learned.recipe.clone()),
        auto: learned.choice.clone(),
        bootstrap: starts.clone(),
        self_learning: learned.log.clone(),
        fit: learned.fit.diagnostics.clone(),
        calibration: learned.reranker.as_ref().map(|reranker| reranker.calibration.clone()),
        train: (count > 0).then(|| Training {
            words: Word::all_of(&seeds.pairs).len(),
            pairs: count,
            fit,
        }),
        data_warnings: pairs.warnings(),
        ..ResultsFile::default()
    })
}

/// A side that has neither a name nor a file is called as its text calls it.
fn named(plan: &Plan, corpus: Option<&AlignedCorpus>) -> [SpacePlan; 2] {
    let names = corpus
        .and_then(|corpus| corpus.names.clone())
        .unwrap_or(["source", "target"].map(String::from));
    let mut sides = [plan.source.clone(), plan.target.clone()];
    for (side, name) in sides.iter_mut().zip(names).filter(|(side, _)| !side.has_file()) {
        side.name.get_or_insert(name);
    }
    sides
}

fn side(
    plan: &SpacePlan,
    prepared: &Prepared,
    projection: Projection,
    lemmas: Lemmas,
    order: Vec<u32>,
) -> ModelSide {
    let (words, words_hash, probes) = prepared.file.clone();
    ModelSide {
        file: VectorFile::new(plan.path.clone(), plan.name.clone(), plan.read_options()),
        relative_path: None,
        lemmas: lemmas.of_rows,
        lexemes: lemmas.lexemes,
        tables_as_plain_text: false,
        order,
        hash: prepared.origin.hash.clone(),
        words,
        words_hash,
        dimension: prepared.summary.dimension,
        transform: Transform {
            dimension: prepared.summary.dimension,
            normalizer: prepared.normalizer.clone(),
            projection,
        },
        probes,
        text: prepared.text.clone(),
    }
}

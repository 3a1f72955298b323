//! One experiment: read, choose, learn, test.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ndarray::Array2;

use super::pairs::{Dictionaries, Unusable};
use super::signature;
use super::spaces::Prepared;
use super::{Loader, Model, Side, folder, mapped, score, tune};
use crate::config::{Plan, Recorded, SpacePlan};
use crate::error::Result;
use crate::evaluation::{Picture, Record, Scores, Training, WordOutcome};
use crate::lexicon::{self, Shared, Space, Translator};
use crate::mapping::Projection;
use crate::progress::{Progress, WarnOnce};
use crate::space::{Probes, Transform};
use crate::store::FORMAT;

/// Everything that a run produces.
pub(crate) struct Outcome {
    /// The plan as given, with what it was run on recorded.
    pub plan: Plan,
    pub record: Record,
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
    plan.output.as_deref().map(|output| folder::check(output, &plan.files())).transpose()?;
    let outcome = execute(plan, loader, progress).map_err(|error| plan.with_key(error))?;
    plan.output.as_deref().map(|folder| outcome.save(folder)).transpose()?;
    Ok(outcome)
}

fn execute(given: &Plan, loader: &mut Loader, progress: &dyn Progress) -> Result<Outcome> {
    let mut clock = Clock { last: Instant::now(), timings: BTreeMap::new() };
    let mut dictionaries = Dictionaries::read(&given.dictionary, given.seed, progress)?;
    let raw = loader.load([&given.source, &given.target], progress)?;
    let mut inputs = dictionaries.origins.clone();
    inputs.extend([
        ("source".into(), raw[0].origin.clone()),
        ("target".into(), raw[1].origin.clone()),
    ]);
    let recorded = Recorded::of(&inputs);
    given.recorded.iter().for_each(|earlier| earlier.warn_of_changes(&recorded, progress));
    clock.lap("read");

    // A copy of the raw vectors is kept only if tuning may normalise them another way.
    let retuned = tune::varies_normalization(given)?.then(|| raw.clone());
    let mut sides = Prepared::pair(raw, given)?;
    let vocabularies = sides.each_ref().map(|side| &*side.space.vocabulary);
    let notes = WarnOnce::new(progress);
    dictionaries.separate(&given.dictionary, &notes);
    let pairs = dictionaries.resolve(given.dictionary.matching, vocabularies, progress)?;
    let seeds = pairs.seeds(
        &given.dictionary,
        sides.each_ref().map(|side| &side.space),
        given.seed,
        &notes,
    )?;
    clock.lap("normalize");

    let (mut plan, mut tuning) = (given.clone(), None);
    if let Some(settings) = &given.tune {
        let search = tune::Search { plan: given, settings, seeds: &seeds, dev: pairs.dev.as_ref() };
        let found = search.run(&mut sides, retuned, &notes)?;
        (plan, tuning) = (given.with(&found.best)?, Some(found));
        clock.lap("tune");
    }

    let [source, target] = sides;
    let learned = lexicon::learn(
        &plan.recipe(),
        plan.confidence,
        &source.space,
        &target.space,
        &seeds,
        &notes,
    )?;
    clock.lap("fit");
    let map = learned.fit.map;
    let spaces = [&source.space, &target.space];
    let fit = mapped::goodness(&map, spaces, &seeds.pairs)?;
    let picture = mapped::picture(&map, spaces, pairs.test.as_ref(), &seeds.pairs)?;
    let mut record = Record {
        format: FORMAT,
        version: recorded.version.clone(),
        signature: signature::of_run(&plan, &learned.recipe, [&source, &target], &seeds, &pairs),
        inputs,
        source: source.summary.clone(),
        target: target.summary.clone(),
        pairs: pairs.counts(),
        recipe: Some(learned.recipe.clone()),
        auto: learned.choice,
        tuning,
        self_learning: learned.growth,
        fit: learned.fit.diagnostics,
        calibration: learned.judge.as_ref().map(|judge| judge.calibration.clone()),
        train: Some(Training { words: seeds.words().len(), pairs: seeds.pairs.len(), fit }),
        warnings: notes.into_warnings(),
        ..Record::default()
    };
    let model = Model {
        source: side(&plan.source, &source, map.source),
        target: side(&plan.target, &target, map.target),
        recipe: learned.recipe,
        matching: plan.dictionary.matching,
        seeds,
        judge: learned.judge.map(Arc::new),
    };

    let mut words = Vec::new();
    if pairs.dev.is_some() || pairs.test.is_some() {
        let held_out = pairs.dev.iter().chain(&pairs.test);
        let queries = score::queries(held_out, &source, &model.source)?;
        let mut translator = translator(&model, source.space, target.space)?;
        clock.lap("map");
        let (settings, seed) = (&plan.evaluation, plan.seed);
        let mut assess =
            |words| score::assess(&mut translator, words, &queries, settings, seed, progress);
        record.dev = pairs.dev.as_ref().map(&mut assess).transpose()?.map(|found| found.0);
        if let Some((scores, outcomes)) = pairs.test.as_ref().map(assess).transpose()? {
            (record.test, words) = (Some(scores), outcomes);
        }
        clock.lap("search");
        if !record.warnings.iter().any(|said| said.starts_with(lexicon::FAILED)) {
            let parts = [("test", &record.test), ("dev", &record.dev)];
            let warning = parts.into_iter().find_map(|(name, part)| failure(name, part.as_ref()?));
            warning.inspect(|warning| progress.warn(warning));
        }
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

/// A warning that goes to the user alone, since the training's record never depends on the test.
fn failure(part: &str, scores: &Scores) -> Option<String> {
    lexicon::failure((*scores.precision_at.first_key_value()?.1)?, scores.covered, part)
}

/// Maps the source space only if ranking looks beyond the queries.
fn translator(model: &Model, source: Space, target: Space) -> Result<Translator> {
    let retrieval = model.recipe.retrieval();
    let source = match retrieval.needs_sources() || model.judge.is_some() {
        true => Shared::of(source, &model.source.transform.projection)?,
        false => Shared::head_of(&source, &model.source.transform.projection, 0)?,
    };
    let target = Shared::of(target, &model.target.transform.projection)?;
    Ok(Translator::new(retrieval, source, target, model.judge.clone()))
}

fn side(plan: &SpacePlan, prepared: &Prepared, projection: Projection) -> Side {
    Side {
        plan: plan.clone(),
        relative_path: None,
        hash: prepared.origin.hash.clone(),
        words: prepared.summary.words,
        words_hash: prepared.space.vocabulary.hash(),
        dimension: prepared.summary.dimension,
        transform: Transform {
            dimension: prepared.summary.dimension,
            normalizer: prepared.normalizer.clone(),
            projection,
        },
        probes: Some(Probes::of(&prepared.space.vocabulary, prepared.space.vectors.view())),
    }
}

struct Clock {
    last: Instant,
    timings: BTreeMap<&'static str, f64>,
}

impl Clock {
    fn lap(&mut self, stage: &'static str) {
        let started = std::mem::replace(&mut self.last, Instant::now());
        self.timings.insert(stage, (self.last - started).as_secs_f64());
    }
}

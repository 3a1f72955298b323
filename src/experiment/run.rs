//! One experiment: read, choose, learn, test.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ndarray::Array2;

use super::pairs::{Dictionaries, Unusable};
use super::spaces::{Prepared, by_frequency};
use super::{Loader, evidence, folder, mapped, reach, score, seeds, signature, tune};
use crate::config::{Plan, Recorded, SpacePlan};
use crate::dictionary::{FrequencyList, LemmaTable, Resolved};
use crate::error::Result;
use crate::evaluation::{Picture, Record, Scores, Training, WordOutcome};
use crate::lexicon::{self, Spaces, Translator, Word};
use crate::mapping::Projection;
use crate::model::{Model, ModelSide, VectorFile};
use crate::progress::{Progress, WarnOnce};
use crate::space::{Probes, Queries, Side, Transform};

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
    let table =
        |side: &SpacePlan| side.lemmas.as_deref().map(|path| LemmaTable::read(path, progress));
    let lemmas = [table(&given.source).transpose()?, table(&given.target).transpose()?];
    let list = |side: &SpacePlan| {
        side.frequencies.as_deref().map(|path| FrequencyList::read(path, progress))
    };
    let lists = [list(&given.source).transpose()?, list(&given.target).transpose()?];
    let mut raw = loader.load([&given.source, &given.target], progress)?;
    let mut inputs = dictionaries.origins.clone();
    inputs.extend([
        ("source".into(), raw[0].origin.clone()),
        ("target".into(), raw[1].origin.clone()),
    ]);
    for (key, table) in ["source.lemmas", "target.lemmas"].into_iter().zip(&lemmas) {
        inputs.extend(table.as_ref().map(|table| (key.to_owned(), table.origin.clone())));
    }
    let mut orders = [Vec::new(), Vec::new()];
    for ((side, plan), list) in
        [(Side::Source, &given.source), (Side::Target, &given.target)].into_iter().zip(lists)
    {
        let Some(list) = list.as_ref().zip(plan.frequencies.as_deref()) else { continue };
        inputs.insert(format!("{}.frequencies", side.name()), list.0.origin.clone());
        let (place, matching) = (side as usize, given.dictionary.matching);
        (raw[place], orders[place]) =
            by_frequency(&raw[place], list, plan.max_words, matching, progress)?;
    }
    let target_is_cut = given.target.max_words == Some(raw[1].vocabulary.len());
    clock.lap("read");

    // A copy of the raw vectors is kept only if tuning may normalise them another way.
    let retuned = tune::varies_normalization(given)?.then(|| raw.clone());
    let mut sides = Prepared::pair(raw, given)?;
    let vocabularies = sides.each_ref().map(|side| &*side.space.vocabulary);
    let notes = WarnOnce::new(progress);
    dictionaries.separate(&given.dictionary, &notes);
    let pairs = dictionaries.resolve(given.dictionary.matching, vocabularies, progress)?;
    let [source_lemmas, target_lemmas] = [Side::Source, Side::Target].map(|side| {
        let Some(table) = &lemmas[side as usize] else { return Vec::new() };
        let rows = table.of_rows(vocabularies[side as usize], given.dictionary.matching);
        if rows.is_empty() {
            notes.warn(&format!(
                "`{}.lemmas` has no inflected form that has a vector; check its language",
                side.name()
            ));
        }
        rows
    });
    drop(lemmas);
    let (seeds, glossary, starts) =
        seeds::gather(&pairs, given, sides.each_ref().map(|side| &side.space), &notes)?;
    let matching = given.dictionary.matching;
    let reader = evidence::Reader {
        vocabularies,
        matching,
        seeds: &seeds,
        inputs: &mut inputs,
        progress: &notes,
    };
    let evidence = reader.read(given)?;
    let recorded = Recorded::of(&inputs);
    given.recorded.iter().for_each(|earlier| earlier.warn_of_changes(&recorded, progress));
    if target_is_cut && (given.recipe().is_auto() || given.rerank.is_some() || given.confidence) {
        reach::warning(&seeds, vocabularies.map(|words| words.len()))
            .inspect(|text| notes.warn(text));
    }
    clock.lap("normalize");

    let (mut plan, mut tuning) = (given.clone(), None);
    if let Some(settings) = &given.tune {
        let search = tune::Search {
            plan: given,
            settings,
            seeds: &seeds,
            evidence: &evidence,
            dev: pairs.dev.as_ref(),
        };
        let found = search.run(&mut sides, retuned, &notes)?;
        (plan, tuning) = (given.with(&found.best)?, Some(found));
        clock.lap("tune");
    }

    let [source, target] = sides;
    let learned = lexicon::learn(
        &plan.recipe(),
        plan.confidence,
        Spaces::new(
            [&source.space, &target.space],
            if plan.evidence().is_empty() { &[] } else { &evidence },
        ),
        &seeds,
        &notes,
    )?;
    clock.lap("fit");
    let has_failed = learned.has_failed();
    let map = learned.fit.map;
    let spaces = [&source.space, &target.space];
    let fit = mapped::fit_scores(&map, spaces, &seeds.pairs)?;
    let picture = mapped::picture(&map, spaces, pairs.test.as_ref(), &seeds.pairs)?;
    let mut record = Record {
        format: Record::FORMAT,
        version: recorded.version.clone(),
        signature: signature::of_run(
            &plan,
            &learned.recipe,
            [&source, &target],
            &seeds,
            &pairs,
            &inputs,
        ),
        inputs,
        source: source.summary.clone(),
        target: target.summary.clone(),
        pairs: pairs.counts(),
        recipe: Some(learned.recipe.clone()),
        auto: learned.choice,
        bootstrap: starts,
        tuning,
        self_learning: learned.log,
        fit: learned.fit.diagnostics,
        calibration: learned.reranker.as_ref().map(|reranker| reranker.calibration.clone()),
        train: Some(Training {
            words: Word::all_of(&seeds.pairs).len(),
            pairs: seeds.pairs.len(),
            fit,
        }),
        warnings: notes.into_warnings(),
        ..Record::default()
    };
    let [source_order, target_order] = orders;
    let model = Model {
        source: ModelSide {
            order: source_order,
            ..side(&plan.source, &source, map.source, source_lemmas)
        },
        target: ModelSide {
            order: target_order,
            ..side(&plan.target, &target, map.target, target_lemmas)
        },
        recipe: learned.recipe,
        matching: plan.dictionary.matching,
        seeds,
        glossary: Some(glossary),
        reranker: learned.reranker.map(Arc::new),
    };

    let mut words = Vec::new();
    if pairs.dev.is_some() || pairs.test.is_some() {
        let held_out = [&pairs.dev, &pairs.test].map(Option::as_ref);
        let queries = held_out.map(|part| part.map(|part| queries(part, &source, &model)));
        let projections = [&model.source, &model.target].map(|side| &side.transform.projection);
        let (retrieval, spaces) = (model.recipe.retrieval(), [source.space, target.space]);
        let mut translator =
            Translator::mapping(retrieval, spaces, projections, model.reranker.clone())?;
        clock.lap("map");
        let mut scores = [None, None];
        for ((scores, part), queries) in scores.iter_mut().zip(held_out).zip(queries) {
            let (Some(part), Some(queries)) = (part, queries) else { continue };
            let (settings, seed) = (&plan.evaluation, plan.seed);
            *scores =
                Some(score::assess(&mut translator, part, &queries?, settings, seed, progress)?);
        }
        let [dev, test] = scores;
        record.dev = dev.map(|found| found.0);
        if let Some((scores, outcomes)) = test {
            (record.test, words) = (Some(scores), outcomes);
        }
        clock.lap("search");
        if !has_failed {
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

/// Maps only the dictionary's own words. An unknown one may get a vector from subwords.
fn queries(dictionary: &Resolved, source: &Prepared, model: &Model) -> Result<Queries> {
    let (space, transform) = (&source.space, &model.source.transform);
    Queries::find(
        &dictionary.words(),
        &space.vocabulary,
        model.matching,
        |rows| Queries::mapping(space, &transform.projection, rows),
        |word| transform.of_ngrams(source.subwords.as_deref(), word),
    )
}

fn side(
    plan: &SpacePlan,
    prepared: &Prepared,
    projection: Projection,
    lemmas: Vec<(u32, String)>,
) -> ModelSide {
    ModelSide {
        file: VectorFile::new(plan.path.clone(), plan.name.clone(), plan.read_options()),
        relative_path: None,
        lemmas,
        order: Vec::new(),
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

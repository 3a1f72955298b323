//! One experiment: read, choose, learn, test.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ndarray::Array2;

use super::inputs::Inputs;
use super::pairs::{Pairs, Unusable};
use super::spaces::Prepared;
use super::{Loader, evidence, folder, mapped, reach, score, seeds, shared, signature, tune};
use crate::config::{Plan, Recorded, Shared, SpacePlan};
use crate::dictionary::Resolved;
use crate::embeddings::fold;
use crate::error::Result;
use crate::evaluation::{Picture, Record, Scores, Training, WordOutcome, precision_by_lemma};
use crate::lexicon::{self, Spaces, Translator, Word};
use crate::limits::MAX_TYPED_SEEDS;
use crate::mapping::Projection;
use crate::model::{Model, ModelSide, VectorFile};
use crate::progress::{Progress, WarnOnce};
use crate::space::{Probes, Queries, Side, Transform};

/// The r² of shared items is measured on at most this many of the training pairs.
const MOST_FIT_PAIRS: usize = 10_000;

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
    let outcome = execute(&plan.oriented(), loader, progress);
    let mut outcome = outcome.map_err(|error| plan.with_key(error))?;
    outcome.plan = Plan { recorded: outcome.plan.recorded, ..plan.clone() };
    plan.output.as_deref().map(|folder| outcome.save(folder)).transpose()?;
    Ok(outcome)
}

fn execute(given: &Plan, loader: &mut Loader, progress: &dyn Progress) -> Result<Outcome> {
    let mut clock = Clock { last: Instant::now(), timings: BTreeMap::new() };
    let Inputs { mut dictionaries, groups, lemmas, vectors: raw, orders, origins: mut inputs } =
        Inputs::read(given, loader, progress)?;
    let target_is_cut = given.target.max_words == Some(raw[1].vocabulary.len());
    clock.lap("read");

    // A copy of the raw vectors is kept only if tuning may normalise them another way.
    let retuned = tune::varies_normalization(given)?.then(|| raw.clone());
    if given.dictionary.shared == Some(Shared::Rows) {
        shared::check_rows(given, &raw)?;
    }
    let names = raw.each_ref().map(|space| space.vocabulary.clone());
    let mut sides = Prepared::pair(raw, given)?;
    let vocabularies = sides.each_ref().map(|side| &*side.space.vocabulary);
    let notes = WarnOnce::new(progress);
    let (pairs, seeds, glossary, starts) = match given.dictionary.shared {
        Some(kind) => {
            let (pairs, seeds) =
                shared::pairs(given, kind, [&names[0], &names[1]], &sides, &notes)?;
            (pairs, seeds, None, Vec::new())
        }
        None => {
            dictionaries.separate(&given.dictionary, &notes);
            let pairs = dictionaries.resolve(given.dictionary.matching, vocabularies, progress)?;
            let spaces = sides.each_ref().map(|side| &side.space);
            let (seeds, glossary, starts) = seeds::gather(&pairs, given, spaces, &notes)?;
            shared::leak(seeds.given(), spaces).inspect(|warning| notes.warn(warning));
            (pairs, seeds, Some(glossary), starts)
        }
    };
    drop(names);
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
    let is_shared = given.dictionary.shared.is_some();
    let has_confidence = given.recipe().is_auto() || given.rerank.is_some() || given.confidence;
    if target_is_cut && has_confidence && !is_shared {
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
    let (mut recipe, mut choice) = (plan.recipe(), None);
    if is_shared && recipe.is_auto() {
        let dev = pairs.dev.as_ref().map(Resolved::rows).unwrap_or_default();
        let problem = recipe.problem(&source.space, &target.space);
        let chosen = lexicon::choose_for_items(problem, &seeds.pairs, &dev, &notes)?;
        (recipe.mapping, choice) = (chosen.0, Some(chosen.1));
    }
    let learned = lexicon::learn(
        &recipe,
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
    let sample = if is_shared { seeds.pairs.len().min(MOST_FIT_PAIRS) } else { seeds.pairs.len() };
    let fit = mapped::fit_scores(&map, spaces, &seeds.pairs[..sample])?;
    let fitted =
        shared::Fitted { plan: &plan, recipe: &recipe, spaces, seeds: &seeds.pairs, map: &map };
    let mut item_scores = [None, None];
    for (place, part) in [&pairs.dev, &pairs.test].into_iter().enumerate().filter(|_| is_shared) {
        let with_curve = place == 1 || pairs.test.is_none();
        item_scores[place] =
            part.as_ref().map(|part| fitted.scores(part, with_curve, progress)).transpose()?;
        clock.lap("overlap");
    }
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
        shared: is_shared,
        auto: choice.or(learned.choice),
        bootstrap: starts,
        tuning,
        self_learning: learned.log,
        fit: learned.fit.diagnostics,
        calibration: learned.reranker.as_ref().map(|reranker| reranker.calibration.clone()),
        train: (!seeds.pairs.is_empty()).then(|| Training {
            words: Word::all_of(&seeds.pairs).len(),
            pairs: seeds.pairs.len(),
            fit,
        }),
        warnings: notes.into_warnings(),
        data_warnings: pairs.warnings(),
        ..Record::default()
    };
    let [source_order, target_order] = orders;
    let mut seeds = seeds;
    seeds.pairs.truncate(if is_shared { MAX_TYPED_SEEDS } else { usize::MAX });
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
        glossary,
        reranker: learned.reranker.map(Arc::new),
    };

    let words = test(&plan, &model, [source, target], &pairs, &mut record, &mut clock, progress)?;
    for (place, items) in [&mut record.dev, &mut record.test].into_iter().zip(item_scores) {
        if let Some(items) = items {
            *place = place.take().map(|words| shared::merge(words, items));
        }
    }
    let parts = [("test", &record.test), ("dev", &record.dev)];
    let warning = parts.into_iter().find_map(|(name, part)| {
        if is_shared { shared::failure(part.as_ref()?) } else { failure(name, part.as_ref()?) }
    });
    if let Some(warning) = warning.filter(|_| !has_failed) {
        progress.warn(&warning);
        record.data_warnings.push(warning);
    }
    groups.iter().for_each(|groups| groups.score(&mut record, &words, matching, progress));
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

/// Adds the dev and test scores to the record, and gives what happened to each test word.
fn test(
    plan: &Plan,
    model: &Model,
    [source, target]: [Prepared; 2],
    pairs: &Pairs,
    record: &mut Record,
    clock: &mut Clock,
    progress: &dyn Progress,
) -> Result<Vec<WordOutcome>> {
    let parts = [&pairs.dev, &pairs.test].map(Option::as_ref);
    if parts.iter().all(Option::is_none) {
        return Ok(Vec::new());
    }
    let asked = parts.map(|part| part.map(|part| (part, queries(part, &source, model))));
    let (vocabulary, lemmas) = (target.space.vocabulary.clone(), &model.target.lemmas);
    let lemma_of = |word: &str| {
        let place = |row| lemmas.binary_search_by_key(&row, |form| form.0).ok();
        let listed = vocabulary.find(word, model.matching).and_then(place);
        fold(listed.map_or(word, |place| &lemmas[place].1))
    };
    let projections = [&model.source, &model.target].map(|side| &side.transform.projection);
    let (retrieval, spaces) = (model.recipe.retrieval(), [source.space, target.space]);
    let mut translator =
        Translator::mapping(retrieval, spaces, projections, model.reranker.clone())?;
    clock.lap("map");

    let (mut words, settings) = (Vec::new(), &plan.evaluation);
    for (place, asked) in [&mut record.dev, &mut record.test].into_iter().zip(asked) {
        words.clear();
        let Some((part, queries)) = asked else { continue };
        let mut scores;
        (scores, words) =
            score::assess(&mut translator, part, &queries?, settings, plan.seed, progress)?;
        if plan.target.lemmas.is_some() {
            scores.precision_by_lemma_at = precision_by_lemma(&words, &settings.k, lemma_of);
        }
        *place = Some(scores);
    }
    clock.lap("search");
    Ok(words)
}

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
        *self.timings.entry(stage).or_default() += (self.last - started).as_secs_f64();
    }
}

//! A run's folder, opened.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lexmap::{
    Aim, InduceOptions, MeasuredPrecision, ReviewOptions, Side, TranslateOptions, Translation,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{self, PairFields, Place};
use crate::work::work;

/// Python threads that share a run take turns, and wait without the GIL.
#[pyclass(frozen, module = "lexmap._lexmap")]
pub struct Run(Mutex<lexmap::Run>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Induce {
    words: Option<usize>,
    list: Option<Vec<String>>,
    k: usize,
    threshold: Option<f64>,
    precision: Option<f64>,
    mutual: bool,
    one_to_one: bool,
    confidence: bool,
    reverse: bool,
    best: Option<usize>,
    min_confidence: Option<f64>,
    targets: Option<Vec<String>>,
    exclude: Vec<String>,
    letters_only: bool,
    with_known: bool,
    entries: bool,
    examples: Option<usize>,
    output: Option<PathBuf>,
    force: bool,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Review {
    n: usize,
    aim: String,
    words: Option<usize>,
    list: Option<Vec<String>>,
    targets: Option<Vec<String>>,
    exclude: Vec<String>,
    letters_only: bool,
    seed: u64,
    k: usize,
    threshold: Option<f64>,
    precision: Option<f64>,
    mutual: bool,
    one_to_one: bool,
    best: Option<usize>,
    min_confidence: Option<f64>,
    force: bool,
}

type TranslationFields = (String, &'static str, Vec<PairFields>, Vec<String>);
type InducedFields = (
    Vec<PairFields>,
    usize,
    Vec<String>,
    Option<f64>,
    Option<String>,
    Option<Measured>,
    Vec<String>,
    Option<(usize, (usize, usize), Measured)>,
);
type Measured = (f64, f64, f64, usize);

impl Run {
    fn lock(&self) -> MutexGuard<'_, lexmap::Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(
        py: Python<'_>,
        folder: PathBuf,
        languages: Option<(String, String)>,
        source: Option<Place>,
        target: Option<Place>,
    ) -> PyResult<Self> {
        work(py, |_| {
            let mut run = match languages {
                Some((from, to)) => lexmap::Run::between(folder, &from, &to)?,
                None => lexmap::Run::open(folder)?,
            };
            for (side, place) in [(Side::Source, source), (Side::Target, target)] {
                if let Some(place) = place {
                    run.set_vectors(side, place.vectors()?);
                }
            }
            Ok(Self(Mutex::new(run)))
        })
    }

    fn translate(
        &self,
        py: Python<'_>,
        words: Vec<String>,
        k: usize,
        threshold: Option<f64>,
        switches: (bool, bool, bool, usize),
    ) -> PyResult<Vec<TranslationFields>> {
        let mut options = TranslateOptions::default();
        (options.k, options.threshold) = (k, threshold);
        (options.reverse, options.confidence, options.map_only, options.examples) = switches;
        let found = work(py, |progress| self.lock().translate(&words, &options, progress))?;
        let fields = |t: Translation| {
            (t.source, t.status.into(), convert::pairs(t.candidates), t.suggestions)
        };
        Ok(found.into_iter().map(fields).collect())
    }

    fn induce(&self, py: Python<'_>, given: Induce) -> PyResult<InducedFields> {
        let mut options = InduceOptions::default();
        (options.words, options.list, options.k) = (given.words, given.list, given.k);
        (options.threshold, options.precision) = (given.threshold, given.precision);
        (options.mutual, options.one_to_one) = (given.mutual, given.one_to_one);
        (options.confidence, options.reverse) = (given.confidence, given.reverse);
        (options.best, options.min_confidence) = (given.best, given.min_confidence);
        (options.targets, options.exclude) = (given.targets, given.exclude);
        (options.letters_only, options.with_known) = (given.letters_only, given.with_known);
        (options.entries, options.examples) = (given.entries, given.examples);
        let found = work(py, |progress| {
            let mut run = self.lock();
            run.set_force(given.force);
            let found = run.induce(&options, progress)?;
            given.output.iter().try_for_each(|path| run.export(&found, path, progress))?;
            Ok(found)
        })?;
        let fields = |m: MeasuredPrecision| (m.estimate, m.low, m.high, m.reviewed);
        let measured = found.measured_precision.map(fields);
        let part = found.measured_part.map(|p| (p.pairs, p.words.into(), fields(p.precision)));
        let pairs = convert::pairs(found.pairs);
        Ok((
            pairs,
            found.words,
            found.unknown,
            found.estimated_precision,
            found.basis,
            measured,
            found.left_out,
            part,
        ))
    }

    fn add_reviews(&self, py: Python<'_>, sheet: PathBuf) -> PyResult<()> {
        work(py, |progress| self.lock().add_reviews(sheet, progress))
    }

    fn review(&self, py: Python<'_>, sheet: PathBuf, given: Review) -> PyResult<usize> {
        let mut options = ReviewOptions::default();
        options.aim = match given.aim.as_str() {
            "measure" => Aim::Measure,
            "gaps" => Aim::Gaps,
            "proof" => Aim::Proof,
            _ => return Err(PyValueError::new_err("`aim` is 'measure', 'gaps' or 'proof'")),
        };
        (options.n, options.words, options.list) = (given.n, given.words, given.list);
        (options.targets, options.exclude) = (given.targets, given.exclude);
        (options.k, options.threshold, options.precision) =
            (given.k, given.threshold, given.precision);
        (options.mutual, options.one_to_one) = (given.mutual, given.one_to_one);
        (options.best, options.min_confidence) = (given.best, given.min_confidence);
        (options.letters_only, options.seed) = (given.letters_only, given.seed);
        work(py, |progress| {
            let mut run = self.lock();
            run.set_force(given.force);
            run.review(&options, sheet, progress)
        })
    }

    fn transform<'py>(
        &self,
        vectors: Bound<'py, PyAny>,
        side: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, vectors, side) = (vectors.py(), convert::matrix(&vectors)?, convert::side(side)?);
        convert::array(py, &work(py, |_| self.lock().transform(vectors.view(), side))?)
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        py.detach(|| format!("{:?}", self.lock()))
    }
}

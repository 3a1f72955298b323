//! `lexmap._lexmap`: the calls that the Python modules in `lexmap/` are written on.

mod convert;
mod mapper;
mod saved;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;

use lexmap::{Config, Metric, Results};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use convert::Space;
use work::work;

/// A file, or else the text that stands in for one; the overrides; the output's folder; and `force`.
#[derive(FromPyObject)]
struct Settings(Option<PathBuf>, String, Vec<(String, String)>, Option<PathBuf>, bool);

impl Settings {
    fn config(self) -> lexmap::Result<Config> {
        let Self(file, text, overrides, out, force) = self;
        let mut config = file.map_or_else(|| Config::parse(&text, "."), Config::read)?;
        overrides.iter().try_for_each(|(key, value)| config.set(key, value))?;
        if let Some(folder) = out {
            config.set_output(folder);
        }
        config.set_force(force);
        Ok(config)
    }
}

/// The folder, the results as JSON, and the table.
type Saved = (PathBuf, String, String);

fn saved(results: Results) -> Saved {
    (results.folder.clone(), results.json.to_string(), results.to_string())
}

#[pyfunction]
fn run(
    py: Python<'_>,
    settings: Settings,
    source: Option<Space>,
    target: Option<Space>,
) -> PyResult<Saved> {
    work(py, |progress| {
        let config = settings.config()?;
        let [source, target] = [source, target].map(|side| side.map(Space::embeddings).transpose());
        lexmap::run_with(&config, source?, target?, progress).map(saved)
    })
}

#[pyfunction]
fn sweep(py: Python<'_>, settings: Settings) -> PyResult<Saved> {
    work(py, |progress| lexmap::sweep(&settings.config()?, progress).map(saved))
}

#[pyfunction]
#[pyo3(name = "convert")]
fn convert_dictionary(
    py: Python<'_>,
    dictionary: PathBuf,
    output: PathBuf,
    languages: Option<[String; 2]>,
    force: bool,
) -> PyResult<usize> {
    let languages = languages.as_ref().map(|codes| codes.each_ref().map(String::as_str));
    work(py, |progress| lexmap::convert(dictionary, output, languages, force, progress))
}

/// Gives the bytes of two matrices of `k` columns: rows as int64, and scores as float32.
#[pyfunction]
fn top_k(
    queries: Bound<'_, PyAny>,
    targets: Bound<'_, PyAny>,
    k: usize,
    metric: &str,
) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let metric = match metric {
        "cosine" => Metric::Cosine,
        "euclidean" => Metric::Euclidean,
        _ => return Err(PyValueError::new_err("`metric` is 'cosine' or 'euclidean'")),
    };
    let py = queries.py();
    let (queries, targets) = (convert::matrix(&queries)?, convert::matrix(&targets)?);
    work(py, |progress| {
        let (mut rows, mut scores) = (Vec::new(), Vec::new());
        for hits in lexmap::top_k(queries.view(), targets.view(), k, metric, progress)? {
            for hit in (0..k).map(|rank| hits.get(rank)) {
                rows.extend(hit.map_or(-1, |hit| i64::from(hit.row)).to_ne_bytes());
                scores.extend(hit.map_or(f32::NEG_INFINITY, |hit| hit.score).to_ne_bytes());
            }
        }
        Ok((rows, scores))
    })
}

#[pyfunction]
#[pyo3(name = "main")]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| lexmap::cli::main(arguments))
}

#[pymodule]
fn _lexmap(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<mapper::Mapper>()?;
    module.add_class::<saved::Run>()?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(sweep, module)?)?;
    module.add_function(wrap_pyfunction!(convert_dictionary, module)?)?;
    module.add_function(wrap_pyfunction!(top_k, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}

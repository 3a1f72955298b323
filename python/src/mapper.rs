//! The fitted state of the estimator.

use lexmap::Config;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::convert;
use crate::work::{exception, work};

#[pyclass(frozen, module = "lexmap._lexmap")]
pub struct Mapper(lexmap::Mapper);

#[pymethods]
impl Mapper {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Self> {
        lexmap::Mapper::from_bytes(bytes).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn fit(settings: &str, x: Bound<'_, PyAny>, y: Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, x, y) = (x.py(), convert::matrix(&x)?, convert::matrix(&y)?);
        work(py, |progress| {
            let config = Config::parse(settings, ".")?;
            lexmap::Mapper::fit(&config, x.view(), y.view(), progress).map(Self)
        })
    }

    fn transform<'py>(
        &self,
        vectors: Bound<'py, PyAny>,
        side: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, vectors, side) = (vectors.py(), convert::matrix(&vectors)?, convert::side(side)?);
        convert::array(py, &work(py, |_| self.0.transform(vectors.view(), side))?)
    }

    fn predict<'py>(&self, vectors: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, vectors) = (vectors.py(), convert::matrix(&vectors)?);
        convert::array(py, &work(py, |_| self.0.predict(vectors.view()))?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (self.0.to_bytes().map_err(exception)?,)))
    }
}

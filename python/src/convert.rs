//! Arguments from Python and results for it. `lexmap/_convert.py` is the other half.

use std::path::PathBuf;

use lexmap::ndarray::Array2;
use lexmap::{Details, Embeddings, Pair, SentencePair, Side, Vectors};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

/// Copies a float32 matrix, since other threads may write to it once the GIL is released.
pub fn matrix(array: &Bound<'_, PyAny>) -> PyResult<Array2<f32>> {
    let buffer = PyBuffer::<f32>::get(array)?;
    let &[rows, columns] = buffer.shape() else {
        return Err(PyValueError::new_err("expected a matrix, with a vector in each row"));
    };
    Array2::from_shape_vec((rows, columns), buffer.to_vec(array.py())?)
        .map_err(|error| PyValueError::new_err(error.to_string()))
}

/// A NumPy array of the same numbers.
pub fn array<'py>(py: Python<'py>, matrix: &Array2<f32>) -> PyResult<Bound<'py, PyAny>> {
    let bytes = PyByteArray::new_with(py, matrix.len() * size_of::<f32>(), |bytes| {
        let places = bytes.as_chunks_mut().0.iter_mut();
        places.zip(matrix).for_each(|(place, value)| *place = value.to_ne_bytes());
        Ok(())
    })?;
    py.import("numpy")?.getattr("ndarray")?.call1((matrix.dim(), "float32", bytes))
}

#[derive(FromPyObject)]
pub struct Space(Vec<String>, #[pyo3(from_py_with = matrix)] Array2<f32>);

impl Space {
    pub fn embeddings(self) -> lexmap::Result<Embeddings> {
        Embeddings::new(self.0, self.1)
    }
}

#[derive(FromPyObject)]
pub enum Place {
    File(PathBuf),
    Memory(Space),
}

impl Place {
    pub fn vectors(self) -> lexmap::Result<Vectors> {
        Ok(match self {
            Self::File(path) => Vectors::File(path),
            Self::Memory(space) => Vectors::Memory(space.embeddings()?),
        })
    }
}

pub fn side(name: &str) -> PyResult<Side> {
    match name {
        "source" => Ok(Side::Source),
        "target" => Ok(Side::Target),
        _ => Err(PyValueError::new_err(format!("`side` is 'source' or 'target', not '{name}'"))),
    }
}

pub type PairFields =
    (String, usize, String, f32, f32, Option<f32>, &'static str, [String; 5], Vec<ExampleFields>);
type ExampleFields = (String, String, [(usize, usize); 2]);

pub fn pairs(pairs: Vec<Pair>) -> Vec<PairFields> {
    let example = |e: SentencePair| (e.source, e.target, e.marks.map(Into::into));
    let fields = |p: Pair| {
        let Details { pos, gender, sense, target_gender, comment, examples, .. } = p.details;
        let (notes, examples) = (
            [pos, gender, sense, target_gender, comment],
            examples.into_iter().map(example).collect(),
        );
        (
            p.source,
            p.rank,
            p.target,
            p.cosine,
            p.score,
            p.confidence,
            p.origin.into(),
            notes,
            examples,
        )
    };
    pairs.into_iter().map(fields).collect()
}

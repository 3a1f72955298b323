//! A map between two matrices, with no words and no files.

use std::fmt;
use std::path::Path;

use ndarray::{Array2, ArrayView2};

use super::name_in_memory;
use crate::config::Config;
use crate::error::{Error, Result, ensure};
use crate::mapping::{Map, Pair, Problem, Projection, Trainer};
use crate::normalize::Normalizer;
use crate::progress::Progress;
use crate::saved::Side;
use crate::store::Store;

/// A normalisation and a map, fitted to paired rows.
///
/// ```
/// use lexmap::{Config, Mapper, Silent, ndarray::array};
///
/// let config = Config::parse("{ mapping: procrustes, normalize: [] }", ".")?;
/// let (x, y) = (array![[1.0, 0.0], [0.0, 1.0]], array![[0.0, 1.0], [-1.0, 0.0]]);
/// let mapper = Mapper::fit(&config, x.view(), y.view(), &Silent)?;
/// let turned = mapper.predict(array![[3.0, 4.0]].view())?;
/// assert_eq!(turned.mapv(f32::round), array![[-4.0, 3.0]]);
/// # Ok::<(), lexmap::Error>(())
/// ```
#[derive(Clone)]
pub struct Mapper {
    /// By [`Side`].
    dimensions: [usize; 2],
    normalizers: [Normalizer; 2],
    map: Map,
}

impl Mapper {
    /// Learns to map each row of `source` to the same row of `target`.
    ///
    /// Of the config it uses `mapping`, `normalize`, `keep_target` and `seed`, and needs no other
    /// key. The normalisation is fitted to these rows, where a run fits it to whole vocabularies.
    pub fn fit(
        config: &Config,
        source: ArrayView2<f32>,
        target: ArrayView2<f32>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut config = config.clone();
        name_in_memory(&mut config, "source")?;
        name_in_memory(&mut config, "target")?;
        config.set("dictionary", "{ train: pairs.in-memory }")?;
        let plan = config.plan()?;

        let (rows, others) = (source.nrows(), target.nrows());
        ensure!(rows == others, "{rows} source rows cannot be paired with {others} target rows");
        ensure!(!source.is_empty() && !target.is_empty(), "there are no vectors to learn from");
        let count = u32::try_from(rows).map_err(|_| Error::invalid("there are too many rows"))?;
        let (mut x, mut y) = (finite_copy(source)?, finite_copy(target)?);
        let normalizers = [
            Normalizer::fit(plan.steps(&plan.source), &mut x)?,
            Normalizer::fit(plan.steps(&plan.target), &mut y)?,
        ];
        let pairs: Vec<Pair> = (0..count).map(|row| (row, row)).collect();
        let (keep_target, seed) = (plan.keep_target, plan.seed);
        let problem = Problem { source: x.view(), target: y.view(), keep_target, seed };
        let map = Trainer::new(problem, &pairs).fit(&plan.mapping, progress)?.map;
        Ok(Self { dimensions: [source.ncols(), target.ncols()], normalizers, map })
    }

    /// Normalises and maps one side's vectors, a row each, into the shared space.
    pub fn transform(&self, vectors: ArrayView2<f32>, side: Side) -> Result<Array2<f32>> {
        self.project(vectors, side, [&self.map.source, &self.map.target][side as usize])
    }

    /// Maps source vectors into the target's own coordinates, undoing its map and normalisation.
    /// `unit` forgets each vector's length, so the mean length stands in for it.
    pub fn predict(&self, source: ArrayView2<f32>) -> Result<Array2<f32>> {
        let map = self.map.clone().into_target_space()?;
        let mut mapped = self.project(source, Side::Source, &map.source)?;
        self.normalizers[Side::Target as usize].undo(&mut mapped);
        Ok(mapped)
    }

    fn project(&self, raw: ArrayView2<f32>, side: Side, map: &Projection) -> Result<Array2<f32>> {
        let (found, fitted) = (raw.ncols(), self.dimensions[side as usize]);
        ensure!(found == fitted, "the vectors have {found} dimensions, and the fit had {fitted}");
        let mut vectors = finite_copy(raw)?;
        self.normalizers[side as usize].apply(&mut vectors);
        map.apply_owned(vectors)
    }

    /// Everything that was fitted, in the safetensors format.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut store = Store::default();
        store.put_value("dimensions", &self.dimensions);
        self.normalizers[0].save(&mut store, "source.normalize");
        self.normalizers[1].save(&mut store, "target.normalize");
        self.map.source.save(&mut store, "source.map");
        self.map.target.save(&mut store, "target.map");
        store.to_bytes()
    }

    /// Restores what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let store = Store::from_bytes(bytes, Path::new("mapper"))?;
        Ok(Self {
            dimensions: store.get_value("dimensions")?,
            normalizers: [
                Normalizer::load(&store, "source.normalize")?,
                Normalizer::load(&store, "target.normalize")?,
            ],
            map: Map {
                source: Projection::load(&store, "source.map")?,
                target: Projection::load(&store, "target.map")?,
            },
        })
    }
}

impl fmt::Debug for Mapper {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [source, target] = self.dimensions;
        write!(out, "Mapper({source} to {target} dimensions)")
    }
}

fn finite_copy(vectors: ArrayView2<f32>) -> Result<Array2<f32>> {
    let finite = vectors.iter().all(|value| value.is_finite());
    ensure!(finite, "the vectors hold a NaN or an infinity; remove those rows");
    Ok(vectors.as_standard_layout().into_owned())
}

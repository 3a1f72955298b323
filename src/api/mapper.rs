//! A map between two matrices, with no words and no files.

use std::fmt;
use std::path::Path;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_learn::space::{Side, Transform};
use lexmap_learn::training::choose_for_items;
use lexmap_mapping::normalize::Normalizer;
use lexmap_mapping::{Map, Problem, RowPair, Trainer};
use ndarray::{Array2, ArrayView2};

use super::name_in_memory;
use crate::config::Config;

/// The version of the layout of [`Mapper::to_bytes`], which pickled estimators hold too.
const FORMAT: u32 = 1;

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
    /// The source's, and then the target's.
    transforms: [Transform; 2],
}

impl Mapper {
    /// Learns to map each row of `source` to the same row of `target`.
    ///
    /// Of the config it uses `mapping`, `normalize`, `keep_target` and `seed`, and needs no other
    /// key. The normalisation is fitted to these rows, where a run fits it to whole vocabularies.
    /// `auto` chooses as it does under `dictionary.shared`.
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
        let (mut x, mut y) = (Transform::checked_copy(source)?, Transform::checked_copy(target)?);
        let from = Normalizer::fit(plan.steps(&plan.source), &mut x)?;
        let to = Normalizer::fit(plan.steps(&plan.target), &mut y)?;
        let pairs: Vec<RowPair> = (0..count).map(|row| (row, row)).collect();
        let (keep_target, seed) = (plan.keep_target, plan.seed);
        let problem = Problem { source: x.view(), target: y.view(), keep_target, seed };
        let method = match plan.recipe().is_auto() {
            true => choose_for_items(problem, &pairs, &[], progress)?.0,
            false => plan.mapping.clone(),
        };
        let map = Trainer::new(problem, &pairs).fit(&method, progress)?.map;
        let transforms = [
            Transform { dimension: source.ncols(), normalizer: from, projection: map.source },
            Transform { dimension: target.ncols(), normalizer: to, projection: map.target },
        ];
        Ok(Self { transforms })
    }

    /// Normalises and maps one side's vectors, a row each, into the shared space. A row of zeros
    /// stays zero.
    pub fn transform(&self, vectors: ArrayView2<f32>, side: Side) -> Result<Array2<f32>> {
        self.transforms[side as usize].apply_in_batches(vectors, &Normalizer::default())
    }

    /// Maps source vectors into the target's own coordinates, undoing its map and normalisation.
    /// `unit` forgets each vector's length, so the mean length stands in for it.
    pub fn predict(&self, source: ArrayView2<f32>) -> Result<Array2<f32>> {
        let [from, to] = self.transforms.clone();
        let map = Map { source: from.projection, target: to.projection }.into_target_space()?;
        Transform { projection: map.source, ..from }.apply_in_batches(source, &to.normalizer)
    }

    /// Everything that was fitted, in the safetensors format.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut store = Store::default();
        store.put_value("dimensions", &self.dimensions());
        self.transforms[0].save(&mut store, "source");
        self.transforms[1].save(&mut store, "target");
        store.to_bytes(FORMAT)
    }

    /// Restores what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let store = Store::from_bytes(bytes, Path::new("mapper"), FORMAT)?;
        let [source, target]: [usize; 2] = store.get_value("dimensions")?;
        let transforms = [
            Transform::load(&store, "source", source)?,
            Transform::load(&store, "target", target)?,
        ];
        Ok(Self { transforms })
    }

    fn dimensions(&self) -> [usize; 2] {
        self.transforms.each_ref().map(|transform| transform.dimension)
    }
}

impl fmt::Debug for Mapper {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [source, target] = self.dimensions();
        write!(out, "Mapper({source} to {target} dimensions)")
    }
}

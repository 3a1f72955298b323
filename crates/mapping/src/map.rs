//! A fitted map: how each side's normalised vectors reach the shared space.

use lexmap_core::error::{Error, Result};
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::basis::Expansion;
use crate::neighbors::Neighbors;

#[derive(Clone, Default)]
pub struct Map {
    pub source: Projection,
    pub target: Projection,
}

#[derive(Clone, Default)]
pub enum Projection {
    #[default]
    Identity,
    Affine(Box<Affine>),
    Neighbors(Box<Neighbors>),
}

/// `expand(x) · matrix + bias`
#[derive(Clone)]
pub struct Affine {
    pub(crate) expansion: Option<Expansion>,
    pub(crate) matrix: Array2<f32>,
    pub(crate) bias: Array1<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Identity,
    Affine,
    Neighbors,
}

/// Rows mapped at a time.
const BLOCK: usize = 1024;

impl Map {
    pub(crate) fn one_sided(source: Projection) -> Self {
        Self { source, target: Projection::Identity }
    }

    /// Follows the source's map with the inverse of the target's, so that the target stays put.
    pub fn into_target_space(self) -> Result<Self> {
        let (Projection::Affine(source), Projection::Affine(target)) = (&self.source, &self.target)
        else {
            return Ok(self);
        };
        let svd = linalg::svd(linalg::widen(target.matrix.view()).view())?;
        let kept = s![.., ..svd.values.iter().filter(|&&v| v > svd.values[0] * 1e-5).count()];
        let scaled = (&svd.right / &svd.values).slice_move(kept);
        let inverse = linalg::product(scaled.view(), svd.left.slice(kept).t());
        let matrix = linalg::product(linalg::widen(source.matrix.view()).view(), inverse.view());
        let bias = (&source.bias - &target.bias).mapv(f64::from).dot(&inverse);
        Ok(Self::one_sided(Projection::affine(&matrix, &bias, None)))
    }

    pub(crate) fn check_finite(&self) -> Result<()> {
        let finite = |projection: &Projection| match projection {
            Projection::Affine(map) => map.matrix.iter().chain(&map.bias).all(|x| x.is_finite()),
            _ => true,
        };
        if finite(&self.source) && finite(&self.target) {
            return Ok(());
        }
        let message =
            "the fit is not finite; add `unit` to `normalize`, or lower the learning rate";
        Err(Error::Numerical(message.into()))
    }
}

impl Projection {
    pub(crate) fn affine(
        matrix: &Array2<f64>,
        bias: &Array1<f64>,
        basis: Option<Expansion>,
    ) -> Self {
        let (matrix, bias) = (linalg::narrow(matrix.view()), bias.mapv(|value| value as f32));
        Self::Affine(Box::new(Affine { expansion: basis, matrix, bias }))
    }

    pub(crate) fn linear(matrix: &Array2<f64>) -> Self {
        Self::affine(matrix, &Array1::zeros(matrix.ncols()), None)
    }

    pub fn is_identity(&self) -> bool {
        matches!(self, Self::Identity)
    }

    pub fn apply(&self, vectors: ArrayView2<f32>) -> Result<Array2<f32>> {
        match self {
            Self::Identity => Ok(vectors.as_standard_layout().into_owned()),
            Self::Neighbors(map) => map.apply(vectors),
            Self::Affine(map) => {
                let mut out = linalg::zeros(vectors.nrows(), map.bias.len());
                let blocks = linalg::elements_mut(&mut out).par_chunks_mut(BLOCK * map.bias.len());
                let rows = vectors.axis_chunks_iter(Axis(0), BLOCK);
                blocks.zip(rows).for_each(|(out, rows)| map.apply_block(rows, out));
                Ok(out)
            }
        }
    }

    /// Like [`apply`](Self::apply), but reuses the memory where it can.
    pub fn apply_owned(&self, mut vectors: Array2<f32>) -> Result<Array2<f32>> {
        let width = vectors.ncols();
        match self {
            Self::Identity => {}
            Self::Affine(map) if map.bias.len() == width => {
                linalg::elements_mut(&mut vectors).par_chunks_mut(BLOCK * width).for_each(
                    |block| {
                        let shape = (block.len() / width, width);
                        let rows =
                            Array2::from_shape_vec(shape, block.to_vec()).unwrap_or_default();
                        map.apply_block(rows.view(), block);
                    },
                );
            }
            _ => return self.apply(vectors.view()),
        }
        Ok(vectors)
    }

    pub fn save(&self, store: &mut Store, prefix: &str) {
        let kind = match self {
            Self::Identity => Kind::Identity,
            Self::Affine(map) => {
                store.put(&format!("{prefix}.matrix"), map.matrix.view());
                store.put(&format!("{prefix}.bias"), map.bias.view());
                if let Some(expansion) = &map.expansion {
                    expansion.save(store, &format!("{prefix}.basis"));
                }
                Kind::Affine
            }
            Self::Neighbors(map) => {
                map.save(store, &format!("{prefix}.knn"));
                Kind::Neighbors
            }
        };
        store.put_value(prefix, &kind);
    }

    pub fn load(store: &Store, prefix: &str) -> Result<Self> {
        Ok(match store.get_value(prefix)? {
            Kind::Identity => Self::Identity,
            Kind::Affine => {
                let basis = format!("{prefix}.basis");
                Self::Affine(Box::new(Affine {
                    expansion: store
                        .has(&basis)
                        .then(|| Expansion::load(store, &basis))
                        .transpose()?,
                    matrix: store.get(&format!("{prefix}.matrix"))?,
                    bias: store.get(&format!("{prefix}.bias"))?,
                }))
            }
            Kind::Neighbors => {
                Self::Neighbors(Box::new(Neighbors::load(store, &format!("{prefix}.knn"))?))
            }
        })
    }
}

impl Affine {
    fn apply_block(&self, rows: ArrayView2<f32>, out: &mut [f32]) {
        match &self.expansion {
            Some(basis) => linalg::product_into(out, basis.expand(rows).view(), self.matrix.view()),
            None => linalg::product_into(out, rows, self.matrix.view()),
        }
        let bias = self.bias.as_slice().unwrap_or_default();
        for row in out.chunks_mut(bias.len()) {
            row.iter_mut().zip(bias).for_each(|(value, bias)| *value += bias);
        }
    }
}

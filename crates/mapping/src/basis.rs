//! Basis functions: features appended to the source vector, so that a regression can bend.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::random::{Purpose, permutation};
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checks::positive;
use crate::normalize::principal_axes;

/// A fit's time grows with the cube of this.
pub(crate) const MAX_FEATURES: usize = 6000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Basis {
    /// Products of the leading principal components.
    Polynomial(Polynomial),
    /// Gaussian bumps around some of the seeds.
    Radial(Radial),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Polynomial {
    /// The most factors in a product.
    degree: usize,
    /// How many principal components take part.
    components: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Radial {
    /// How many seeds, drawn at random, get a bump.
    centers: usize,
    /// A bump is `exp(-gamma × squared distance)`. By default, one over the seeds' total variance.
    gamma: Option<f64>,
}

impl Default for Polynomial {
    fn default() -> Self {
        Self { degree: 2, components: 30 }
    }
}

impl Default for Radial {
    fn default() -> Self {
        Self { centers: 1000, gamma: None }
    }
}

pub(crate) fn validate(basis: &Option<Basis>) -> Result<(), BadSetting> {
    match *basis {
        Some(Basis::Polynomial(Polynomial { degree, components })) => {
            require!((2..=5).contains(&degree), "mapping.basis.degree", "must be 2 to 5");
            require!(components > 0, "mapping.basis.components", "must be at least 1");
            let with_lower: f64 =
                (1..=degree).map(|d| 1.0 + components as f64 / d as f64).product();
            let terms = with_lower - 1.0 - components as f64;
            require!(
                terms <= MAX_FEATURES as f64,
                "mapping.basis",
                "would add {terms:.0} features, and the limit is {MAX_FEATURES}; \
                 lower its `components` or `degree`"
            );
        }
        Some(Basis::Radial(Radial { centers, gamma })) => {
            let allowed = 1..=MAX_FEATURES;
            require!(
                allowed.contains(&centers),
                "mapping.basis.centers",
                "must be 1 to {MAX_FEATURES}"
            );
            gamma.map_or(Ok(()), |gamma| positive("basis.gamma", gamma))?;
        }
        None => {}
    }
    Ok(())
}

/// A fitted basis. All kinds start from `x · matrix + offset`.
#[derive(Clone)]
pub struct Expansion {
    shape: Shape,
    matrix: Array2<f32>,
    offset: Array1<f32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Shape {
    Polynomial {
        degree: usize,
    },
    Radial {
        gamma: f64,
    },
    /// The radial features alone, without the vector itself.
    Kernel {
        gamma: f64,
    },
}

impl Basis {
    pub(crate) fn fit(&self, x: ArrayView2<f32>, seed: u64) -> Result<Expansion> {
        let mut centered = linalg::widen(x);
        let mean = linalg::center(&mut centered).mapv(|value| value as f32);
        let variance = (centered.pow2().sum() / x.nrows() as f64).max(1e-30);
        Ok(match *self {
            Self::Polynomial(Polynomial { degree, components }) => {
                let keep = components.min(x.ncols()) as f64;
                let (axes, shares) = principal_axes(linalg::narrow(centered.view()).view(), keep)?;
                // The components get a total variance of one, so that no degree swamps another.
                let matrix =
                    axes / (variance * shares.iter().sum::<f64>()).sqrt().max(1e-15) as f32;
                Expansion {
                    shape: Shape::Polynomial { degree },
                    offset: -mean.dot(&matrix),
                    matrix,
                }
            }
            Self::Radial(Radial { centers, gamma }) => {
                let gamma = gamma.unwrap_or(variance.recip());
                let mut rows = permutation(x.nrows(), seed, Purpose::Start);
                rows.truncate(centers);
                Expansion::around(x.select(Axis(0), &rows), Shape::Radial { gamma })
            }
        })
    }
}

impl Expansion {
    /// A Gaussian kernel to each landmark. `gamma` is in units of one over their total variance.
    pub(crate) fn kernel(landmarks: Array2<f32>, gamma: f64) -> Self {
        let gamma = gamma / linalg::total_variance(landmarks.view()).max(1e-30);
        Self::around(landmarks, Shape::Kernel { gamma })
    }

    fn around(centers: Array2<f32>, shape: Shape) -> Self {
        let offset = centers.map_axis(Axis(1), |center| -center.dot(&center));
        Self { shape, matrix: centers.reversed_axes() * 2.0, offset }
    }

    /// Each row's features. They begin with the row itself, except under a kernel.
    pub(crate) fn expand(&self, x: ArrayView2<f32>) -> Array2<f32> {
        let mut inner = linalg::product(x, self.matrix.view()) + &self.offset;
        let added = match self.shape {
            Shape::Polynomial { degree } => {
                let factors = products(inner.ncols(), degree);
                Array2::from_shape_fn((x.nrows(), factors.len()), |(row, feature)| {
                    factors[feature].iter().map(|&factor| inner[[row, factor]]).product()
                })
            }
            Shape::Radial { gamma } | Shape::Kernel { gamma } => {
                Zip::from(inner.rows_mut()).and(x.rows()).par_for_each(|mut inner, x| {
                    let own = x.dot(&x);
                    inner.mapv_inplace(|inner| (gamma as f32 * (inner - own).min(0.0)).exp());
                });
                inner
            }
        };
        if matches!(self.shape, Shape::Kernel { .. }) {
            return added;
        }
        let mut out = Array2::zeros((x.nrows(), x.ncols() + added.ncols()));
        out.slice_mut(s![.., ..x.ncols()]).assign(&x);
        out.slice_mut(s![.., x.ncols()..]).assign(&added);
        out
    }

    pub(crate) fn save(&self, store: &mut Store, prefix: &str) {
        store.put_value(prefix, &self.shape);
        store.put(&format!("{prefix}.matrix"), self.matrix.view());
        store.put(&format!("{prefix}.offset"), self.offset.view());
    }

    pub(crate) fn load(store: &Store, prefix: &str) -> Result<Self> {
        Ok(Self {
            shape: store.get_value(prefix)?,
            matrix: store.get(&format!("{prefix}.matrix"))?,
            offset: store.get(&format!("{prefix}.offset"))?,
        })
    }
}

/// The factors of every product of two to `degree` of `count` components.
fn products(count: usize, degree: usize) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    let mut level: Vec<Vec<usize>> = (0..count).map(|first| vec![first]).collect();
    for _ in 1..degree {
        let longer = |factors: Vec<usize>| {
            (factors[factors.len() - 1]..count).map(move |next| [&factors[..], &[next]].concat())
        };
        level = level.into_iter().flat_map(longer).collect();
        all.extend_from_slice(&level);
    }
    all
}

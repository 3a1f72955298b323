//! Networks that are averaged, and that may adjust the scores of a prior.

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;

use super::network::{List, Merged, Network, Output, outputs};
use crate::error::Result;
use crate::io::store::Store;
use crate::linalg;
use crate::progress::Task;
use crate::search::vectorized;

/// Each member leaves out its own share of the examples, so all get an unbiased output.
const MEMBERS: usize = 6;
/// The least and greatest value, mean and inverse spread that leave a feature as it is.
pub(super) const UNSCALED: [f32; 4] = [f32::MIN, f32::MAX, 0.0, 1.0];

/// A held-out word's candidates, with the answers.
pub(crate) struct Example {
    pub row: u32,
    pub weight: f32,
    pub features: Array2<f32>,
    pub right: Vec<bool>,
    /// Whether the word has a known translation with a vector, on the list or not.
    pub answered: bool,
    /// For a word whose translation nobody has given: the candidates that are known to be wrong.
    pub wrong: Option<Vec<bool>>,
}

pub(crate) struct Ensemble {
    /// The members' outputs are added to its own, and they see its score as one more feature.
    prior: Option<Box<Ensemble>>,
    /// Rows of each feature's least and greatest value, mean and inverse spread in training.
    scaling: Array2<f32>,
    members: Vec<Network>,
    merged: OnceLock<Merged>,
}

impl Ensemble {
    pub(super) fn of_one(scaling: Array2<f32>, network: Network) -> Self {
        Self { prior: None, scaling, members: vec![network], merged: OnceLock::new() }
    }

    /// One network with no hidden layer to speak of, on the features as they are.
    pub fn linear(weights: &[f32], intercept: f32) -> Self {
        let width = weights.len();
        let weight = |(row, _)| weights.get(row).copied().unwrap_or(intercept);
        let member = Network {
            hidden: Array2::zeros((width + 1, 1)),
            output: Array2::zeros((1, 2)),
            direct: Array2::from_shape_fn((width + 1, 2), weight),
        };
        Self::of_one(Array2::from_shape_fn((4, width), |(row, _)| UNSCALED[row]), member)
    }

    /// Also returns each example's outputs from the member that did not see it.
    pub fn train(
        examples: &[Example],
        prior: Option<Self>,
        seed: u64,
        task: &Task,
    ) -> Result<(Self, Vec<Vec<Output>>)> {
        let mut ensemble = Self {
            prior: prior.map(Box::new),
            scaling: Array2::zeros((4, 0)),
            members: Vec::new(),
            merged: OnceLock::new(),
        };
        let of_prior = |e: &Example| Some(ensemble.prior.as_ref()?.raw(e.features.view()));
        let priors: Vec<_> = examples.par_iter().map(of_prior).collect();
        ensemble.scaling = scaling(examples.iter().map(|example| &example.features));
        if ensemble.prior.is_some() {
            let scores = scaling(priors.iter().flatten());
            ensemble.scaling.push_column(scores.column(0)).ok();
            ensemble.scaling = ensemble.scaling.as_standard_layout().into_owned();
        }
        let scaled =
            |(e, prior): (&Example, &Option<_>)| ensemble.inputs(e.features.view(), prior.as_ref());
        let inputs: Vec<_> = examples.par_iter().zip(&priors).map(scaled).collect();
        let mean_weight = examples.iter().map(|e| e.weight).sum::<f32>() / examples.len() as f32;
        let list = |index: usize| List {
            inputs: &inputs[index],
            prior: priors[index].as_ref(),
            right: &examples[index].right,
            wrong: examples[index].wrong.as_deref(),
            weight: examples[index].weight / mean_weight,
        };
        let member = |number: usize| {
            let own = (0..examples.len()).filter(|index| index % MEMBERS != number);
            Network::train(own.map(list).collect(), seed.wrapping_add(number as u64), task)
        };
        ensemble.members = (0..MEMBERS).into_par_iter().map(member).collect::<Result<_>>()?;
        let alone: Vec<_> = ensemble.members.chunks(1).map(Merged::of).collect();
        let unseen = |(index, inputs): (usize, &Array2<f32>)| {
            let mut raw = alone[index % MEMBERS].forward(inputs.view());
            priors[index].iter().for_each(|prior| raw += prior);
            outputs(raw.view())
        };
        let unseen = inputs.par_iter().enumerate().map(unseen).collect();
        Ok((ensemble, unseen))
    }

    pub fn outputs(&self, features: ArrayView2<f32>) -> Vec<Output> {
        if features.is_empty() { Vec::new() } else { outputs(self.raw(features).view()) }
    }

    /// Each candidate's score and logit.
    pub(super) fn raw(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let prior = self.prior.as_ref().map(|prior| prior.raw(features));
        let merged = self.merged.get_or_init(|| Merged::of(&self.members));
        let mut sum = merged.forward(self.inputs(features, prior.as_ref()).view());
        prior.iter().for_each(|prior| sum += prior);
        sum
    }

    /// Whether any member has a weight on this feature.
    pub(super) fn uses(&self, column: usize) -> bool {
        self.members.iter().any(|member| member.hidden.row(column).iter().any(|&w| w != 0.0))
    }

    /// How far a feature's value is below the greatest in training.
    pub(super) fn short_of_greatest(&self, column: usize, value: f32) -> f32 {
        self.scaling[[1, column]]
            - value.max(self.scaling[[0, column]]).min(self.scaling[[1, column]])
    }

    /// Adds `slope` times [that distance](Self::short_of_greatest) to both outputs, of the prior if
    /// there is one.
    pub(super) fn tilt(&mut self, column: usize, slope: f32) {
        if let Some(prior) = &mut self.prior {
            return prior.tilt(column, slope);
        }
        let [_, high, mean, scale] = std::array::from_fn(|row| self.scaling[[row, column]]);
        self.merged.take();
        for Network { direct, .. } in &mut self.members {
            direct.row_mut(column).mapv_inplace(|weight| weight - slope / scale);
            direct.slice_mut(s![-1, ..]).mapv_inplace(|weight| weight + slope * (high - mean));
        }
    }

    /// The features, any prior's score, and a constant. Values are clamped to the range seen in
    /// training, beyond which a network only guesses.
    fn inputs(&self, features: ArrayView2<f32>, prior: Option<&Array2<f32>>) -> Array2<f32> {
        let width = self.scaling.ncols();
        let mut inputs = Array2::ones((features.nrows(), width + 1));
        inputs.slice_mut(s![.., ..features.ncols()]).assign(&features);
        prior.iter().for_each(|prior| inputs.column_mut(width - 1).assign(&prior.column(0)));
        let scaling = self.scaling.as_standard_layout();
        let [low, high, mean, scale] =
            std::array::from_fn(|row| &scaling.row(row).to_slice().unwrap_or_default()[..width]);
        vectorized(
            #[inline(always)]
            || {
                for row in linalg::elements_mut(&mut inputs).chunks_mut(width + 1) {
                    for (c, value) in row[..width].iter_mut().enumerate() {
                        *value = (value.max(low[c]).min(high[c]) - mean[c]) * scale[c];
                    }
                }
            },
        );
        inputs
    }

    pub fn save(&self, store: &mut Store, prefix: &str) {
        self.prior.iter().for_each(|prior| prior.save(store, &format!("{prefix}.prior")));
        store.put_value(prefix, &self.members.len());
        store.put(&format!("{prefix}.scaling"), self.scaling.view());
        for (number, member) in self.members.iter().enumerate() {
            store.put(&format!("{prefix}.{number}.hidden"), member.hidden.view());
            store.put(&format!("{prefix}.{number}.output"), member.output.view());
            store.put(&format!("{prefix}.{number}.direct"), member.direct.view());
        }
    }

    pub fn load(store: &Store, prefix: &str) -> Result<Self> {
        let member = |number: usize| {
            let part = |name: &str| store.get(&format!("{prefix}.{number}.{name}"));
            Ok(Network {
                hidden: part("hidden")?,
                output: part("output")?,
                direct: part("direct")?,
            })
        };
        let prior = format!("{prefix}.prior");
        Ok(Self {
            prior: store
                .has(&prior)
                .then(|| Self::load(store, &prior).map(Box::new))
                .transpose()?,
            scaling: store.get(&format!("{prefix}.scaling"))?,
            members: (0..store.get_value(prefix)?).map(member).collect::<Result<_>>()?,
            merged: OnceLock::new(),
        })
    }
}

/// Row by row, since the candidates of many words do not fit the cache.
fn scaling<'a>(parts: impl Iterator<Item = &'a Array2<f32>> + Clone) -> Array2<f32> {
    let width = parts.clone().next().map_or(0, Array2::ncols);
    let (mut ranges, mut sums) = (vec![[f32::MAX, f32::MIN]; width], vec![[0.0f64; 2]; width]);
    let mut count = 0.0;
    for row in parts.flat_map(|part| part.rows()) {
        count += 1.0;
        for (([low, high], [sum, squares]), &value) in ranges.iter_mut().zip(&mut sums).zip(row) {
            (*low, *high) = (low.min(value), high.max(value));
            (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value).powi(2));
        }
    }
    Array2::from_shape_fn((4, width), |(row, column)| {
        let ([low, high], [mean, square]) = (ranges[column], sums[column].map(|sum| sum / count));
        // The floor keeps a rare flag from becoming a huge input.
        let spread = (square - mean * mean).max(0.0).sqrt().max(0.02);
        [low, high, mean as f32, spread.recip() as f32][row]
    })
}

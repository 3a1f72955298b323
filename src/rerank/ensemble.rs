//! Networks that are averaged, and that may adjust the scores of a prior.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use rayon::prelude::*;

use super::network::{List, Network, Output, outputs, stack};
use crate::error::Result;
use crate::io::store::Store;
use crate::progress::Task;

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
}

impl Ensemble {
    pub(super) fn of_one(scaling: Array2<f32>, network: Network) -> Self {
        Self { prior: None, scaling, members: vec![network] }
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
        };
        let (mut inputs, priors): (Vec<_>, Vec<_>) =
            examples.par_iter().map(|e| ensemble.with_prior(e.features.view())).unzip();
        ensemble.scaling = scaling(&inputs);
        inputs.par_iter_mut().for_each(|inputs| *inputs = ensemble.inputs(inputs.view()));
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
        let unseen = |(index, inputs): (usize, &Array2<f32>)| {
            let mut raw = ensemble.members[index % MEMBERS].forward(inputs.view()).1;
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
        let (features, prior) = self.with_prior(features);
        let inputs = self.inputs(features.view());
        let mut sum = Array2::zeros((inputs.nrows(), 2));
        self.members.iter().for_each(|member| sum += &member.forward(inputs.view()).1);
        sum /= self.members.len() as f32;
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
        for Network { direct, .. } in &mut self.members {
            direct.row_mut(column).mapv_inplace(|weight| weight - slope / scale);
            direct.slice_mut(s![-1, ..]).mapv_inplace(|weight| weight + slope * (high - mean));
        }
    }

    /// The features followed by the prior's score, and the prior's outputs, if there is one.
    fn with_prior(&self, features: ArrayView2<f32>) -> (Array2<f32>, Option<Array2<f32>>) {
        let Some(prior) = &self.prior else { return (features.to_owned(), None) };
        let raw = prior.raw(features);
        let value = |(row, column)| features.get((row, column)).copied().unwrap_or(raw[[row, 0]]);
        (Array2::from_shape_fn((features.nrows(), features.ncols() + 1), value), Some(raw))
    }

    /// Values are clamped to the range seen in training, beyond which a network only guesses.
    fn inputs(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let mut inputs = Array2::ones((features.nrows(), features.ncols() + 1));
        let [low, high, mean, scale] = std::array::from_fn(|row| self.scaling.row(row));
        for (mut inputs, features) in inputs.rows_mut().into_iter().zip(features.rows()) {
            let scaled = Zip::from(inputs.slice_mut(s![..-1])).and(features);
            scaled.and(low).and(high).and(mean).and(scale).for_each(
                |input, value, &low, &high, mean, scale| {
                    *input = (value.max(low).min(high) - mean) * scale;
                },
            );
        }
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
        })
    }
}

fn scaling(lists: &[Array2<f32>]) -> Array2<f32> {
    let all = stack(lists.iter());
    let rows: [Array1<f32>; 4] = [
        all.fold_axis(Axis(0), f32::MAX, |low, &value| low.min(value)),
        all.fold_axis(Axis(0), f32::MIN, |high, &value| high.max(value)),
        all.sum_axis(Axis(0)) / all.nrows() as f32,
        // The floor keeps a rare flag from becoming a huge input.
        all.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(0.02).recip()),
    ];
    Array2::from_shape_fn((4, all.ncols()), |(row, column)| rows[row][column])
}

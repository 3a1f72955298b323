//! Networks that are averaged, and that may adjust the scores of a prior.

use std::sync::OnceLock;

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::Task;
use lexmap_core::store::Store;
use lexmap_linalg as linalg;
use lexmap_search::vectorized;
use ndarray::{Array2, ArrayView2, Axis, s};

use super::network::{Merged, Network, NetworkOutput, Regularization, TrainingList, outputs};
use super::text_prior::TextPrior;

/// Each member leaves out its own share of the examples, so all get an unbiased output.
pub(super) const MEMBERS: usize = 6;
/// The least and greatest value, mean and inverse spread that leave a feature as it is.
pub(super) const UNSCALED: [f32; 4] = [f32::MIN, f32::MAX, 0.0, 1.0];

/// A held-out word's candidates, with the answers.
pub struct Example {
    pub row: u32,
    pub weight: f32,
    pub features: Array2<f32>,
    pub right: Vec<bool>,
    /// Whether the word has a known translation with a vector, on the list or not.
    pub answered: bool,
    /// For a word whose translation nobody has given: the candidates that are known to be wrong.
    pub wrong: Option<Vec<bool>>,
    /// The candidates that the dictionary may lack only because they are obvious.
    pub doubtful: Vec<usize>,
    /// It was given no evidence, so it does not show how well the re-ranker does.
    pub withheld: bool,
}

pub struct Ensemble {
    /// The members' outputs are added to its own, and they see its score as one more feature.
    prior: Option<Box<Ensemble>>,
    /// Rows of each feature's least and greatest value, mean and inverse spread in training.
    scaling: Array2<f32>,
    members: Vec<Network>,
    merged: OnceLock<Merged>,
    /// It has the last word on the members' outputs.
    pub(super) text: Option<TextPrior>,
}

impl Ensemble {
    pub(super) fn of_one(scaling: Array2<f32>, network: Network) -> Self {
        Self { prior: None, scaling, members: vec![network], merged: OnceLock::new(), text: None }
    }

    /// Also returns each example's outputs from the member that did not see it. `priors` are the
    /// prior's outputs for the examples, and `shift` gives what a member adds to those.
    pub(super) fn train(
        examples: &[Example],
        prior: Self,
        priors: &[Array2<f32>],
        shift: &(dyn Fn(usize, usize) -> f32 + Sync),
        regularization: Regularization,
        seed: u64,
        task: &Task,
    ) -> Result<(Self, Vec<Vec<NetworkOutput>>)> {
        let mut scales = scaling(examples.iter().map(|example| &example.features));
        scales.push_column(scaling(priors.iter()).column(0)).ok();
        let mut ensemble = Self {
            prior: Some(Box::new(prior)),
            scaling: scales.as_standard_layout().into_owned(),
            members: Vec::new(),
            text: None,
            merged: OnceLock::new(),
        };
        let scaled = |n: usize| ensemble.inputs(examples[n].features.view(), Some(&priors[n]));
        let inputs: Vec<_> = parallel::map(examples.len(), scaled);
        let mean_weight = examples.iter().map(|e| e.weight).sum::<f32>() / examples.len() as f32;
        let taught = |index: usize| {
            let Example { right, wrong, doubtful, .. } = &examples[index];
            let kept: Vec<usize> =
                (0..right.len()).filter(|place| !doubtful.contains(place)).collect();
            let marks =
                |marks: &Vec<bool>| kept.iter().map(|&place| marks[place]).collect::<Vec<_>>();
            let rows = [&inputs[index], &priors[index]].map(|rows| rows.select(Axis(0), &kept));
            (rows, marks(right), wrong.as_ref().map(marks))
        };
        let taught: Vec<_> = parallel::map(examples.len(), taught);
        let member = |number: usize| {
            let own = (0..examples.len())
                .filter(|&index| index % MEMBERS != number && !taught[index].1.is_empty());
            let list = |index: usize| {
                let ([inputs, prior], right, wrong) = &taught[index];
                let (prior, weight) =
                    (prior + shift(number, index), examples[index].weight / mean_weight);
                TrainingList { inputs, prior, right, wrong: wrong.as_deref(), weight }
            };
            Network::train(
                own.map(list).collect(),
                regularization,
                seed.wrapping_add(number as u64),
                task,
            )
        };
        ensemble.members = parallel::map::<_, Result<_>>(MEMBERS, member)?;
        let alone: Vec<_> = ensemble.members.chunks(1).map(Merged::of).collect();
        let unseen = |index: usize| {
            let (member, inputs) = (index % MEMBERS, &inputs[index]);
            let raw = alone[member].forward(inputs.view()) + &priors[index] + shift(member, index);
            outputs(raw.view())
        };
        let unseen = parallel::map(inputs.len(), unseen);
        Ok((ensemble, unseen))
    }

    pub fn outputs(&self, features: ArrayView2<f32>) -> Vec<NetworkOutput> {
        if features.is_empty() { Vec::new() } else { outputs(self.raw(features).view()) }
    }

    /// Each candidate's score and logit.
    pub(super) fn raw(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let prior = self.prior.as_ref().map(|prior| prior.raw(features));
        let merged = self.merged.get_or_init(|| Merged::of(&self.members));
        let mut sum = merged.forward(self.inputs(features, prior.as_ref()).view());
        if let Some(prior) = &prior {
            sum += prior;
        }
        if let Some(text) = &self.text {
            text.revise(&mut sum, features);
        }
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
        if let Some(prior) = prior {
            inputs.column_mut(width - 1).assign(&prior.column(0));
        }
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
        if let Some(prior) = &self.prior {
            prior.save(store, &format!("{prefix}.prior"));
        }
        if let Some(text) = &self.text {
            store.put_value(&format!("{prefix}.text"), text);
        }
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
            text: store.get_value(&format!("{prefix}.text"))?,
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

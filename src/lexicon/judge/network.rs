//! Small neural networks that score a list of candidates, one hidden layer each.

use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::training::Example;
use crate::error::Result;
use crate::linalg::{cross, product};
use crate::progress::Task;
use crate::random::{Purpose, generator};
use crate::store::Store;

/// Each member leaves out its own share of the examples, so all get an unbiased verdict.
const MEMBERS: usize = 6;
const HIDDEN: usize = 48;
const EPOCHS: usize = 12;
/// Words per step.
const BATCH: usize = 32;
const LEARNING_RATE: f32 = 0.01;
/// Weight decay, divided by the number of words: the fewer there are, the simpler the model.
const DECAY: f32 = 15.0;

/// A network's view of one candidate.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Verdict {
    /// Its share of a softmax over the list and the outcome that no candidate is right.
    pub share: f32,
    /// The log odds that it is right, whatever the others are.
    pub odds: f32,
}

impl Verdict {
    /// Best first.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.share.total_cmp(&self.share)
    }
}

pub(super) struct Ensemble {
    /// Rows of each feature's least and greatest value, mean and inverse spread in training.
    scaling: Array2<f32>,
    members: Vec<Network>,
}

/// Inputs end in a constant one. Both outputs see the inputs as well as the hidden units.
#[derive(Clone)]
struct Network {
    hidden: Array2<f32>,
    output: Array2<f32>,
    direct: Array2<f32>,
}

/// One word's candidates, ready for training.
struct List<'a> {
    inputs: &'a Array2<f32>,
    right: &'a [bool],
    weight: f32,
}

impl Ensemble {
    /// One network with no hidden layer to speak of, on the features as they are.
    pub fn linear(weights: &[f32], intercept: f32) -> Self {
        let (width, unscaled) = (weights.len(), [f32::MIN, f32::MAX, 0.0, 1.0]);
        let weight = |(row, _)| weights.get(row).copied().unwrap_or(intercept);
        let member = Network {
            hidden: Array2::zeros((width + 1, 1)),
            output: Array2::zeros((1, 2)),
            direct: Array2::from_shape_fn((width + 1, 2), weight),
        };
        Self {
            scaling: Array2::from_shape_fn((4, width), |(row, _)| unscaled[row]),
            members: vec![member],
        }
    }

    /// Also returns each example's verdicts from the member that did not see it.
    pub fn train(
        examples: &[Example],
        seed: u64,
        task: &Task,
    ) -> Result<(Self, Vec<Vec<Verdict>>)> {
        let mut ensemble = Self { scaling: scaling(examples), members: Vec::new() };
        let inputs: Vec<Array2<f32>> =
            examples.par_iter().map(|e| ensemble.inputs(e.features.view())).collect();
        let mean_weight = examples.iter().map(|e| e.weight).sum::<f32>() / examples.len() as f32;
        let list = |index: usize| List {
            inputs: &inputs[index],
            right: &examples[index].right,
            weight: examples[index].weight / mean_weight,
        };
        let member = |number: usize| {
            let own = (0..examples.len()).filter(|index| index % MEMBERS != number);
            Network::train(own.map(list).collect(), seed.wrapping_add(number as u64), task)
        };
        ensemble.members = (0..MEMBERS).into_par_iter().map(member).collect::<Result<_>>()?;
        let unseen = |(index, inputs): (usize, &Array2<f32>)| {
            verdicts(ensemble.members[index % MEMBERS].forward(inputs.view()).1.view())
        };
        let verdicts = inputs.par_iter().enumerate().map(unseen).collect();
        Ok((ensemble, verdicts))
    }

    pub fn verdicts(&self, features: ArrayView2<f32>) -> Vec<Verdict> {
        if features.is_empty() {
            return Vec::new();
        }
        let inputs = self.inputs(features);
        let mut sum = Array2::zeros((inputs.nrows(), 2));
        self.members.iter().for_each(|member| sum += &member.forward(inputs.view()).1);
        verdicts((sum / self.members.len() as f32).view())
    }

    /// Values are clamped to the range seen in training, beyond which a network only guesses.
    fn inputs(&self, features: ArrayView2<f32>) -> Array2<f32> {
        Array2::from_shape_fn((features.nrows(), features.ncols() + 1), |(row, column)| {
            features.get((row, column)).map_or(1.0, |value| {
                let [low, high, mean, scale] = std::array::from_fn(|i| self.scaling[[i, column]]);
                (value.max(low).min(high) - mean) * scale
            })
        })
    }

    pub fn save(&self, store: &mut Store, prefix: &str) {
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
        Ok(Self {
            scaling: store.get(&format!("{prefix}.scaling"))?,
            members: (0..store.get_value(prefix)?).map(member).collect::<Result<_>>()?,
        })
    }
}

fn scaling(examples: &[Example]) -> Array2<f32> {
    let all = stack(examples.iter().map(|example| &example.features));
    let rows: [Array1<f32>; 4] = [
        all.fold_axis(Axis(0), f32::MAX, |low, &value| low.min(value)),
        all.fold_axis(Axis(0), f32::MIN, |high, &value| high.max(value)),
        all.sum_axis(Axis(0)) / all.nrows() as f32,
        // The floor keeps a rare flag from becoming a huge input.
        all.std_axis(Axis(0), 0.0).mapv(|spread| spread.max(0.02).recip()),
    ];
    Array2::from_shape_fn((4, all.ncols()), |(row, column)| rows[row][column])
}

fn stack<'a>(parts: impl Iterator<Item = &'a Array2<f32>>) -> Array2<f32> {
    ndarray::concatenate(Axis(0), &parts.map(|part| part.view()).collect::<Vec<_>>())
        .unwrap_or_default()
}

fn verdicts(outputs: ArrayView2<f32>) -> Vec<Verdict> {
    let best = outputs.column(0).fold(0.0f32, |best, &score| best.max(score));
    let total =
        (-best).exp() + outputs.column(0).iter().map(|score| (score - best).exp()).sum::<f32>();
    let verdict = |row: ndarray::ArrayView1<f32>| Verdict {
        share: (row[0] - best).exp() / total,
        odds: row[1],
    };
    outputs.rows().into_iter().map(verdict).collect()
}

pub(super) fn sigmoid(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

impl Network {
    /// By Adam (Kingma and Ba, 2015), with a learning rate that falls to zero.
    fn train(mut lists: Vec<List>, seed: u64, task: &Task) -> Result<Self> {
        let mut rng = generator(seed, Purpose::Start);
        let width = lists[0].inputs.ncols();
        let zero = Self {
            hidden: Array2::zeros((width, HIDDEN)),
            output: Array2::zeros((HIDDEN, 2)),
            direct: Array2::zeros((width, 2)),
        };
        let (mut network, mut mean, mut square) = (zero.clone(), zero.clone(), zero);
        network.hidden.mapv_inplace(|_| rng.random_range(-1.0..1.0) / (width as f32).sqrt());
        network.direct.row_mut(width - 1).fill(-4.0);
        let batches = lists.len().div_ceil(BATCH);
        let epochs = EPOCHS.max(250 / batches);
        let decay = DECAY / lists.len() as f32;
        for epoch in 0..epochs {
            task.advance(0)?;
            lists.shuffle(&mut rng);
            for (step, batch) in (epoch * batches + 1..).zip(lists.chunks(BATCH)) {
                let rate = LEARNING_RATE * (1.0 - step as f32 / (epochs * batches) as f32);
                let rate = rate * (1.0 - 0.99f32.powi(step as i32)).sqrt()
                    / (1.0 - 0.9f32.powi(step as i32));
                let mut gradient = network.gradient(batch, decay);
                let parts = network.parts().into_iter().zip(gradient.parts());
                for ((weights, gradient), (mean, square)) in
                    parts.zip(mean.parts().into_iter().zip(square.parts()))
                {
                    Zip::from(weights).and(gradient).and(mean).and(square).for_each(
                        |weight, slope, mean, square| {
                            *mean += 0.1 * (*slope - *mean);
                            *square += 0.01 * (*slope * *slope - *square);
                            *weight -= rate * *mean / (square.sqrt() + 1e-6);
                            // Subnormal weights would slow every product down.
                            *weight = if weight.abs() < 1e-8 { 0.0 } else { *weight };
                        },
                    );
                }
            }
        }
        Ok(network)
    }

    fn parts(&mut self) -> [&mut Array2<f32>; 3] {
        [&mut self.hidden, &mut self.output, &mut self.direct]
    }

    /// The hidden units and the two outputs.
    fn forward(&self, inputs: ArrayView2<f32>) -> (Array2<f32>, Array2<f32>) {
        let hidden = product(inputs, self.hidden.view()).mapv_into(|value| value.max(0.0));
        let outputs =
            product(hidden.view(), self.output.view()) + product(inputs, self.direct.view());
        (hidden, outputs)
    }

    /// Of both outputs' cross-entropy per word.
    fn gradient(&self, batch: &[List], decay: f32) -> Self {
        let inputs = stack(batch.iter().map(|list| list.inputs));
        let (hidden, mut errors) = self.forward(inputs.view());
        let mut start = 0;
        for List { right, weight, .. } in batch {
            let mut errors = errors.slice_mut(s![start..start + right.len(), ..]);
            start += right.len();
            let answers = right.iter().filter(|&&right| right).count().max(1) as f32;
            for (row, (verdict, &right)) in verdicts(errors.view()).iter().zip(*right).enumerate() {
                errors[[row, 0]] = verdict.share - f32::from(right) / answers;
                errors[[row, 1]] = 0.5 * (sigmoid(verdict.odds) - f32::from(right));
            }
            errors *= *weight;
        }
        errors /= batch.len() as f32;
        let mut back = product(errors.view(), self.output.t());
        back.zip_mut_with(&hidden, |error, &unit| *error = if unit > 0.0 { *error } else { 0.0 });
        let mut direct = cross(inputs.view(), errors.view());
        // The last row holds the intercepts, which do not decay.
        direct.slice_mut(s![..-1, ..]).scaled_add(decay, &self.direct.slice(s![..-1, ..]));
        Self {
            hidden: cross(inputs.view(), back.view()) + &self.hidden * decay,
            output: cross(hidden.view(), errors.view()) + &self.output * decay,
            direct,
        }
    }
}

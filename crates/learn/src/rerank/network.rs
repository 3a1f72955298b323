//! A small neural network that scores a list of candidates, and how it is trained.

use lexmap_core::error::Result;
use lexmap_core::progress::Task;
use lexmap_core::random::{Purpose, generator};
use lexmap_linalg::{elements_mut, product_into};
use lexmap_search::dot;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};
use rand::RngExt;
use rand::seq::SliceRandom;

/// The network only adjusts a prior, so it needs few units and steps.
const HIDDEN: usize = 16;
const EPOCHS: usize = 6;
/// Words per step.
const BATCH: usize = 32;
const LEARNING_RATE: f32 = 0.01;
/// With fewer words than this, a tight weight decay is more than doubled.
const FEW_WORDS: f32 = 500.0;

/// How closely a network is held to the prior that it adjusts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Regularization {
    Tight,
    /// For spaces that are much poorer than those the prior was trained on.
    Loose,
    /// For a prior that reads a translated text.
    Text,
}

impl Regularization {
    /// The least number of steps, and the weight decay: the fewer the words, the simpler the model.
    fn settings(self, words: f32) -> (usize, f32) {
        match self {
            Self::Tight => (250, 120.0 * (1.0 + FEW_WORDS / words) / words),
            Self::Loose => (600, 20.0 / words),
            Self::Text => (300, 450.0 / words),
        }
    }
}

/// A network's view of one candidate.
#[derive(Debug, Clone, Copy, Default)]
pub struct NetworkOutput {
    /// Its share of a softmax over the list and the outcome that no candidate is right.
    pub probability: f32,
    /// The log odds that it is right, whatever the others are.
    pub logit: f32,
}

impl NetworkOutput {
    /// Puts the better first.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.probability.total_cmp(&self.probability)
    }
}

/// Inputs end in a constant one. Both outputs see the inputs as well as the hidden units.
#[derive(Clone)]
pub(super) struct Network {
    pub hidden: Array2<f32>,
    pub output: Array2<f32>,
    pub direct: Array2<f32>,
}

/// One word's candidates, ready for training.
pub(super) struct TrainingList<'a> {
    pub inputs: &'a Array2<f32>,
    /// The prior's two outputs for each candidate, to which the network's are added.
    pub prior: Array2<f32>,
    pub right: &'a [bool],
    pub wrong: Option<&'a [bool]>,
    pub weight: f32,
}

/// The mean of several networks, as one whose first layer is a single product.
pub(super) struct Merged {
    /// The weights of every hidden unit, and then the direct ones of the two outputs.
    first: Array2<f32>,
    /// For each output, the weights of the hidden units.
    second: [Vec<f32>; 2],
}

impl Merged {
    pub fn of(members: &[Network]) -> Self {
        let share = (members.len() as f32).recip();
        let direct = members.iter().map(|member| &member.direct * share).reduce(|a, b| a + b);
        let parts = members.iter().map(|member| &member.hidden).chain(&direct);
        let parts: Vec<_> = parts.map(|part| part.view()).collect();
        let first = ndarray::concatenate(Axis(1), &parts).unwrap_or_default();
        let second = [0, 1].map(|output| {
            members.iter().flat_map(|m| m.output.column(output)).map(|w| w * share).collect()
        });
        Self { first: first.as_standard_layout().into_owned(), second }
    }

    /// Each candidate's score and logit.
    pub fn forward(&self, inputs: ArrayView2<f32>) -> Array2<f32> {
        self.layers(inputs).1
    }

    /// The first layer, with its hidden units rectified, and the two outputs.
    fn layers(&self, inputs: ArrayView2<f32>) -> (Array2<f32>, Array2<f32>) {
        let (width, mut outputs) = (self.first.ncols(), Array2::zeros((inputs.nrows(), 2)));
        let mut layer = Array2::zeros((inputs.nrows(), width));
        let sums = elements_mut(&mut layer);
        product_into(sums, inputs, self.first.view());
        for (sums, outputs) in sums.chunks_mut(width).zip(elements_mut(&mut outputs).chunks_mut(2))
        {
            let (hidden, direct) = sums.split_at_mut(width - 2);
            hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
            for output in 0..2 {
                outputs[output] = dot(hidden, &self.second[output]) + direct[output];
            }
        }
        (layer, outputs)
    }
}

/// The rows of all the parts, which are equally wide.
fn stack<'a>(parts: impl Iterator<Item = &'a Array2<f32>> + Clone) -> Array2<f32> {
    let rows = parts.clone().map(Array2::nrows).sum();
    let width = parts.clone().next().map_or(0, Array2::ncols);
    let mut cells = Vec::with_capacity(rows * width);
    for part in parts {
        cells.extend_from_slice(part.as_standard_layout().as_slice().unwrap_or_default());
    }
    Array2::from_shape_vec((rows, width), cells).unwrap_or_default()
}

pub(super) fn outputs(raw: ArrayView2<f32>) -> Vec<NetworkOutput> {
    let best = raw.column(0).fold(0.0f32, |best, &score| best.max(score));
    let output =
        |row| NetworkOutput { probability: (raw[[row, 0]] - best).exp(), logit: raw[[row, 1]] };
    let mut outputs: Vec<NetworkOutput> = (0..raw.nrows()).map(output).collect();
    let total = (-best).exp() + outputs.iter().map(|output| output.probability).sum::<f32>();
    outputs.iter_mut().for_each(|output| output.probability /= total);
    outputs
}

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Network {
    /// Trains by Adam (Kingma and Ba, 2015), with a learning rate that falls to zero.
    pub fn train(
        mut lists: Vec<TrainingList>,
        regularization: Regularization,
        seed: u64,
        task: &Task,
    ) -> Result<Self> {
        let mut rng = generator(seed, Purpose::Start);
        let width = lists[0].inputs.ncols();
        let zero = Self {
            hidden: Array2::zeros((width, HIDDEN)),
            output: Array2::zeros((HIDDEN, 2)),
            direct: Array2::zeros((width, 2)),
        };
        let (mut network, mut mean, mut square) = (zero.clone(), zero.clone(), zero);
        network.hidden.mapv_inplace(|_| rng.random_range(-1.0..1.0) / (width as f32).sqrt());
        let batches = lists.len().div_ceil(BATCH);
        let (steps, decay) = regularization.settings(lists.len() as f32);
        let epochs = EPOCHS.max(steps / batches);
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

    /// The gradient of both outputs' cross-entropy per word, plus the weight decay.
    fn gradient(&self, batch: &[TrainingList], decay: f32) -> Self {
        let inputs = stack(batch.iter().map(|list| list.inputs));
        let merged = Merged::of(std::slice::from_ref(self));
        let (mut layer, mut errors) = merged.layers(inputs.view());
        let mut start = 0;
        for TrainingList { prior, right, wrong, weight, .. } in batch {
            let mut errors = errors.slice_mut(s![start..start + right.len(), ..]);
            start += right.len();
            errors += prior;
            let answers = right.iter().filter(|&&right| right).count().max(1) as f32;
            for (row, (output, &right)) in outputs(errors.view()).iter().zip(*right).enumerate() {
                errors[[row, 0]] = output.probability - f32::from(right) / answers;
                errors[[row, 1]] = 0.5 * (sigmoid(output.logit) - f32::from(right));
            }
            if let Some(wrong) = wrong {
                // All that is known is that the answer is none of these, so the loss is the negative
                // logarithm of what the others share.
                let rows = errors.rows().into_iter().zip(*wrong);
                let rest = 1.0 - rows.filter(|row| *row.1).map(|row| row.0[0]).sum::<f32>();
                for (mut row, _) in errors.rows_mut().into_iter().zip(*wrong).filter(|row| !*row.1)
                {
                    row[0] -= (row[0] / rest.max(f32::MIN_POSITIVE)).min(1.0);
                    row[1] = 0.0;
                }
            }
            errors *= *weight;
        }
        errors /= batch.len() as f32;
        let (width, units) = (layer.ncols(), self.hidden.ncols());
        let mut output = Array2::zeros((2, width));
        product_into(elements_mut(&mut output), errors.t(), layer.view());
        // Each sum of the first layer gives way to the slope of the loss in it.
        let [scores, logits] = &merged.second;
        let rows = elements_mut(&mut layer).chunks_mut(width);
        for (row, errors) in rows.zip(elements_mut(&mut errors).chunks(2)) {
            for (unit, (score, logit)) in row.iter_mut().zip(scores.iter().zip(logits)) {
                *unit = if *unit > 0.0 { errors[0] * score + errors[1] * logit } else { 0.0 };
            }
            row[units..].copy_from_slice(errors);
        }
        let mut first = Array2::zeros((width, inputs.ncols()));
        product_into(elements_mut(&mut first), layer.t(), inputs.view());
        let mut direct = first.slice(s![units.., ..]).t().to_owned();
        // The last row holds the intercepts, which do not decay.
        direct.slice_mut(s![..-1, ..]).scaled_add(decay, &self.direct.slice(s![..-1, ..]));
        Self {
            hidden: &self.hidden * decay + first.slice(s![..units, ..]).t(),
            output: &self.output * decay + output.slice(s![.., ..units]).t(),
            direct,
        }
    }
}

#[cfg(test)]
mod tests {
    use lexmap_testing::random;

    use super::*;

    const DECAY: f32 = 0.1;

    /// The loss from its definition, in double precision.
    fn loss(weights: &[Array2<f64>; 3], batch: &[TrainingList]) -> f64 {
        let [hidden, output, direct] = weights;
        let of_word = |list: &TrainingList| {
            let inputs = list.inputs.mapv(f64::from);
            let mut raw = inputs.dot(hidden).mapv(|x| x.max(0.0)).dot(output) + inputs.dot(direct);
            raw += &list.prior.mapv(f64::from);
            let answers = list.right.iter().filter(|&&right| right).count() as f64;
            let mut loss = (1.0 + raw.column(0).exp().sum()).ln();
            if let Some(wrong) = list.wrong {
                let rows = || raw.rows().into_iter().zip(wrong);
                loss -= rows().filter(|row| !row.1).map(|row| row.0[0].exp()).sum::<f64>().ln_1p();
                loss += rows()
                    .filter(|row| *row.1)
                    .map(|row| 0.5 * row.0[1].exp().ln_1p())
                    .sum::<f64>();
                return loss * f64::from(list.weight);
            }
            for (row, &right) in raw.rows().into_iter().zip(list.right) {
                loss += 0.5 * row[1].exp().ln_1p();
                loss -= if right { row[0] / answers + 0.5 * row[1] } else { 0.0 };
            }
            loss * f64::from(list.weight)
        };
        let squares =
            hidden.pow2().sum() + output.pow2().sum() + direct.slice(s![..-1, ..]).pow2().sum();
        batch.iter().map(of_word).sum::<f64>() / batch.len() as f64
            + f64::from(DECAY) / 2.0 * squares
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let part = |rows, columns, seed| random::<f32>(rows, columns, seed) * 0.5;
        let mut network =
            Network { hidden: part(5, 7, 1), output: part(7, 2, 2), direct: part(5, 2, 3) };
        let inputs = [random(3, 5, 4), random(4, 5, 5), random(2, 5, 6)];
        let right: [&[bool]; 3] = [&[false, true, false], &[true, false, true, false], &[false; 2]];
        let priors = [random(3, 2, 7), random(4, 2, 8), random(2, 2, 9)];
        let mut batch: Vec<TrainingList> = (0..3)
            .map(|n| TrainingList {
                inputs: &inputs[n],
                prior: priors[n].clone(),
                right: right[n],
                wrong: None,
                weight: 0.5 + n as f32,
            })
            .collect();
        let wrong = Some(&[true, false, true, false][..]);
        batch.push(TrainingList {
            inputs: &inputs[1],
            prior: priors[1].clone(),
            right: &[false; 4],
            wrong,
            weight: 1.0,
        });
        let mut gradient = network.gradient(&batch, DECAY);
        let weights = network.parts().map(|part| part.mapv(f64::from));
        for (part, slopes) in gradient.parts().into_iter().enumerate() {
            for (place, &slope) in slopes.indexed_iter() {
                let moved = |step: f64| {
                    let mut weights = weights.clone();
                    weights[part][place] += step;
                    loss(&weights, &batch)
                };
                let expected = (moved(1e-6) - moved(-1e-6)) / 2e-6;
                assert!((f64::from(slope) - expected).abs() < 1e-4, "{part} {place:?}");
            }
        }
    }
}

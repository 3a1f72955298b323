//! Least squares by gradient descent, on the loss `(‖XW − Y‖² + λ‖W‖²) / n` of centred pairs.
//!
//! Full batches use Nesterov's momentum with restarts (O'Donoghue and Candès, 2015). Mini-batches
//! use SVRG (Johnson and Zhang, 2013), whose noise dies away at a constant learning rate. Both
//! reach the closed form.

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Progress, Task};
use lexmap_core::random::{Purpose, generator};
use lexmap_linalg as linalg;
use ndarray::Array2;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::regression::Regression;
use crate::{Diagnostics, Fit};

struct Objective<'a, 'b> {
    data: &'a Regression<'b>,
    lambda: f64,
    pairs: f64,
}

/// Weights, with the gradient there.
#[derive(Clone)]
struct Point {
    weights: Array2<f64>,
    gradient: Array2<f64>,
}

pub(crate) fn descend(
    data: &Regression,
    lambda: f64,
    settings: &Descent,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Fit> {
    let objective = Objective { data, lambda, pairs: data.pairs() as f64 };
    let batch = settings.batch_size.filter(|&size| size < data.pairs());
    let safe_rate = objective.safe_rate(batch)?;
    let rate = settings.learning_rate.unwrap_or(safe_rate);
    let mut rng = generator(seed, Purpose::Start);
    let mut point = objective.at(objective.start(&mut rng));
    let mut previous = point.clone();
    let first_loss = objective.loss(&point);
    let goal = settings.tolerance * 2.0 * norm(&data.xy) / objective.pairs;
    let (mut losses, mut streak, mut converged) = (Vec::new(), 0.0, false);

    let task = Task::start(progress, "descending", settings.epochs as u64);
    while !converged && losses.len() < settings.epochs {
        let weights = match batch {
            Some(size) => objective.epoch(&point, size, rate, &mut rng),
            None => accelerated_step(&point, &previous, rate, streak / (streak + 3.0)),
        };
        previous = std::mem::replace(&mut point, objective.at(weights));
        let uphill = (&point.gradient * &(&point.weights - &previous.weights)).sum() > 0.0;
        streak = if uphill { 0.0 } else { streak + 1.0 };
        let loss = objective.loss(&point);
        losses.push(loss);
        if !loss.is_finite() || loss > 10.0 * first_loss {
            return Err(Error::Numerical(format!(
                "gradient descent diverged in epoch {} at learning rate {rate}; lower \
                 `mapping.learning_rate` to about {safe_rate:.2e}, or leave it out",
                losses.len()
            )));
        }
        converged = norm(&point.gradient) <= goal;
        task.advance(1)?;
    }
    if !converged {
        progress.warn(&format!(
            "gradient descent has not converged after {} epochs; raise `mapping.epochs`, or leave \
             out `mapping.learning_rate`",
            settings.epochs
        ));
    }
    let diagnostics =
        Diagnostics { loss: losses, converged: Some(converged), ..Default::default() };
    Ok(data.finish(&point.weights, diagnostics))
}

/// The gradient is linear in the weights, so its value ahead follows from the last two.
fn accelerated_step(point: &Point, previous: &Point, rate: f64, momentum: f64) -> Array2<f64> {
    let stepped = |point: &Point| &point.weights - &(&point.gradient * rate);
    stepped(point) * (1.0 + momentum) - stepped(previous) * momentum
}

fn norm(matrix: &Array2<f64>) -> f64 {
    matrix.iter().map(|value| value * value).sum::<f64>().sqrt()
}

impl Objective<'_, '_> {
    fn at(&self, weights: Array2<f64>) -> Point {
        let mut gradient = linalg::product(self.data.xx.view(), weights.view()) - &self.data.xy;
        gradient.scaled_add(self.lambda, &weights);
        Point { weights, gradient: gradient * (2.0 / self.pairs) }
    }

    fn loss(&self, point: &Point) -> f64 {
        let slope = &point.gradient * 0.5 - &self.data.xy / self.pairs;
        ((slope * &point.weights).sum() + self.data.yy.sum() / self.pairs).max(0.0)
    }

    /// Small random weights within the span of the seeds. Descent never leaves that span, so it
    /// ends at the minimum-norm solution, as the closed form does.
    fn start(&self, rng: &mut ChaCha8Rng) -> Array2<f64> {
        let noise =
            Array2::from_shape_simple_fn(self.data.xy.dim(), || rng.random_range(-1.0..1.0));
        let spanned = linalg::product(self.data.xx.view(), noise.view());
        let size = 0.1 * norm(&self.data.xy) / norm(&self.data.xx).max(f64::MIN_POSITIVE);
        &spanned * (size / norm(&spanned).max(f64::MIN_POSITIVE))
    }

    /// The inverse of the largest curvature that a batch can be expected to have.
    fn safe_rate(&self, batch: Option<usize>) -> Result<f64> {
        let (largest, _) = linalg::leading_eigenpair(self.data.xx.view())?;
        let noise = batch.map_or(0.0, |size| 2.0 * self.data.xx.diag().sum() / size as f64);
        Ok(self.pairs / (2.0 * (largest + noise + self.lambda)).max(1e-100))
    }

    /// One pass in mini-batches, each correcting the full gradient at `anchor`.
    fn epoch(&self, anchor: &Point, size: usize, rate: f64, rng: &mut ChaCha8Rng) -> Array2<f64> {
        let mut order: Vec<usize> = (0..self.data.pairs()).collect();
        order.shuffle(rng);
        let mut moved = Array2::<f64>::zeros(anchor.weights.dim());
        for rows in order.chunks(size) {
            let x = linalg::widen(self.data.features_of(rows).view()) - &self.data.x_mean;
            let change = linalg::cross(x.view(), linalg::product(x.view(), moved.view()).view());
            // A short last batch takes a step in proportion.
            let step = rate * rows.len() as f64 / size as f64;
            let (per_row, decay) = (2.0 / rows.len() as f64, 2.0 * self.lambda / self.pairs);
            ndarray::Zip::from(&mut moved).and(&change).and(&anchor.gradient).for_each(
                |moved, change, gradient| {
                    *moved -= step * (gradient + per_row * change + decay * *moved)
                },
            );
        }
        moved + &anchor.weights
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Descent {
    /// The gradient solver's step, on the loss per pair. By default, the largest that is safe.
    pub learning_rate: Option<f64>,
    /// Pairs per step of the gradient solver. By default, all.
    pub batch_size: Option<usize>,
    /// The most passes that the gradient solver makes over the pairs.
    pub epochs: usize,
    /// The gradient solver stops when the gradient is this share of its size at zero weights.
    pub tolerance: f64,
}

impl Default for Descent {
    fn default() -> Self {
        Self { learning_rate: None, batch_size: None, epochs: 2000, tolerance: 1e-6 }
    }
}

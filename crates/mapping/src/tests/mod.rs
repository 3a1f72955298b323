//! Fits from settings written as in a config.

mod agreement;
mod every_method;
mod iterative;
mod wide;

use std::sync::Mutex;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use ndarray::Array2;

use super::*;

#[derive(Default)]
struct Warnings(Mutex<String>);

impl Progress for Warnings {
    fn warn(&self, message: &str) {
        self.0.lock().unwrap().push_str(message);
    }
}

/// `settings` is a method's name and then its keys, such as `ridge, lambda: 2`.
fn method(settings: &str) -> Method {
    let method: Method = serde_yaml::from_str(&format!("{{ method: {settings} }}")).unwrap();
    method.validate().unwrap();
    method
}

fn problem<'a>(x: &'a Array2<f32>, y: &'a Array2<f32>) -> Problem<'a> {
    Problem { source: x.view(), target: y.view(), keep_target: false, seed: 0 }
}

fn first_rows(count: usize) -> Vec<RowPair> {
    (0..count as u32).map(|row| (row, row)).collect()
}

/// The fit and its warnings.
fn try_fit<'a>(
    settings: &str,
    problem: Problem<'a>,
    pairs: &'a [RowPair],
) -> Result<(Fit, String)> {
    let warnings = Warnings::default();
    let fit = Trainer::new(problem, pairs).fit(&method(settings), &warnings)?;
    Ok((fit, warnings.0.into_inner().unwrap()))
}

/// Pairs each row of `x` with that of `y`.
fn fit(settings: &str, x: &Array2<f32>, y: &Array2<f32>) -> (Fit, String) {
    try_fit(settings, problem(x, y), &first_rows(x.nrows())).expect(settings)
}

fn mapped(fit: &Fit, x: &Array2<f32>) -> Array2<f32> {
    fit.map.source.apply(x.view()).unwrap()
}

/// Inner products in the shared space, which do not depend on the signs of its axes.
fn similarities(map: &Map, x: &Array2<f32>, y: &Array2<f32>) -> Array2<f32> {
    map.source.apply(x.view()).unwrap().dot(&map.target.apply(y.view()).unwrap().t())
}

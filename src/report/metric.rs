//! A test score by its path in results.json, such as `precision_at.1`, and how people read it.

use serde::Serialize;

/// The mean of several runs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Figure {
    pub mean: f64,
    /// The sample standard deviation, where there are two runs or more.
    pub spread: Option<f64>,
}

impl Figure {
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        // About the first value, so that equal values have exactly that mean and no spread.
        let first = values.first()?;
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Some(Self { mean, spread: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()) })
    }
}

pub(crate) fn heading(metric: &str) -> String {
    let names = [
        ("precision_by_lemma_at.", "lemma P@"),
        ("precision_at.", "P@"),
        ("mrr_at.", "MRR@"),
        ("neighbor_overlap_at.", "overlap@"),
        ("source_overlap_at.", "no map@"),
    ];
    let named = names.iter().fold(metric.to_owned(), |text, (key, name)| text.replace(key, name));
    if named == "r2" { "r²".to_owned() } else { named }
}

/// Whether a metric is given in percent.
pub(crate) fn is_share(metric: &str) -> bool {
    ["precision", "coverage", "overlap"].iter().any(|name| metric.contains(name))
}

/// The number without its unit, rounded as papers round it.
pub(crate) fn rounded(metric: &str, value: f64) -> String {
    if is_share(metric) { format!("{:.1}", 100.0 * value) } else { format!("{value:.3}") }
}

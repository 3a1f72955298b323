//! Precision as a reviewer has measured it on a random sample.

use serde::Serialize;

/// The standard normal's 97.5% quantile.
const Z: f64 = 1.959_963_984_540_054;

/// The share of right pairs among those that were reviewed, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MeasuredPrecision {
    /// The share that the reviewer accepted.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
    /// How many verdicts it rests on.
    pub reviewed: usize,
}

impl MeasuredPrecision {
    /// Takes each verdict with the inverse of its chance to be drawn. The interval is Wilson's
    /// (1927), for the effective sample size of Kish (1965).
    pub(crate) fn of(verdicts: &[(bool, f64)]) -> Option<Self> {
        let total: f64 = verdicts.iter().map(|verdict| verdict.1).sum();
        let accepted = verdicts.iter().filter(|verdict| verdict.0).fold(0.0, |sum, v| sum + v.1);
        let size = total * total / verdicts.iter().map(|verdict| verdict.1.powi(2)).sum::<f64>();
        let (estimate, pull) = (accepted / total, Z * Z / size);
        let middle = (estimate + pull / 2.0) / (1.0 + pull);
        let half = (pull * estimate * (1.0 - estimate) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let (low, high) =
            ((middle - half).max(0.0).min(estimate), (middle + half).min(1.0).max(estimate));
        (!verdicts.is_empty()).then_some(Self { estimate, low, high, reviewed: verdicts.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The examples of Newcombe, Statistics in Medicine 17 (1998), table I.
    #[test]
    fn the_interval_is_wilsons() {
        for (right, all, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let verdicts: Vec<_> = (0..all).map(|n| (n < right, 7.0)).collect();
            let measured = MeasuredPrecision::of(&verdicts).unwrap();
            assert!((measured.low - low).abs() < 1e-4 && (measured.high - high).abs() < 1e-4);
        }
        assert_eq!(MeasuredPrecision::of(&[]), None);
    }
}

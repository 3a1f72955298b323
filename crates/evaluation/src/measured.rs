//! Precision as a reviewer has measured it on a random sample.

use serde::Serialize;

use crate::intervals::wilson;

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

/// The precision of only those pairs that a sample could have been drawn from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MeasuredPart {
    /// How many of the induced pairs it describes.
    pub pairs: usize,
    /// The places of the first and the last of their words in the vocabulary, from 1.
    pub words: [usize; 2],
    /// Their precision.
    pub precision: MeasuredPrecision,
}

impl MeasuredPart {
    #[doc(hidden)]
    pub fn new(pairs: usize, words: [usize; 2], precision: MeasuredPrecision) -> Self {
        Self { pairs, words, precision }
    }
}

impl MeasuredPrecision {
    /// Takes each verdict with the inverse of its chance to be drawn, and the number of unreviewed
    /// pairs that the figure is to describe. The interval is Wilson's (1927) with a continuity
    /// correction, for the effective sample size of Kish (1965).
    pub fn of(verdicts: &[(bool, f64)], pairs: usize) -> Option<Self> {
        // Equal weights become ones, so that their share is exact.
        let unit = verdicts.first()?.1;
        let verdicts: Vec<_> =
            verdicts.iter().map(|&(accepted, weight)| (accepted, weight / unit)).collect();
        let total: f64 = verdicts.iter().map(|verdict| verdict.1).sum();
        let accepted = verdicts.iter().filter(|verdict| verdict.0).fold(0.0, |sum, v| sum + v.1);
        let squares: f64 = verdicts.iter().map(|verdict| verdict.1.powi(2)).sum();
        // Those pairs are a sample of their own, so their precision has its own spread too.
        let size = (squares / (total * total) + (pairs as f64).recip()).recip();
        let estimate = accepted / total;
        let end = |sign: f64| wilson((estimate + sign * 0.5 / size).clamp(0.0, 1.0), size, sign);
        let (low, high) = (end(-1.0).min(estimate), end(1.0).max(estimate));
        (pairs > 0).then_some(Self { estimate, low, high, reviewed: verdicts.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checked against SciPy's `binomtest(right, all).proportion_ci(method="wilsoncc")`.
    #[test]
    fn the_interval_is_wilsons_and_wider_for_few_pairs() {
        for (right, all, low, high) in
            [(81, 263, 0.2535, 0.3682), (0, 20, 0.0, 0.2005), (1, 29, 0.0018, 0.1963)]
        {
            let verdicts: Vec<_> = (0..all).map(|n| (n < right, 7.0)).collect();
            let measured = MeasuredPrecision::of(&verdicts, usize::MAX).unwrap();
            assert!((measured.low - low).abs() < 1e-4 && (measured.high - high).abs() < 1e-4);
            assert!(MeasuredPrecision::of(&verdicts, 20).unwrap().high > high + 0.01);
        }
        assert_eq!(MeasuredPrecision::of(&[], 5), None);
    }
}

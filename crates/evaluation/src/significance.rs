//! Two-sided paired tests over words, and the correction for making many of them.

use lexmap_core::sorting::Arrange;
use statrs::function::beta::checked_beta_reg;

/// The exact form of McNemar's test (1947), for words that are either right or wrong: a binomial
/// test of whether a word that only one system gets right is as likely to be won as lost.
pub fn mcnemar(won: usize, lost: usize) -> f64 {
    let (fewer, more) = (won.min(lost) as f64, won.max(lost) as f64);
    checked_beta_reg(more, fewer + 1.0, 0.5).map_or(1.0, |tail| (2.0 * tail).min(1.0))
}

/// Student's paired t-test, from each word's difference.
pub fn paired_t(gains: &[f64]) -> f64 {
    let (count, freedom) = (gains.len() as f64, gains.len() as f64 - 1.0);
    let mean = gains.iter().sum::<f64>() / count;
    let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / freedom;
    let t_squared = mean * mean * count / variance;
    // One word, or no difference on any, leaves nothing to go by.
    checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t_squared)).unwrap_or(1.0)
}

/// Holm's (1979) adjusted p-values, in the order given. Taking those below α as findings keeps the
/// chance of any false one below α.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.arrange_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut largest) = (vec![0.0; order.len()], 0.0f64);
    for (step, &place) in order.iter().enumerate() {
        largest = largest.max(p_values[place] * (order.len() - step) as f64);
        adjusted[place] = largest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value};

    use super::*;

    #[track_caller]
    fn assert_agrees(ours: f64, theirs: &Value) {
        let theirs = theirs.as_f64().unwrap();
        assert!((ours - theirs).abs() <= 1e-8 * theirs, "{ours} is not {theirs}");
    }

    /// `scripts/make_p_values.py` makes the fixture.
    #[test]
    fn p_values_agree_with_scipy_and_statsmodels() {
        let fixture = include_str!("../p-values.json");
        let fixture: Value = serde_json::from_str(fixture).unwrap();
        let cases = |test: &str| fixture[test].as_array().unwrap();
        for case in cases("mcnemar") {
            let [won, lost] = ["won", "lost"].map(|key| case[key].as_u64().unwrap() as usize);
            assert_agrees(mcnemar(won, lost), &case["p"]);
        }
        for case in cases("paired_t") {
            let gains: Vec<f64> = from_value(case["gains"].clone()).unwrap();
            assert_agrees(paired_t(&gains), &case["p"]);
        }
        for case in cases("holm") {
            let adjusted = holm(&from_value::<Vec<f64>>(case["p"].clone()).unwrap());
            (0..).zip(adjusted).for_each(|(place, p)| assert_agrees(p, &case["adjusted"][place]));
        }
    }

    #[test]
    fn no_evidence_gives_a_p_value_of_one() {
        assert_eq!([mcnemar(0, 0), paired_t(&[]), paired_t(&[0.5]), paired_t(&[0.0; 9])], [1.0; 4]);
        assert_eq!(paired_t(&[0.5; 9]), 0.0);
    }
}

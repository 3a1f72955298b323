//! 95% intervals, over words.

use lexmap_core::random::{Purpose, generator};
use lexmap_core::sorting::Arrange;
use rand::RngExt;

/// The standard normal's 97.5% quantile.
pub(crate) const Z: f64 = 1.959_963_984_540_054;
const RESAMPLES: usize = 1000;

/// An end of Wilson's (1927) interval for a share of `size` trials: the lower if `sign` is -1.
pub(crate) fn wilson(share: f64, size: f64, sign: f64) -> f64 {
    let pull = Z * Z / size;
    let half = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
    ((share + pull / 2.0 + sign * half) / (1.0 + pull)).clamp(0.0, 1.0)
}

/// The interval of the mean of scores from 0 to 1. For hits and misses it is Wilson's, since
/// resampling twenty hits would promise certainty.
pub fn interval(scores: &[f64], seed: u64) -> Option<[f64; 2]> {
    let (size, first) = (scores.len() as f64, *scores.first()?);
    if scores.iter().any(|score| score.fract() != 0.0) && scores.iter().any(|&score| score != first)
    {
        return resampled(scores, seed);
    }
    let share = scores.iter().sum::<f64>() / size;
    Some([wilson(share, size, -1.0).min(share), wilson(share, size, 1.0).max(share)])
}

/// The interval of the mean of each word's gain. For words that are won or lost whole, it is that
/// of Agresti and Min (2005).
pub fn paired_interval(gains: &[f64]) -> Option<[f64; 2]> {
    if gains.is_empty() || gains.iter().any(|gain| gain.fract() != 0.0) {
        return resampled(gains, 0);
    }
    let [won, lost] =
        [1.0, -1.0].map(|sign| gains.iter().filter(|&&gain| gain == sign).count() as f64 + 0.5);
    let size = gains.len() as f64 + 2.0;
    let half = Z * (won + lost - (won - lost).powi(2) / size).sqrt();
    Some([-half, half].map(|half| ((won - lost + half) / size).clamp(-1.0, 1.0)))
}

/// The percentile bootstrap (Efron, 1979).
fn resampled(values: &[f64], seed: u64) -> Option<[f64; 2]> {
    let count = u32::try_from(values.len()).ok().filter(|&count| count > 0)?;
    let mut rng = generator(seed, Purpose::Resampling);
    let mut resample =
        || (0..count).map(|_| values[rng.random_range(0..count) as usize]).sum::<f64>();
    let mut means: Vec<f64> = (0..RESAMPLES).map(|_| resample() / f64::from(count)).collect();
    means.arrange_by(f64::total_cmp);
    Some([means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resampling_agrees_with_the_normal_approximation() {
        let values: Vec<f64> = (0..2000).map(|i| f64::from(i % 5 < 2) / 2.0).collect();
        let [low, high] = interval(&values, 0).unwrap();
        let half = 1.96 * (0.4f64 * 0.6 / 2000.0).sqrt() / 2.0;
        assert!((low - (0.2 - half)).abs() < 0.002 && (high - (0.2 + half)).abs() < 0.002);
        assert_eq!(interval(&[], 0), None);
    }

    /// Wilson's lower end for n of n is n / (n + z²).
    #[test]
    fn a_few_words_never_give_certainty() {
        let [low, high] = interval(&[1.0; 20], 0).unwrap();
        assert!((low - 0.8389).abs() < 1e-4 && high == 1.0);
        let gains: Vec<f64> = (0..400).map(|word| f64::from(word < 4)).collect();
        assert!(paired_interval(&gains).unwrap()[0] < 0.0);
    }
}

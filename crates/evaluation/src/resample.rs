//! Bootstrap intervals (Efron, 1979), over words.

use lexmap_core::random::{Purpose, generator};
use rand::RngExt;

const RESAMPLES: usize = 1000;

/// The 95% percentile interval of the mean. For a paired test, pass each word's difference.
pub fn interval(values: &[f64], seed: u64) -> Option<[f64; 2]> {
    let count = u32::try_from(values.len()).ok().filter(|&count| count > 0)?;
    let mut rng = generator(seed, Purpose::Resampling);
    let mut resample =
        || (0..count).map(|_| values[rng.random_range(0..count) as usize]).sum::<f64>();
    let mut means: Vec<f64> = (0..RESAMPLES).map(|_| resample() / f64::from(count)).collect();
    means.sort_by(f64::total_cmp);
    Some([means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]])
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_normal_approximation() {
        let values: Vec<f64> = (0..2000).map(|i| f64::from(i % 5 < 2)).collect();
        let [low, high] = super::interval(&values, 0).unwrap();
        let half = 1.96 * (0.4f64 * 0.6 / 2000.0).sqrt();
        assert!((low - (0.4 - half)).abs() < 0.003 && (high - (0.4 + half)).abs() < 0.003);
        assert_eq!(super::interval(&[], 0), None);
    }
}

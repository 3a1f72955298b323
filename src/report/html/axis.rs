//! An axis: its range, its ticks and their labels.

use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use super::numbers::short;
use crate::report::text::count;

/// The most ticks that plotters may choose.
const TICKS: usize = 8;
/// Positive values that span this ratio get a logarithmic axis.
const WIDE_RATIO: f64 = 30.0;

#[derive(Debug, Clone)]
pub(super) struct ChartAxis {
    pub title: String,
    pub ticks: Vec<(f64, String)>,
    /// Whether each tick has a line across the plot.
    pub grid: bool,
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl ChartAxis {
    /// An axis without ticks.
    pub fn bare(title: &str, [low, high]: [f64; 2]) -> Self {
        Self { title: title.into(), ticks: Vec::new(), grid: true, low, high, logarithmic: false }
    }

    /// Spans the values, with a little room at both ends.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [mut low, mut high] = extent(values);
        let size = low.abs().max(high.abs());
        if high - low <= 1e-6 * size {
            let room = if size > 0.0 { size / 10.0 } else { 1.0 };
            (low, high) = (if low == 0.0 { 0.0 } else { low - room }, high + room);
        }
        // Ticks are sums of steps, and miss zero by a rounding error.
        let snapped = |tick: f64| if tick.abs() < 1e-9 * (high - low) { 0.0 } else { tick };
        let ticks = RangedCoordf64::from(low..high).key_points(TICKS).into_iter().map(snapped);
        let room = (high - low) / 50.0;
        Self::bare(title, [low - room, high + room]).with_ticks(ticks)
    }

    /// For shares, labelled in percent. It never passes 100%.
    pub fn percent(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = extent(values).map(|share| share.clamp(0.0, 1.0));
        let mut axis = Self::linear(
            title,
            [(low * 20.0).floor().min(19.0) / 20.0, (high * 20.0).ceil().max(1.0) / 20.0],
        );
        for (share, label) in &mut axis.ticks {
            *label = format!("{}%", short(100.0 * *share));
        }
        axis
    }

    /// For steps, rounds and the like, from 1 to `last`.
    pub fn counting(title: &str, last: usize) -> Self {
        let last = last.max(2) as f64;
        let mut axis = Self::linear(title, [1.0, last]);
        (axis.low, axis.high) = (1.0, last);
        axis.ticks.retain(|tick| (1.5..=last).contains(&tick.0) && tick.0.fract() == 0.0);
        axis.ticks.insert(0, (1.0, "1".into()));
        axis
    }

    /// Logarithmic if the values are positive and far apart.
    pub fn fitting(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = extent(values);
        if low <= 0.0 || high < WIDE_RATIO * low {
            return Self::linear(title, [low, high]);
        }
        let range = [low / 1.2, high * 1.2];
        let ticks = LogCoord::from((range[0]..range[1]).log_scale()).key_points(TICKS).into_iter();
        let title = format!("{title} (log scale)");
        Self { logarithmic: true, ..Self::bare(&title, range) }.with_ticks(ticks)
    }

    /// For counts that double, with a tick at each. A linear axis would flatten the curve's end.
    pub fn doubling(title: &str, counts: Vec<f64>) -> Self {
        let [low, high] = extent(counts.iter().copied());
        let ticks = counts.into_iter().map(|tick| (tick, count(tick as usize))).collect();
        let bare = Self::bare(&format!("{title} (log scale)"), [low / 1.2, high * 1.2]);
        Self { logarithmic: true, ticks, ..bare }
    }

    /// One place for each name, at 0, 1, 2 and so on.
    pub fn named(title: &str, names: Vec<String>) -> Self {
        let range = [-0.5, names.len() as f64 - 0.5];
        let ticks = (0..).map(f64::from).zip(names).collect();
        Self { ticks, grid: false, ..Self::bare(title, range) }
    }

    fn with_ticks(self, ticks: impl Iterator<Item = f64>) -> Self {
        Self { ticks: ticks.map(|tick| (tick, short(tick))).collect(), ..self }
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let scaled = |value: f64| if self.logarithmic { value.ln() } else { value };
        let share = (scaled(value) - scaled(self.low)) / (scaled(self.high) - scaled(self.low));
        if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }

    pub fn label(&self, value: f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == value).map_or(String::new(), |tick| tick.1.clone())
    }
}

impl Ranged for ChartAxis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let minor = hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| !minor).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

/// The least and the greatest value; 0 and 1 if there is none. Values at the ends of the
/// floating-point range are drawn in, so that differences and steps stay finite and above zero.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let values = values.into_iter().filter(|value| value.is_finite());
    let tame = |value: f64| if value.abs() < 1e-200 { 0.0 } else { value.clamp(-1e200, 1e200) };
    let ends = values.map(|value| [tame(value); 2]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0, 1.0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: ChartAxis) -> String {
        axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(ChartAxis::percent("", [0.62, 1.0])), "60% 70% 80% 90% 100%");
        assert_eq!(labels(ChartAxis::fitting("", [0.01, 100.0])), "0.01 0.1 1 10 100");
        assert_eq!(labels(ChartAxis::counting("", 3)), "1 2 3");
        for (low, high) in (1..40).flat_map(|low| (1..40).map(move |high| (low, high))) {
            let labels =
                labels(ChartAxis::linear("", [-0.03 * f64::from(low), 0.03 * f64::from(high)]));
            assert!(!labels.contains('e'), "{labels}");
        }
    }

    #[test]
    fn any_values_give_a_few_ticks() {
        let values = [0.0, 1.0, 1.0 + 1e-15, -3.0, 5e-324, f64::MAX, f64::MIN, f64::NAN];
        for pair in values.iter().flat_map(|&a| values.map(|b| [a, b])) {
            for axis in [ChartAxis::fitting("", pair), ChartAxis::percent("", pair)] {
                assert!(axis.low < axis.high && (1..=9).contains(&axis.ticks.len()), "{axis:?}");
            }
        }
    }
}

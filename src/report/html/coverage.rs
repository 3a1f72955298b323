//! Precision against coverage, and what each position of a threshold's slider keeps.

use lexmap_core::error::Result;
use lexmap_evaluation::WordOutcome;
use serde::Serialize;

use super::axis::ChartAxis;
use super::numbers::percent;
use super::panel::Panel;
use super::plot::{Ink, Plot, Point};
use super::svg::units;
use crate::report::text;

/// The precision of fewer words than this is mostly noise, so a long curve starts here.
const FEWEST: usize = 10;

#[derive(Serialize)]
pub(super) struct TradeOff {
    panel: Panel,
    sliders: Vec<Slider>,
}

#[derive(Serialize)]
struct Slider {
    name: &'static str,
    color: String,
    stops: Vec<Stop>,
    /// The stop that keeps about four words in five.
    start: usize,
}

/// Worked out here, so that the page's script repeats no definition.
#[derive(Serialize)]
struct Stop {
    threshold: String,
    kept: String,
    coverage: String,
    precision: String,
    /// Its place in the SVG, if the curve reaches it.
    place: Option<[i32; 2]>,
}

/// The covered words, from the highest value of a measure to the lowest.
struct RankedWords {
    name: &'static str,
    ink: Ink,
    values: Vec<f64>,
    /// Coverage and precision when a word and all before it are kept.
    points: Vec<Point>,
}

/// `None` if no word is covered.
pub(super) fn trade_off(words: &[WordOutcome]) -> Result<Option<TradeOff>> {
    let mut measures = vec![
        RankedWords::new("cosine", Ink::Blue, words, |word| Some(word.nearest_cosine)),
        RankedWords::new("confidence", Ink::Orange, words, |word| {
            word.candidates.first()?.confidence
        }),
    ];
    measures.retain(|measure| !measure.values.is_empty());
    if measures.is_empty() {
        return Ok(None);
    }
    let curves: Vec<Vec<Point>> = measures.iter().map(RankedWords::curve).collect();
    let precisions = curves.iter().flatten().map(|point| point.1).chain([0.9, 1.0]);
    let coverage = ChartAxis::percent("coverage (share of test words kept)", [0.0, 1.0]);
    let mut plot = Plot::new(coverage, ChartAxis::percent("P@1 of the words kept", precisions));
    for (measure, curve) in measures.iter().zip(&curves) {
        plot.series(measure.ink, &format!("by {}", measure.name), curve);
    }
    let note = "A higher threshold keeps fewer words. Drag a slider to move along its curve.";
    Ok(Some(TradeOff {
        panel: Panel::new("precision-coverage", "Precision against coverage", note, &plot)?,
        sliders: measures.iter().map(|measure| measure.slider(&plot)).collect(),
    }))
}

impl RankedWords {
    fn new(
        name: &'static str,
        ink: Ink,
        words: &[WordOutcome],
        measure: fn(&WordOutcome) -> Option<f32>,
    ) -> Self {
        let covered = words.iter().filter(|word| word.is_covered());
        let mut ranked: Vec<(f64, bool)> =
            covered.filter_map(|word| Some((f64::from(measure(word)?), word.hit(1)))).collect();
        ranked.retain(|word| word.0.is_finite());
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut right = 0.0;
        let point = |(kept, word): (u32, &(f64, bool))| {
            right += f64::from(word.1);
            (f64::from(kept) / words.len() as f64, right / f64::from(kept))
        };
        let points = (1..).zip(&ranked).map(point).collect();
        Self { name, ink, values: ranked.iter().map(|word| word.0).collect(), points }
    }

    fn fewest(&self) -> usize {
        if self.values.len() >= 10 * FEWEST { FEWEST } else { 1 }
    }

    /// No threshold parts words that tie, so only the last of them has a point.
    fn curve(&self) -> Vec<Point> {
        let places = self.fewest() - 1..self.values.len();
        let ends = places.filter(|&place| self.values.get(place + 1) != Some(&self.values[place]));
        ends.map(|place| self.points[place]).collect()
    }

    /// In hundredths, from a threshold that keeps every word to one that keeps none.
    fn slider(&self, plot: &Plot) -> Slider {
        let hundredths = |place: usize| (100.0 * self.values[place].clamp(-1.0, 1.0)).ceil() as i32;
        let count = self.values.len();
        let lowest = (hundredths(count - 1) - 1).min(0);
        let stop = |hundredths: i32| {
            let threshold = f64::from(hundredths) / 100.0;
            let kept = self.values.partition_point(|&value| value > threshold);
            let point = self.points[..kept].last().copied();
            let place = point.filter(|_| kept >= self.fewest()).map(|point| plot.place(point));
            Stop {
                threshold: format!("{threshold:.2}"),
                kept: text::count(kept),
                coverage: percent(Some(point.map_or(0.0, |point| point.0))),
                precision: percent(point.map(|point| point.1)),
                place: place.map(|(x, y)| [units(x), units(y)]),
            }
        };
        Slider {
            name: self.name,
            color: self.ink.variable(),
            stops: (lowest..=100).map(stop).collect(),
            start: (hundredths(count * 4 / 5) - 1 - lowest) as usize,
        }
    }
}

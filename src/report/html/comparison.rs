//! One figure under many settings: the plot of a sweep or of tuning.

use unicode_width::UnicodeWidthStr;

use super::axis::ChartAxis;
use super::plot::{Ink, LINE_COLUMNS, LINE_HEIGHT, Mark, Plot, Point, wrapped};
use crate::report::metric::{heading, is_share};

/// The most rows of a plot of points; the best are shown.
const ROWS: usize = 30;
const ROW_HEIGHT: f64 = 24.0;
/// A longer name goes above its row, since a cut one could be taken for another.
const MARGIN_COLUMNS: usize = 28;

pub(super) struct Comparisons<'a> {
    pub keys: &'a [String],
    /// As in results.json. More of it is better.
    pub metric: &'a str,
    pub entries: Vec<ComparedRun>,
}

pub(super) struct ComparedRun {
    /// One for each key.
    pub values: Vec<String>,
    pub mean: f64,
    pub spread: Option<f64>,
}

impl Comparisons<'_> {
    /// Lines along a numeric key if there is one, or else points. `None` without entries.
    pub fn plot(&self) -> Option<Plot> {
        (!self.entries.is_empty()).then(|| self.lines().unwrap_or_else(|| self.points()))
    }

    fn lines(&self) -> Option<Plot> {
        let (key, places) = self.numeric_key()?;
        let mut series: Vec<(String, Vec<(f64, &ComparedRun)>)> = Vec::new();
        for (entry, &place) in self.entries.iter().zip(&places) {
            let name = self.name(entry, Some(key));
            match series.iter_mut().find(|series| series.0 == name) {
                Some(series) => series.1.push((place, entry)),
                None => series.push((name, vec![(place, entry)])),
            }
        }
        if series.len() > Ink::SERIES.len()
            || series.iter().any(|(name, _)| name.width() > LINE_COLUMNS)
        {
            return None;
        }
        let mut plot =
            Plot::new(ChartAxis::fitting(&self.keys[key], places), self.axis(&self.entries));
        for ((name, mut entries), ink) in series.into_iter().zip(Ink::SERIES) {
            entries.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (place, entry) in &entries {
                let [low, high] = entry.ends();
                plot.add(ink, Mark::Thread((*place, low), (*place, high)));
            }
            let points: Vec<Point> = entries.iter().map(|(x, entry)| (*x, entry.mean)).collect();
            plot.series(ink, &name, &points);
        }
        Some(plot)
    }

    fn points(&self) -> Plot {
        let mut entries: Vec<&ComparedRun> = self.entries.iter().collect();
        entries.sort_by(|a, b| b.mean.total_cmp(&a.mean));
        entries.truncate(ROWS);
        let best = entries[0].mean;
        // The axis runs upwards.
        entries.reverse();
        let names: Vec<String> = entries.iter().map(|entry| self.name(entry, None)).collect();
        let is_long = names.iter().any(|name| name.width() > MARGIN_COLUMNS);
        let captions: Vec<Vec<String>> = match is_long {
            true => names.iter().map(|name| wrapped(name, LINE_COLUMNS)).collect(),
            false => Vec::new(),
        };
        let lines = captions.iter().map(Vec::len).max().unwrap_or(0) as f64;
        let mut rows = ChartAxis::named("", names);
        rows.ticks.retain(|_| !is_long);
        let mut plot = Plot::new(self.axis(entries.iter().copied()), rows);
        if entries.len() < self.entries.len() {
            plot.x.title += &format!(" (best {ROWS} of {})", self.entries.len());
        }
        let row_height = ROW_HEIGHT + lines * LINE_HEIGHT;
        plot.height = row_height * entries.len().max(if is_long { 1 } else { 3 }) as f64;
        // The marks move down by half the room that the captions take.
        let drop = lines * LINE_HEIGHT / row_height / 2.0;
        for (place, entry) in entries.into_iter().enumerate() {
            let row = place as f64 - drop;
            let ink = if entry.mean == best { Ink::Orange } else { Ink::Blue };
            plot.add(ink, Mark::Line(entry.ends().map(|end| (end, row)).into()));
            plot.add(ink, Mark::Dot((entry.mean, row), 4.5));
            let (left, down) = (plot.margins().left, plot.place((entry.mean, row)).1);
            for (above, line) in (1..).zip(captions.get(place).into_iter().flatten().rev()) {
                let place = (left, down - LINE_HEIGHT * f64::from(above));
                plot.add(Ink::Text, Mark::Caption(place, line.clone()));
            }
        }
        plot
    }

    /// The key with the most distinct values among those that have only numbers, and its values.
    fn numeric_key(&self) -> Option<(usize, Vec<f64>)> {
        let numbers = |key: usize| {
            let number = |entry: &ComparedRun| entry.values.get(key)?.parse().ok();
            let finite = |entry| number(entry).filter(|value: &f64| value.is_finite());
            Some((key, self.entries.iter().map(finite).collect::<Option<Vec<f64>>>()?))
        };
        let distinct = |(_, values): &(usize, Vec<f64>)| {
            let mut values = values.clone();
            values.sort_by(f64::total_cmp);
            values.dedup();
            values.len()
        };
        // Seeds are numbers, but have no order.
        let keys = (0..self.keys.len()).rev().filter(|&key| self.keys[key] != "seed");
        keys.filter_map(numbers).max_by_key(distinct).filter(|key| distinct(key) > 1)
    }

    /// An entry's settings, but for one key. A bare number or switch is given with its key.
    fn name(&self, entry: &ComparedRun, without: Option<usize>) -> String {
        let settings = self.keys.iter().zip(&entry.values).enumerate();
        let shown = settings.filter(|(key, (_, value))| Some(*key) != without && !value.is_empty());
        let parts = shown.map(|(_, (key, value))| {
            let bare = value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok();
            let key = key.rsplit('.').next().unwrap_or(key);
            if bare { format!("{key} {value}") } else { value.clone() }
        });
        parts.collect::<Vec<_>>().join(", ")
    }

    fn axis<'a>(&self, entries: impl IntoIterator<Item = &'a ComparedRun>) -> ChartAxis {
        let ends = entries.into_iter().flat_map(ComparedRun::ends);
        match is_share(self.metric) {
            true => ChartAxis::percent(&heading(self.metric), ends),
            false => ChartAxis::linear(&heading(self.metric), ends),
        }
    }
}

impl ComparedRun {
    fn ends(&self) -> [f64; 2] {
        let spread = self.spread.unwrap_or(0.0);
        [self.mean - spread, self.mean + spread]
    }
}
